"""Cutting Chinese into words."""

import re
from itertools import pairwise

from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.text.script import to_simplified
from csc_core.chinese.text.symbols import alphabet, grams
from csc_core.text.characters import HAN

HAN_RUN = re.compile(f"[{HAN}]+")
LONGEST_TERM = 6


def word_spans(text: str) -> list[tuple[int, int]]:
    """The [start, end) of each Chinese word of `text`, in either script."""
    spans: list[tuple[int, int]] = []
    for run in HAN_RUN.finditer(text):
        simplified = to_simplified(run[0])
        cuts = lexicon().cut(alphabet().encode(simplified))
        cuts += [start + 2 for start, end in pairwise(cuts) if _is_phrase(simplified[start:end])]
        spans.extend(pairwise(run.start() + cut for cut in sorted(cuts)))
    return spans


def cuts_a_word(text: str, start: int, end: int, *, inner: bool = True) -> bool:
    """Whether a word reaches over an end of [start, end), as 值得 does in 安全阀值得检查.

    Without `inner`, a word that holds all of the span does not count.
    """
    shift = max(start - LONGEST_TERM, 0)
    start, end = start - shift, end - shift
    return any(
        (first < start < last or first < end < last) and (inner or start < first or last < end)
        for first, last in word_spans(text[shift : shift + end + LONGEST_TERM])
    )


def _is_phrase(word: str) -> bool:
    """Whether an entry of the lexicon is just two commoner words, like 遇到问题."""
    return len(word) == 4 and min(log_count(word[:2]), log_count(word[2:])) > log_count(word) + 1


def _row(word: str) -> int:
    ids = alphabet().encode(to_simplified(word))
    return int(lexicon().find(grams(ids, len(ids)))[0])


def log_count(word: str) -> float:
    return float(lexicon().log_counts[_row(word)])


def name_kind(word: str) -> int:
    """PERSON, PLACE or OTHER_NAME of the lexicon; 0 for any other word."""
    return int(lexicon().name_kinds[_row(word)])
