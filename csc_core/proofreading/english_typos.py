"""Well-known misspellings of English words, in a Chinese page."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from csc_core.finding import Finding, Rule
from csc_core.proofreading.script_tables import CHARACTERS
from csc_core.proofreading.whole import sentence_around
from csc_core.text.characters import HAN

TABLE = CHARACTERS.with_name("english_typos.txt")
"""After a line of credit, each line has a word and its misspellings."""
SHORTEST = 5  # letters; a shorter run may well be an abbreviation

_HAN = re.compile(f"[{HAN}]")
_JOINS = r"A-Za-z0-9\u00c0-\u024f_/\\@#$%&=<>{}\-"  # what makes letters part of something else
_WORD = re.compile(
    rf"[A-Za-z](?<![{_JOINS}.].)[a-z]{{{SHORTEST - 1},}}+(?![{_JOINS}(\[]|[.:]+[A-Za-z0-9])"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|and|of|to|is|are|was|for|with|that|this|you|we|not|it)\b")
_GENUS = re.compile(r"\b[A-Z](?:[a-z]{4,}|\.) $")  # Melosira varians
_CALLED = re.compile("[名叫称稱]|变量|變數|函[数式數]|方法|字段|欄位|[属屬]性|命令|拼[写寫错錯]")
_MOST_USES = 2  # in a document; more make it a name


@cache
def _fixes() -> dict[str, str]:
    lines = map(str.split, TABLE.read_text("utf-8").splitlines()[1:])
    return {wrong: line[0] for line in lines for wrong in line[1:]}


def english_typos(document: str) -> Iterator[Finding]:
    typos = [match for match in _WORD.finditer(document) if match[0].lower() in _fixes()]
    uses = Counter(match[0].lower() for match in typos)
    for match in typos:
        word, fix = match[0], _fixes()[match[0].lower()]
        before, after = sentence_around(document, *match.span())
        english = _ENGLISH.search(f"{before} {after}")
        if word.islower():
            wrong = english or (_HAN.search(before + after) and not _GENUS.search(before))
        else:  # a name, unless it opens an English sentence
            wrong = english and after.startswith(" ") and before.rstrip()[-1:] in ".!?"
            fix = fix.capitalize()
        named = _CALLED.search(f"{before[-5:]} {after[:4]}")
        if wrong and not named and uses[word.lower()] <= _MOST_USES:
            yield Finding(*match.span(), Rule.MISSPELLING, 0.9, (fix,))
