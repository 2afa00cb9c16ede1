"""The model's edits as findings: whole words, in the document's script, each under a rule."""

from collections.abc import Iterator

from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit, Scored, choose
from csc_core.chinese.text.script import is_regional, to_traditional
from csc_core.chinese.text.sentences import Sentence
from csc_core.chinese.text.symbols import HAN_CHARACTER, PARTICLES, PRONOUNS, alphabet
from csc_core.finding import Finding, Rule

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
    simplified, chosen, free_from = sentence.simplified, choose(scored, threshold), 0
    # Each word may reach as far as the next edit, less the neighbour that an insertion needs.
    limits = [edit.start - (edit.growth > 0) for _, edit in chosen[1:]] + [len(simplified)]
    for (confidence, edit), limit in zip(chosen, limits, strict=False):
        rule = rule_of(simplified[edit.start : edit.end], edit.new)
        best = _in_script(sentence, edit)
        if rule not in rules or best is None:
            continue
        start, end = _word_of(simplified, edit)
        start, end = max(start, free_from), min(end, limit)
        free_from = end
        rivals = (
            _in_script(sentence, rival)
            for odds, rival in sorted(scored, reverse=True)
            if odds >= ALTERNATIVE and start <= rival.start and rival.end <= end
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


def _in_script(sentence: Sentence, edit: Edit) -> Edit | None:
    """The edit as its document would write it; None if that only swaps two right forms."""
    if not sentence.traditional:
        return edit
    written = sentence.written
    mended = to_traditional(edit.apply(sentence.simplified), like=written)
    converted = edit._replace(new=mended[edit.start : edit.start + len(edit.new)])
    if converted.apply(written) == written or (
        edit.growth == 0 and is_regional(written, edit.start, edit.end)
    ):
        return None
    return converted
