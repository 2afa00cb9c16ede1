"""Stock errors: the slips of real pairs, in the contexts where the corpus never has them right."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import ORDER
from csc_core.chinese.tables.words import log_count
from csc_core.chinese.text.edit import Edit, edits_between
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, alphabet, grams
from csc_core.corpora.chinese import Pair
from csc_core.proofreading.counted import count, counts, encode, ngrams
from csc_core.proofreading.misspellings import has_own_rule
from csc_core.proofreading.stock_errors import TABLE

Slip = tuple[str, str]  # a word as it was written, and as it was meant
Context = tuple[str, str]  # what stands before it, and after

_MARGIN = "，" * 6
_LEAST_USES = 5  # of the right form
# A wrong form's uses in the corpus are taken for slips up to both of these.
_SHARE_OF_RIGHT, _PER_SLIP = 0.05, 3
_LEAST_SLIPS = 0.01  # that are to be expected in a context which no pair has

# The log odds that a finding needs, of the gain and the slip's rate. Chosen on dev_documents.
_USUAL, _SEEN_ONCE, _COMMON_WORD, _CHARACTER = 2.5, 6.0, 6.5, 6.0
_COMMON = 6  # a log count in the lexicon
# Pairs, for a slip that makes another word, as 赋值 is for 复制.
_LEAST_SEEN, _LEAST_IF_COMMON = 4, 10


def write_stock_errors(pairs: Iterable[Pair]) -> None:
    lines = (row for slip, seen in sorted(slips_in(pairs).items()) for row in rows_of(slip, seen))
    TABLE.write_text("".join(lines), "utf-8", newline="\n")


def slips_in(pairs: Iterable[Pair]) -> dict[Slip, set[Context]]:
    """The words with a character of like sound or form, or two swapped, and where they stood."""
    slips = defaultdict(set)
    for pair in pairs:
        if pair.written == pair.correct or len(pair.written) != len(pair.correct):
            continue
        written, correct = (
            alphabet().decode(encode(_MARGIN + text + _MARGIN))
            for text in (pair.written, pair.correct)
        )
        for start, end, new in edits_between(written, correct):
            if _are_alike(written[start:end], new):
                around = written[start - len(_MARGIN) : end + len(_MARGIN)]
                edit = Edit(len(_MARGIN), len(_MARGIN) + len(new), new)
                mended = edit.apply(around)
                words = [(a, b) for a, b in _words(mended) if a < edit.end and edit.start < b]
                first, last = words[0][0], words[-1][1]
                slips[around[first:last], mended[first:last]].add((around[:first], around[last:]))
    return slips


def _words(text: str) -> Iterator[tuple[int, int]]:
    """With phrases such as 心理健康 cut in two, so that the slips of 心理 count together."""
    for start, end in pairwise(lexicon().cut(encode(text))):
        halves = list(pairwise((start, start + 2, end)))
        is_phrase = end - start == 4 and all(log_count(text[a:b]) >= _COMMON for a, b in halves)
        yield from halves if is_phrase else [(start, end)]


def _is_han(form: str) -> bool:
    return bool((encode(form) >= FIRST_HAN).all())


def _are_alike(old: str, new: str) -> bool:
    if len(old) > 2 or not _is_han(old + new) or has_own_rule(old, new):
        return False
    sets, ids = confusion_sets(), (encode(old), encode(new))
    alike = (sets.sound(*ids) >= Sound.FUZZY) | (sets.shape(*ids) > 0)
    return old == new[::-1] or bool(alike.all())


def rows_of(slip: Slip, seen: set[Context]) -> Iterator[str]:
    wrong, right = slip
    parts = {
        wrong,
        *(old for old, new in zip(_pairs(wrong), _pairs(right), strict=True) if old != new),
    }
    is_word = any(map(log_count, parts)) or count(wrong) > _PER_SLIP * _LEAST_SEEN
    is_common = len(wrong) > 1 and log_count(wrong) >= _COMMON
    if len(seen) == 1 and len(wrong) == 2 and not _look_alike(wrong, right):
        return  # two characters of some sound meet by chance, or in a name
    if is_word and len(seen) < (_LEAST_IF_COMMON if is_common else _LEAST_SEEN):
        return
    rate = (len(seen) - 0.5) / (count(right) + 100)
    forms = defaultdict(list)
    for context in _safe_contexts(slip, seen, rate):
        if len(wrong) == 1:
            odds = _CHARACTER
        elif len(seen) == 1:
            odds = _SEEN_ONCE
        elif not is_common or (any(context) and _holding(seen, context)):
            odds = _USUAL
        else:
            odds = _COMMON_WORD
        form = wrong.join(context)
        if form.index(wrong) == len(context[0]):
            forms[odds].append(form)
    for odds, own in sorted(forms.items()):
        yield f"{wrong}\t{right}\t{odds - math.log(rate):.1f}\t{' '.join(own)}\n"


def _look_alike(wrong: str, right: str) -> bool:
    return bool(
        confusion_sets().shape(encode(wrong), encode(right))[encode(wrong) != encode(right)].all()
    )


def _pairs(word: str) -> list[str]:
    return list(map("".join, pairwise(word)))


def _holding(seen: set[Context], context: Context) -> list[Context]:
    return [(b, a) for b, a in seen if b.endswith(context[0]) and a.startswith(context[1])]


def _safe_contexts(slip: Slip, seen: set[Context], rate: float) -> Iterator[Context]:
    """The shortest contexts in which the right word is in use, and the wrong one is not."""
    level, safe = [("", "")], set[Context]()
    for size in range(len(slip[0]), ORDER + 1):
        uses = (
            counts(encode("".join(map(word.join, level))).reshape(-1, size)).tolist()
            for word in slip
        )
        longer = set[Context]()
        for (before, after), wrong, right in zip(level, *uses, strict=True):
            if right < _LEAST_USES or {(before[1:], after), (before, after[:-1])} & safe:
                continue
            if size > 1 and wrong <= min(_SHARE_OF_RIGHT * right, _PER_SLIP * len(seen)):
                safe.add((before, after))
                yield before, after
            elif size < ORDER:
                for b, a in _holding(seen, (before, after)):
                    longer |= {(b[-len(before) - 1 :], after), (before, a[: len(after) + 1])}
                if len(seen) > 1 and right * rate >= _LEAST_SLIPS:
                    least = max(_LEAST_SLIPS / rate, _LEAST_USES)
                    left, next_to = _neighbours(before + slip[1] + after, least)
                    longer.update((c + before, after) for c in left)
                    longer.update((before, after + c) for c in next_to)
        level = sorted(context for context in longer if _is_han("".join(context)))


def _neighbours(form: str, least: float) -> tuple[str, str]:
    """The characters that stand before a form at least `least` times, and those after it."""
    ids = np.arange(FIRST_HAN, len(alphabet()))
    ids = ids[ngrams().unigrams[ids] >= 10 * least]
    key = int(grams(encode(form), len(form))[0])
    before, after = ids << ID_BITS * len(form) | key, key << ID_BITS | ids
    return (
        alphabet().decode(ids[ngrams().counts(before) >= least]),
        alphabet().decode(ids[ngrams().counts(after) >= least]),
    )
