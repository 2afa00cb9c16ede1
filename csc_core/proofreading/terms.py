"""The `term` rule: spellings that the `replace` setting rules out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from csc_core.finding import Finding, Progress, Rule
from csc_core.settings import Settings
from csc_core.text.word_set import WordSet


class TermChecker:
    def __init__(self, replace: Mapping[str, str]) -> None:
        self._replace = replace
        self._wrong = WordSet(replace)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.replace)

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        return [list(self._findings(text)) if self._replace else [] for text in texts]

    def _findings(self, text: str) -> Iterator[Finding]:
        done = 0
        for start, end, wrong in self._wrong.occurrences(text, 0, len(text)):
            if start < done or _is_accident(text, start, end):
                continue
            done = end
            right = self._replace[wrong]
            if wrong.islower() and right.islower():
                right = _in_case_of(text[start:end], right)
            if not _is_inside(right, text, start, end):
                yield Finding(start, end, Rule.TERM, 1.0, (right,))


def _is_accident(text: str, start: int, end: int) -> bool:
    """Whether two Chinese words spell [start, end) between them, as 蚊帐 and 号称 do 帐号."""
    if text[start:end].isascii():
        return False
    from csc_core.chinese.tables.words import cuts_a_word

    return cuts_a_word(text, start, end, inner=False)


def _in_case_of(written: str, word: str) -> str:
    if written.isupper() and len(written) > 1:
        return word.upper()
    return word[0].upper() + word[1:] if written[0].isupper() else word


def _is_inside(right: str, text: str, start: int, end: int) -> bool:
    """Whether [start, end) is part of `right` as written: 文件 in 文件夹, or node in Node.js."""
    return right in text[max(end - len(right), 0) : start + len(right)]
