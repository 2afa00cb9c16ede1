"""Whole documents whose typos are marked, and how a checker's findings fare against the marks."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from csc_core.catalogue import _
from csc_core.chinese.text.edit import Edit
from csc_core.corpora.chinese import simplified_symbols
from csc_core.corpora.rows import read_lines
from csc_core.errors import CscError
from csc_core.finding import Finding, shared_ends
from csc_core.prose import extract, language_of
from csc_core.text.characters import HAN, HAN_CHARACTER

LABELS_FILE = Path(__file__).with_name("flag_labels.json")
"""Model-labelled flags outside the marks, by `label_key`: the `right` fix of a real typo, a real
`typo` with a wrong fix, or `false`. A text's own typos must not count as false alarms."""

_BEFORE, _AFTER = re.compile(f"[{HAN}]{{0,4}}$"), re.compile(f"[{HAN}]{{0,4}}")
_NEAR = 12  # characters round an edit that hold any other way to write it


def label_key(text: str, edit: Edit) -> str:
    """A hash of the change and of a few Han characters round it, however the edit is cut."""
    first = max(edit.start - _NEAR, 0)
    old = text[first : edit.end + _NEAR]
    new = Edit(edit.start - first, edit.end - first, edit.new).apply(old)
    head, tail = shared_ends([old, new])
    before, after = _BEFORE.search(old, 0, head), _AFTER.match(old, len(old) - tail)
    assert before and after
    sides = (before[0] + side[head : len(side) - tail] + after[0] for side in (old, new))
    return hashlib.sha256(">".join(map(simplified_symbols, sides)).encode()).hexdigest()[:10]


@cache
def flag_labels() -> dict[str, str]:
    keys: dict[str, str] = json.loads(LABELS_FILE.read_bytes())
    return {key: label for label, own in keys.items() for key in own.split()}


class Typo(NamedTuple):
    mend: Edit
    kind: str


def han_in_prose(source: str, language: str) -> int:
    return sum(len(HAN_CHARACTER.findall(prose.text)) for prose in extract(source, language))


def _edit(finding: Finding) -> Edit:
    return Edit(finding.start, finding.end, "".join(finding.suggestions[:1]))


@dataclass(frozen=True)
class Marked:
    text: str
    language: str
    typos: list[Typo]

    def is_mended(self, typo: Typo, findings: Sequence[Finding]) -> bool:
        """Whether one finding's first suggestion gives the author's fix."""
        near = (f for f in findings if f.suggestions and abs(f.start - typo.mend.start) < _NEAR)
        return any(_edit(f).apply(self.text) == typo.mend.apply(self.text) for f in near)

    def unmarked(self, findings: Sequence[Finding]) -> Iterator[tuple[Finding, str | None]]:
        """The findings that are at no marked typo, each with its label if it has one."""
        for finding in findings:
            if not any(
                (typo.mend.start <= finding.end and finding.start <= typo.mend.end)
                or self.is_mended(typo, [finding])
                for typo in self.typos
            ):
                yield finding, flag_labels().get(label_key(self.text, _edit(finding)))


def holds_marked(path: Path) -> bool:
    return path.name.removesuffix(".xz").endswith(".jsonl")


def read_marked(path: Path) -> list[Marked]:
    documents = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            typos = [Typo(Edit(t["start"], t["end"], t["fix"]), t["kind"]) for t in row["typos"]]
            documents.append(Marked(row["text"], language_of(row["path"]) or "plaintext", typos))
        except (ValueError, KeyError, TypeError) as error:
            raise CscError(
                _(
                    "{file}:{line}: expected a document's path, text and typos",
                    file=path,
                    line=number,
                )
            ) from error
    return documents
