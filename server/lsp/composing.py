"""Keep squiggles still where the writer has not finished."""

import re

from csc_core.finding import Finding
from csc_core.rules import Rule
from csc_core.text.characters import HAN_CHARACTER
from csc_lsp.lsp.document import Document, spliced

COMPOSING_SECONDS = 3.0  # letters that have stood for this long are meant to stay

_REACH = 60  # code points looked at on each side of the cursor
_PINYIN = re.compile("[a-zü' ]*")
_PINYIN_AT_END = re.compile("[a-zü][' ]?\\Z")
_CLAUSE = re.compile("[^，。、；：？！,.;:?!\r\n]*")
_ANY_WORD = re.compile(r"[^\S\r\n]*[\w，。、；：？！,.;:?!]")
_FULL_STOP = re.compile(r"[。？！.?!\r\n]")


def finished_a_sentence(document: Document) -> bool:
    return bool(document.last_edit and _FULL_STOP.search(document.last_edit.inserted))


def composed_clause(document: Document) -> tuple[int, int] | None:
    """The span of the Chinese clause in which an input method is showing raw pinyin, if any."""
    edit = document.last_edit
    if edit is None or not _PINYIN.fullmatch(edit.removed + edit.inserted):
        return None
    string, cursor = document.text.string, edit.cursor
    before, after = string[max(cursor - _REACH, 0) : cursor], string[cursor : cursor + _REACH]
    if not _PINYIN_AT_END.search(before) or not HAN_CHARACTER.search(before + after):
        return None
    return cursor - _clause_length(before[::-1]), cursor + _clause_length(after)


def steadied(document: Document, findings: list[Finding], *, composing: bool) -> list[Finding]:
    """Choose what to show of fresh `findings`.

    While pinyin is composed its clause keeps the findings that it had. Nothing is missing at the
    very end of what is being written, until the writer edits elsewhere or saves.
    """
    if composing and (clause := composed_clause(document)):
        findings = spliced(findings, document.findings, *clause)
    edit = document.last_edit
    if edit is None or _ANY_WORD.match(document.text.string, edit.cursor):
        return findings
    return [f for f in findings if f.rule is not Rule.MISSING or f.end != edit.cursor]


def _clause_length(string: str) -> int:
    return len(_CLAUSE.findall(string)[0])
