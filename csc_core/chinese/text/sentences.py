"""The Chinese sentences of a document's passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from csc_core.chinese.text.region import Habits
from csc_core.chinese.text.script import is_japanese, to_simplified, traditional_lean
from csc_core.chinese.text.symbols import fold, sentence_spans
from csc_core.text.characters import HAN_CHARACTER


@dataclass(frozen=True, slots=True)
class Sentence:
    passage: int
    start: int  # among the passage's symbols
    written: str  # symbols
    simplified: str  # the same, as the model reads them
    traditional: bool
    habits: Habits = field(compare=False)  # of its document


def _spans(text: str) -> tuple[tuple[int, str, int, bool], ...]:
    """Each sentence's start, symbols, lean to Traditional, and whether it is Japanese."""
    symbols, offsets = fold(text)
    offsets.append(len(text))
    return tuple(
        (
            start,
            symbols[start:end],
            traditional_lean(symbols[start:end]),
            is_japanese(text[offsets[start] : offsets[end]]),
        )
        for start, end in sentence_spans(symbols)
    )


# An editor sends every paragraph again after each edit.
_recent_spans = lru_cache(maxsize=2048)(_spans)
_LONGEST_REMEMBERED = 1000


def chinese_sentences(texts: Sequence[str]) -> list[Sentence]:
    found = [
        (passage, *span)
        for passage, text in enumerate(texts)
        if HAN_CHARACTER.search(text)
        for span in (_recent_spans if len(text) <= _LONGEST_REMEMBERED else _spans)(text)
    ]
    mostly_japanese = (
        sum(len(symbols) * (1 if japanese else -1) for _, _, symbols, _, japanese in found) > 0
    )
    document_lean = sum(lean for *_, lean, japanese in found if not japanese)
    habits = Habits([symbols for _, _, symbols, _, japanese in found if not japanese])
    sentences = []
    for passage, start, symbols, lean, japanese in found:
        # A heading of a Japanese document may have no kana.
        if not (
            japanese
            or (mostly_japanese and b"?" not in symbols.replace("?", "").encode("cp932", "replace"))
        ):
            traditional = (lean or document_lean) > 0
            simplified = to_simplified(symbols) if traditional else symbols
            sentences.append(Sentence(passage, start, symbols, simplified, traditional, habits))
    return sentences
