"""Words with more than one accepted form, such as 叫作 and 叫做."""

from collections import defaultdict
from functools import cache
from itertools import permutations

from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import TABLES

FORMS_FILE = TABLES / "word_forms.txt"
_LONGEST = 4


@cache
def _other_forms() -> dict[str, set[str]]:
    others = defaultdict(set)
    for line in FORMS_FILE.read_text(encoding="utf-8").splitlines():
        for forms in line.partition("#")[0].split():
            for one, other in permutations(forms.split("/"), 2):
                others[one].add(other)
    return dict(others)


def swaps_forms(sentence: str, edit: Edit) -> bool:
    """Whether the edit only changes a word's form. 工做了 to 工作了 does more: 工作 is the word."""
    if edit.growth:
        return False
    mended = edit.apply(sentence)
    for first in range(max(edit.end - _LONGEST, 0), edit.start + 1):
        for last in range(edit.end, min(first + _LONGEST, len(sentence)) + 1):
            if mended[first:last] in _other_forms().get(sentence[first:last], ()):
                touched = [s for s in word_spans(mended) if s[0] < edit.end and edit.start < s[1]]
                start, end = touched[0][0], touched[-1][1]
                if (start <= first and last <= end) or (first <= start and end <= last):
                    return True
    return False
