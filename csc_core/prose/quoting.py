"""How a format spells the characters of a string, and how a fix must then be spelled."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from csc_core.text.characters import HAN

_HEX = "[0-9A-Fa-f]"
_CODE_POINT = (
    rf"\\u[Dd][89ABab]{_HEX}{{2}}\\u[Dd][C-Fc-f]{_HEX}{{2}}|\\u\{{{_HEX}{{1,6}}\}}"
    rf"|\\U00{_HEX}{{6}}|\\[uU]{_HEX}{{4}}"
)
_NUMBERED = re.compile(rf"{_CODE_POINT}|&#(?:x{_HEX}{{1,6}}|[0-9]{{1,7}});")
_MENTIONS_HAN = re.compile(
    rf"[{HAN}]|(?:\\[uU]\{{?|\\U0000|&#x)[3-9]{_HEX}{{3}}|\\U000[23]|\\u[Dd]8[4-8]|&#[1-4]\d{{4}};"
)
BACKSLASHES = rf"{_CODE_POINT}|\\(?:N\{{[^{{}}\n]*+\}}|x{_HEX}{{2}}|[0-7]{{1,3}}|\n[ \t]*+|.)"
ENTITIES = rf"&(?:#x{_HEX}{{1,6}}|#[0-9]{{1,7}}|[A-Za-z][A-Za-z0-9]{{1,31}});"
_SYNTAX = "\\\"'`{}<>&$%#@|\n\r\t"  # of one format or another, or of the messages in it


@dataclass(frozen=True, slots=True, eq=False)
class Quoting:
    escape: str = ""  # a pattern
    spellings: Mapping[str, str] = field(default_factory=dict)  # of characters that are syntax
    reserved: str = ""  # syntax of this format alone
    surrogates: bool = False  # whether a character beyond U+FFFF takes two \u escapes
    folds: bool = False  # whether a line break is only a wrap
    is_frozen: bool = False  # whether the string may be a key, which a fix would break

    def spell(self, fix: str, old: str, like: str = "") -> str | None:
        """`fix` as it must be written in place of `old`; None if that would add or remove syntax.

        `like` is an escape in whose manner to write all that is not ASCII.
        """
        if any(fix.count(mark) < old.count(mark) for mark in set(old).intersection(_SYNTAX)):
            return None
        for mark in set(fix).intersection(_SYNTAX + self.reserved):
            if mark not in self.spellings and fix.count(mark) > old.count(mark):
                return None
        return "".join(
            self._numbered(c, like) if like and not c.isascii() else self.spellings.get(c, c)
            for c in fix
        )

    def _numbered(self, character: str, like: str) -> str:
        code, case = ord(character), "X" if re.search("[A-F]", like) else "x"
        if like.startswith("&#"):
            return f"&#x{code:{case}};" if like[2] == "x" else f"&#{code};"
        if like.endswith("}"):
            return f"\\u{{{code:{case}}}}"
        if len(like) == len(r"\U0001F600") or (code > 0xFFFF and not self.surrogates):
            return f"\\U{code:08{case}}"
        units = character.encode("utf-16-be").hex(" ", 2).split()
        return "".join(f"{like[:2]}{int(unit, 16):04{case}}" for unit in units)


def backslashed(quote: str, surrogates: bool = False, folds: bool = False) -> Quoting:
    """That of C and its heirs, between two of `quote`."""
    spellings = {'"': '"', "'": "'", quote: f"\\{quote}", "\\": "\\\\"}
    return Quoting(BACKSLASHES, spellings, surrogates=surrogates, folds=folds)


def meaning(escape: str) -> str:
    """The characters that an escape stands for; empty if they are unknown or no text."""
    if escape.startswith("&"):
        return "" if (text := html.unescape(escape)) == escape else text
    if _NUMBERED.fullmatch(escape):
        codes = [int(digits, 16) for digits in re.findall(f"{_HEX}+", escape)]
        text = "".join(chr(code) for code in codes if code <= 0x10FFFF)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if len(escape) == 2 and not escape[1].isalnum():  # \" and a doubled quote
        return escape[1]
    return {"\\n": "\n", "\\r": "\n", "\\t": "\t"}.get(escape, "")


def unescaped(text: str) -> str:
    """Flagged text or a suggestion as a person reads it."""
    return _NUMBERED.sub(lambda escape: meaning(escape[0]) or escape[0], text)


def mentions_han(source: str, start: int = 0, end: int | None = None) -> bool:
    """Whether there may be a Han character, as itself or by its number."""
    return bool(_MENTIONS_HAN.search(source, start, len(source) if end is None else end))
