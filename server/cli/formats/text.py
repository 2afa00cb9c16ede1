"""For people: each finding, and its line with the typo marked."""

from collections.abc import Collection, Iterable, Iterator

from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import printable, styled

_CONTEXT = 24  # characters on each side of the typo; a paragraph is often one line


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    return map(describe, reports)


def describe(report: Report) -> str:
    from wcwidth import wcswidth

    finding, source, lines = report.finding, report.document.file.text, report.document.lines
    line_start, line_end = lines.start(report.line - 1), lines.start(report.line)
    start = max(line_start, finding.start - _CONTEXT)
    before = printable("…" * (start > line_start) + source[start : finding.start])
    rest = source[finding.end : min(line_end, finding.end + _CONTEXT + 2)].rstrip("\r\n")
    after = printable(rest[:_CONTEXT] + "…" * (len(rest) > _CONTEXT))
    typo = printable(report.text)
    place = printable(f"{report.document.name}:{report.line}:{report.column}")
    fixes = printable(", ".join(finding.suggestions))
    number = f"{report.line:>4}"
    marks = " " * wcswidth(before) + styled("^" * max(wcswidth(typo), 1), "1;31")
    return (
        f"{styled(place, '1')}: [{finding.rule}] {printable(report.message)}\n"
        f"{number} | {before}{styled(typo, '1;31')}{after}\n"
        f"{' ' * len(number)} | {marks} {styled(fixes, '32')}".rstrip()
    )
