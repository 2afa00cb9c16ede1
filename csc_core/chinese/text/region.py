"""Where a document is from, and how Taiwan and Hong Kong write."""

import json
import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from csc_core.chinese.text.script import convert
from csc_core.chinese.text.symbols import TABLES

USAGE_FILE = TABLES / "regions.json"
SURE = 9  # the lean of a word that is known to be right there
# Characters of Cantonese grammar. Mandarin has the few in the lookarounds only in those words.
CANTONESE = re.compile(
    "[嘅咗喺佢哋嚟啲冇嘢噉咁嗰嘥攞瞓諗谂搵揾嚿㗎喎啱]|(?<!凝)睇|乜(?!斜)|(?<!咩)咩(?!咩)"
    "|(?<=[^，；])俾(?![斯使能利便益])|唔(?![，。…！？唔])"
)
_CANTONESE_SHARE = 0.3  # of a document's sentences; the rest are then taken for Cantonese too
_FORMS = {"tw": "裡汙麵", "hk": "裏着綫衞説户"}


class Usage(NamedTuple):
    """What is looked up is in Simplified script, as the models read it."""

    leans: dict[int, str]  # words by the log of how much likelier they are there, apart by spaces
    words: dict[str, dict[str, str]]  # by region, its word for one of the mainland's
    signs: dict[str, list[str]]  # by region, words that show a text to be from there


@cache
def usage() -> Usage:
    return Usage(**json.loads(USAGE_FILE.read_bytes()))


class Habits:
    """How one document writes. Nothing is worked out until a finding needs it."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._sentences)

    @cached_property
    def _characters(self) -> frozenset[str]:
        return frozenset(self._text)

    @cached_property
    def cantonese(self) -> bool:
        marked = sum(CANTONESE.search(sentence) is not None for sentence in self._sentences)
        return marked > _CANTONESE_SHARE * len(self._sentences)

    @cached_property
    def region(self) -> str:
        """Where its Traditional text is from: `tw` unless more points to `hk`."""
        tw, hk = (
            sum(map(self._text.count, [*_FORMS[region], *usage().signs[region]]))
            for region in ("tw", "hk")
        )
        return "hk" if self.cantonese or hk > tw else "tw"

    def to_traditional(self, symbols: str, region: str) -> str:
        """Convert to the region's forms, unless the document has only a character's older form."""
        forms = zip(convert(f"s2{region}", symbols), convert("s2t", symbols), strict=True)
        return "".join(older if self._avoids(own, older) else own for own, older in forms)

    def _avoids(self, own: str, older: str) -> bool:
        # Hong Kong's standard has forms such as 説 that its own code page lacks, so few type them.
        return own not in self._characters and (
            older in self._characters or not own.encode("big5hkscs", "ignore")
        )
