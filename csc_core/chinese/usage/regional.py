"""Edits as Taiwan and Hong Kong would judge them. The models learnt mostly from the mainland."""

import math
from functools import cache

from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit, Scored
from csc_core.chinese.text.region import SURE, usage
from csc_core.chinese.text.script import to_simplified

_LONGEST = 6  # characters of a word in the table


@cache
def _leans() -> dict[str, int]:
    return {word: int(lean) for lean, words in usage().leans.items() for word in words.split()}


def _lean(sentence: str, start: int, end: int) -> int:
    """The strongest lean of the words that have a part of [start, end), or that gap, inside."""
    found = [
        (lean, first, last)
        for first in range(max(start - _LONGEST + 1, 0), end)
        for last in range(max(start, first) + 1, min(first + _LONGEST, len(sentence)) + 1)
        if (lean := _leans().get(sentence[first:last]))
    ]
    words = word_spans(sentence) if found else []
    # A counted pair that takes half of a word, as 地原 does in 地原因, is there by chance.
    return max(
        (
            lean
            for lean, first, last in found
            if lean == SURE
            or not any(a < first < b < last or first < a < last < b for a, b in words)
        ),
        default=0,
    )


def reweighed(sentence: str, scored: Scored) -> Scored:
    """Lower an edit's odds by as much as the region favours what is written over what it makes."""
    confidence, edit = scored
    old = sentence[edit.start : edit.end]
    if not edit.new and (
        sentence.endswith(old, 0, edit.start) or sentence.startswith(old, edit.end)
    ):
        return scored  # a doubled word is wrong everywhere
    written = _lean(sentence, edit.start, edit.end)
    # Both regions' dictionaries give 作 the senses of 做.
    if written == SURE or (old, edit.new) == ("作", "做"):
        return Scored(0.0, edit)
    made = _lean(edit.apply(sentence), edit.start, edit.start + len(edit.new))
    kept = confidence * math.exp(min(made - written, 0))
    return Scored(kept / (kept + 1 - confidence), edit)


def in_own_words(mended: str, edit: Edit, region: str, traditional: bool) -> Edit:
    """Where an edit made a word of the mainland, make the region's, if that takes no more change.

    `mended` is the Simplified sentence after the edit, which is itself in the document's script.
    """
    first, last = edit.start, edit.start + len(edit.new)
    for start, end in word_spans(mended):
        if start <= first < last <= end and (own := usage().words[region].get(mended[start:end])):
            plain = to_simplified(own)
            theirs = mended[:start] + plain + mended[end:]
            if (theirs[:first], theirs[last:]) == (mended[:first], mended[last:]):
                return edit._replace(
                    new=(own if traditional else plain)[first - start : last - start]
                )
    return edit
