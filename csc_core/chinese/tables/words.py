"""Cutting Chinese into words, and finding the terms that the lexicon lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import NGrams, shipped_counts
from csc_core.chinese.text.script import to_simplified
from csc_core.chinese.text.symbols import alphabet, grams
from csc_core.text.characters import HAN

_HAN_RUN = re.compile(f"[{HAN}]+")
MIN_USES = 3
LONGEST_TERM = 6
_FUNCTION_WORD = 10.3  # the log count from which a character alone is a word like 的, 在 or 是


def word_spans(text: str) -> list[tuple[int, int]]:
    """The [start, end) of each Chinese word of `text`, in either script."""
    spans: list[tuple[int, int]] = []
    for run in _HAN_RUN.finditer(text):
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


def repeated_terms(texts: Sequence[str]) -> list[tuple[str, int]]:
    """Runs of words that the texts use as one term and the corpus seldom has, commonest first."""
    uses: Counter[str] = Counter()
    neighbours: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(
        lambda: (Counter(), Counter())
    )
    for run in (run for text in dict.fromkeys(texts) for run in _HAN_RUN.findall(text)):
        words = [run[start:end] for start, end in word_spans(run)]
        for first in range(len(words)):
            for last in range(first + 2, min(first + 4, len(words)) + 1):
                term = "".join(words[first:last])
                # Whole known words side by side are a phrase, which draws no findings.
                if len(term) <= LONGEST_TERM and any(len(word) == 1 for word in words[first:last]):
                    uses[term] += 1
                    neighbours[term][0].update(words[max(first - 1, 0) : first])
                    neighbours[term][1].update(words[last : last + 1])
    ngrams = NGrams([shipped_counts()])
    terms = []
    for term, count in uses.most_common():
        if count < MIN_USES:
            break
        singles = [term[start] for start, end in word_spans(term) if end - start == 1]
        # What always has one neighbour, other than a function word, is part of something longer.
        bound = any(
            n > 0.8 * count and (len(word) > 1 or log_count(word) < _FUNCTION_WORD)
            for side in neighbours[term]
            for word, n in side.most_common(1)
        )
        ids = alphabet().encode(to_simplified(term))
        known = ngrams.counts_in(ids[None])[min(len(ids), 4) - 1].min()
        if not bound and known < 3 * count and all(log_count(c) < _FUNCTION_WORD for c in singles):
            terms.append((term, count))
    return terms
