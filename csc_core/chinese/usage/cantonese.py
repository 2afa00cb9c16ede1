"""Written Cantonese. The models know only Mandarin, so just their plainest edits hold there."""

from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.words import log_count, word_spans
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.region import CANTONESE
from csc_core.chinese.text.sentences import Sentence
from csc_core.chinese.text.symbols import alphabet

# Mandarin has these too, but Cantonese uses them its own way: 係 for 是, 仲 for 還, 晒 for 完.
_OWN_USES = frozenset("系既仲晒呢边点而番返紧下吓架啦喇咪嘛得先几哂野左距黎地")
_COMMONER = 3.0  # in log counts; the lexicon has a few typos, such as 己经, as rare words


def is_cantonese(sentence: Sentence) -> bool:
    return CANTONESE.search(sentence.written) is not None or sentence.habits.cantonese


def holds_in_cantonese(sentence: Sentence, edit: Edit) -> bool:
    """Whether the edit puts one like character to make a word of what was none, as in 問提."""
    text, at = sentence.simplified, edit.start
    if edit.growth or len(edit.new) != 1 or text[at] in _OWN_USES:
        return False
    sets, old, new = confusion_sets(), alphabet().encode(text[at]), alphabet().encode(edit.new)
    alike = sets.sound(old, new)[0] >= Sound.FUZZY or sets.shape(old, new)[0] > 0
    mended = edit.apply(text)
    start, end = next(span for span in word_spans(mended) if span[0] <= at < span[1])
    return bool(
        alike
        and end - start > 1
        and log_count(mended[start:end]) > log_count(text[start:end]) + _COMMONER
        and not {(at, at + 1), (start, end)}.isdisjoint(word_spans(text))
        and not CANTONESE.search(sentence.written[start:end])
    )
