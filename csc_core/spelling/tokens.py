"""The words of a passage, without its code, and the way back from a word to what was typed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from csc_core.spelling.languages import Script
from csc_core.text.characters import INVISIBLE

LONGEST_WORD = 64

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿﬀ-ﬆＡ-Ｚａ-ｚ"
_ARABIC = "\u0621-\u063f\u0641-\u064a\u0671-\u06d3\ufb50-\ufbb1\ufe80-\ufefc"
# With vowel signs and tatweel, they change the look and not the spelling.
_ORNAMENTS = f"\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed{INVISIBLE}"
_ACCENTS = "\u0300-\u036f\u0653-\u0655"
# Between two letters: apostrophes, and what a slip or a bad conversion leaves there (auβerdem).
_INSIDE = "'’0-9\x80-\x9f§¬\u0391-\u03c9\u0400-\u045f"
_ORNAMENT = re.compile(f"[{_ORNAMENTS}]")
_WORD = re.compile(
    f"(?P<latin>[{_LATIN}](?:[{_LATIN}{_ACCENTS}{INVISIBLE}]|[{_INSIDE}](?=[{_LATIN}]))*)"
    f"|(?P<arabic>[{_ARABIC}][{_ARABIC}{_ACCENTS}{_ORNAMENTS}]*)"
)
_RUN = re.compile(f"[!-~’{_LATIN}{_ACCENTS}{INVISIBLE}]+")
_CODE = re.compile(
    r"[_\\@=<>{}$#|~^`]|::|\w\(\)|\w\[|%\w|\w[.:]\w"  # names, addresses, calls, placeholders
    r"|^\W*(?:--\w|-\w{1,3}\b|[./]\w)|/.*/"  # options and paths
)
_SENTENCE_END = re.compile(r"[.!?:;]\s|[\"“”„«»()。！？]")
_HYPHENS = ("-", "\u2010", "\u2011")


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    word: str  # normalised
    script: Script
    sentence: int  # equal for the words of one sentence or quotation
    before_hyphen: bool
    after_hyphen: bool


def normalise(typed: str) -> str:
    return unicodedata.normalize("NFKC", _ORNAMENT.sub("", typed)).replace("’", "'")


def tokens(text: str) -> Iterator[Token]:
    """The words in Latin or Arabic letters, less those in identifiers, paths and the like."""
    prose = _RUN.sub(lambda run: " " * len(run[0]) if _CODE.search(run[0]) else run[0], text)
    sentence = previous_end = 0
    for match in _WORD.finditer(prose):
        start, end = match.span()
        sentence += bool(_SENTENCE_END.search(prose, previous_end, start))
        previous_end = end
        if match[0].endswith(("'s", "’s")):  # the word without its possessive or contraction
            end -= 2
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        script: Script = "latin" if match["latin"] else "arabic"
        # Digits or inline code against a Latin word make it a name, a unit or an ending.
        glued = script == "latin" and any(c.isdigit() or c == "\ufffc" for c in before + after)
        if not glued and end - start <= LONGEST_WORD:
            word = normalise(text[start:end])
            yield Token(start, end, word, script, sentence, after in _HYPHENS, before in _HYPHENS)


def sentences(passage: Iterable[Token]) -> list[list[Token]]:
    """Group the words by sentence, each script apart."""
    groups: dict[tuple[Script, int], list[Token]] = {}
    for token in passage:
        groups.setdefault((token.script, token.sentence), []).append(token)
    return list(groups.values())


def dressed_like(typed: str, suggestion: str) -> str:
    """Give a suggestion the vowel signs, tatweel, soft hyphens and apostrophes that were typed."""
    ornaments: list[str] = []  # what follows each letter
    letters = ""
    for character in unicodedata.normalize("NFKC", typed):
        if _ORNAMENT.match(character):
            ornaments[-1] += character
        else:
            letters += character
            ornaments.append("")
    dressed = list(suggestion)
    for step in Levenshtein.opcodes(letters, suggestion):
        if step.tag in ("equal", "replace"):
            for offset, ornament in enumerate(ornaments[step.src_start : step.src_end]):
                dressed[step.dest_start + offset] += ornament
    return "".join(dressed).replace("'", "’" if "’" in typed else "'")
