"""The model's edits as findings: whole words, in the document's script, each under a rule."""

from collections.abc import Iterator

from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit, Scored, choose
from csc_core.chinese.text.sentences import Sentence
from csc_core.chinese.text.symbols import PARTICLES, PRONOUNS, alphabet
from csc_core.chinese.usage.cantonese import holds_in_cantonese, is_cantonese
from csc_core.chinese.usage.forms import swaps_forms
from csc_core.chinese.usage.reduplication import undoes_reduplication
from csc_core.chinese.usage.regional import in_own_words, reweighed
from csc_core.chinese.usage.terse import spells_out
from csc_core.finding import Finding, Rule
from csc_core.text.characters import HAN_CHARACTER

SUGGESTIONS = 3
ALTERNATIVE = 0.02  # the confidence from which a rival edit is offered as a further suggestion
_CONTEXT = 8  # symbols on each side that settle where words end, and their Traditional forms


def rule_of(old: str, new: str) -> Rule:
    if len(old) != len(new):
        return Rule.EXTRA if len(old) > len(new) else Rule.MISSING
    if len(old) == 1 and old in PARTICLES and new in PARTICLES:
        return Rule.PARTICLE
    if len(old) == 1 and old in PRONOUNS and new in PRONOUNS:
        return Rule.PRONOUN
    if old == new[::-1]:
        return Rule.ORDER
    sets, written, meant = confusion_sets(), alphabet().encode(old), alphabet().encode(new)
    sound = sets.sound(written, meant).min()
    if sound < Sound.FUZZY and (sets.shape(written, meant) + sets.shape(meant, written)).all():
        return Rule.SHAPE
    return Rule.WORD if sound == Sound.UNLIKE else Rule.SOUND


def findings_in(
    text: str,
    offsets: list[int],
    sentence: Sentence,
    scored: list[Scored],
    threshold: float,
    rules: frozenset[Rule],
    region: str,
) -> Iterator[Finding]:
    if region == "auto":
        region = sentence.habits.region if sentence.traditional else "cn"
    scored = _by_usage(sentence, scored, threshold, region)
    simplified, chosen, free_from = sentence.simplified, choose(scored, threshold), 0
    # Each word may reach as far as the next edit, less the neighbour that an insertion needs.
    limits = [edit.start - (edit.growth > 0) for _, edit in chosen[1:]] + [len(simplified)]
    for (confidence, edit), limit in zip(chosen, limits, strict=False):
        rule = rule_of(simplified[edit.start : edit.end], edit.new)
        best = _in_script(sentence, edit, region)
        if rule not in rules or best is None:
            continue
        start, end = _word_of(simplified, edit)
        start, end = max(start, free_from), min(end, limit)
        free_from = end
        most_words = max(_words_made(simplified, start, end, edit), 1)
        rivals = (
            _in_script(sentence, rival, region)
            for odds, rival in sorted(scored, reverse=True)
            if odds >= ALTERNATIVE and start <= rival.start and rival.end <= end
            if _words_made(simplified, start, end, rival) <= most_words
        )
        first, last = offsets[start], offsets[end - 1] + 1
        # Inside a word, only invisible characters can lie between two symbols.
        places = [offset - first for offset in offsets[start:end]] + [last - first]
        suggestions = dict.fromkeys(
            Edit(places[e.start - start], places[e.end - start], e.new).apply(text[first:last])
            for e in (best, *rivals)
            if e is not None
        )
        yield Finding(first, last, rule, round(confidence, 2), tuple(suggestions)[:SUGGESTIONS])


def _by_usage(
    sentence: Sentence, scored: list[Scored], threshold: float, region: str
) -> list[Scored]:
    """The edits worth offering, less those that would only change one right usage to another."""
    text = sentence.simplified
    kept = [one for one in scored if one.confidence >= min(threshold, ALTERNATIVE)]
    for needless in (swaps_forms, undoes_reduplication, spells_out):
        kept = [one for one in kept if not needless(text, one.edit)]
    if is_cantonese(sentence):
        kept = [one for one in kept if holds_in_cantonese(sentence, one.edit)]
    return kept if region == "cn" else [reweighed(text, one) for one in kept]


def _words_made(sentence: str, start: int, end: int, edit: Edit) -> int:
    """Into how many words [start, end) falls after the edit. A non-word falls into more."""
    return len(word_spans(edit.apply(sentence)[start : end + edit.growth]))


def _word_of(sentence: str, edit: Edit) -> tuple[int, int]:
    """The written symbols that become the word or words round the edit. Never empty, all Han."""
    if not edit.new:
        return edit.start, edit.end
    shift = max(edit.start - _CONTEXT, 0)
    mended = edit.apply(sentence)[shift : edit.end + _CONTEXT]
    first, last = edit.start - shift, edit.start - shift + len(edit.new)
    touched = [span for span in word_spans(mended) if span[0] < last and first < span[1]]
    start, end = touched[0][0] + shift, touched[-1][1] + shift - edit.growth
    if start < end:
        return start, end
    return (
        (start - 1, end) if start and HAN_CHARACTER.match(sentence[start - 1]) else (start, end + 1)
    )


def _in_script(sentence: Sentence, edit: Edit, region: str) -> Edit | None:
    """The edit as its document would write it; None if that is what is written already."""
    mended, habits = edit.apply(sentence.simplified), sentence.habits
    if sentence.traditional:
        converted = habits.to_traditional(mended, habits.region if region == "cn" else region)
        edit = edit._replace(new=converted[edit.start : edit.start + len(edit.new)])
    if region != "cn":
        edit = in_own_words(mended, edit, region, sentence.traditional)
    return None if edit.apply(sentence.written) == sentence.written else edit
