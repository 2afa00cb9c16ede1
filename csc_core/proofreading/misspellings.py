"""The `misspelling` rule: forms that are wrong wherever they stand as words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import add
from pathlib import Path

from csc_core.chinese.tables.words import cuts_a_word
from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import BREAK, WholeChecker

TABLE = Path(__file__).parents[1] / "data" / "proofreading" / "misspellings.tsv"
AT_END = "$"  # after a form that is wrong only at the end of a sentence
_END = re.compile(f"[…⋯。.！!～~{BREAK}]")
_QUOTES = ("“”", "‘’", "「」", "『』", "《》", '""')  # a form alone in these is a pun, or is cited


@cache
def _forms() -> dict[str, list[tuple[str, str]]]:
    """Each wrong form with the right one, under its first two characters."""
    forms = defaultdict(list)
    for line in TABLE.read_text("utf-8").splitlines():
        wrong, right = line.split("\t")
        forms[wrong[:2]].append((wrong, right))
    return dict(forms)


class MisspellingChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        forms = _forms()
        for start in [
            i for i, pair in enumerate(map(add, document, document[1:])) if pair in forms
        ]:
            for wrong, right in forms[document[start : start + 2]]:
                end = start + len(right)
                if (
                    document[start:end] == wrong.removesuffix(AT_END)
                    and (not wrong.endswith(AT_END) or _END.match(document, end))
                    and document[start - 1] + document[end] not in _QUOTES
                    and not cuts_a_word(document, start, end)
                ):
                    yield Finding(start, end, Rule.MISSPELLING, 0.9, (right,))
