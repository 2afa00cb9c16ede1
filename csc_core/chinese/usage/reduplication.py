"""Words that are doubled on purpose, such as 研究研究, 讲讲 and 一个一个."""

import re

from csc_core.chinese.tables.ngrams import shipped_counts
from csc_core.chinese.tables.words import cuts_a_word
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import alphabet, grams

_ONE_BY_ONE = re.compile("一[^般定直些起切旦致共]")  # 一 and a measure word
# Doubling a verb means "a little", as 一下 does, so the same verbs take both.
_LEAST_BRIEF_USES = 5
_LEAST_BRIEF_SHARE = 1 / 4000  # of a verb's uses; 使用, which nobody doubles, has half of that


def _count(text: str) -> float:
    table, keys = shipped_counts(), grams(alphabet().encode(text), len(text))
    return float((table.counts(keys) if len(text) > 1 else table.unigrams[keys])[0])


def undoes_reduplication(sentence: str, edit: Edit) -> bool:
    """Whether the edit deletes the second half of one."""
    unit = sentence[edit.start : edit.end]
    if edit.new or len(unit) > 2 or not sentence.endswith(unit, 0, edit.start):
        return False
    brief = _count(unit + "一下")
    doubles = bool(_ONE_BY_ONE.fullmatch(unit))
    doubles |= brief >= max(_LEAST_BRIEF_USES, _LEAST_BRIEF_SHARE * _count(unit))
    return doubles and not cuts_a_word(sentence, edit.start - len(unit), edit.end)
