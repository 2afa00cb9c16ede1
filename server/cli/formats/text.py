"""For people: each finding, and its line with the typo marked."""

import re
from collections.abc import Collection, Iterable, Iterator

from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import printable, styled
from csc_lsp.messages import suggestion

_CONTEXT = 24  # characters on each side of the typo; a paragraph is often one line
_BREAK = re.compile("[\r\n\v]")


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    return map(describe, reports)


def describe(report: Report) -> str:
    from wcwidth import wcswidth

    finding, text = report.found, report.document.file.text
    lead = _BREAK.split(text[max(finding.start - _CONTEXT - 1, 0) : finding.start])[-1]
    rest = _BREAK.split(text[finding.end : finding.end + _CONTEXT + 1])[0]
    before = printable("…" * (len(lead) > _CONTEXT) + lead[-_CONTEXT:])
    after = printable(rest[:_CONTEXT] + "…" * (len(rest) > _CONTEXT))
    typo = printable(report.typo)
    place = printable(f"{report.document.name}:{report.line}:{report.column}")
    fixes = ", ".join(map(suggestion, finding.suggestions))
    number = f"{report.line:>4}"
    marks = " " * wcswidth(before) + styled("^" * max(wcswidth(typo), 1), "1;31")
    return (
        f"{styled(place, '1')}: [{finding.rule}] {printable(report.message)}\n"
        f"{number} | {before}{styled(typo, '1;31')}{after}\n"
        f"{' ' * len(number)} | {marks} {styled(fixes, '32')}".rstrip()
    )
