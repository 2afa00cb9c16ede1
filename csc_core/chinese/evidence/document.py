"""What the rest of a document says of an edit: a term that it repeats is rarely a typo."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from csc_core.chinese.evidence.wording import covering
from csc_core.chinese.propose.candidates import MARGIN, Candidates, Features
from csc_core.chinese.tables.confusion import confusion_sets
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import Edit, Edits, Hints, edits_between
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, PRONOUNS, Ids, alphabet, grams
from csc_core.sorted_keys import look_up

TERM_USES = 4  # a term is used this often, and this many times as often as its misspelling
_PRONOUN = re.compile(f"(?<!其)[{PRONOUNS}]")
_PERSON = re.compile(
    "[谁者员师]|人(?![工民])|[用客租商]户|[玩专作学]家|[朋网队]友|团队|学生|同[事学]|孩子|先生|老板|父|母亲"
)
_ANTECEDENT = 50  # symbols before a pronoun in which to look for whom it means
_SIZES = (2, 3, 4)
_CHAPTER = 30_000  # symbols. In a longer text a term must be as frequent, or any word would be one
# By length, the corpus's sightings below which a wording is rare, and a term for each of its uses
# here. The n-grams know the commoner pairs, but see little of the longer terms.
_RARE_IN_CORPUS = {2: 30, 3: 300}


def _han_runs(ids: Ids, size: int) -> Ids:
    """The key of each run of `size` symbols, 0 unless it is all Han."""
    han = grams((ids >= FIRST_HAN).astype(np.int64), size)
    return grams(ids, size) * (han == grams(np.ones(size, np.int64), size))


class DocumentEvidence:
    def __init__(self, sentences: Sequence[str], ngrams: NGrams) -> None:
        """`sentences` are distinct: a copied sentence is no second opinion."""
        self._sentences, self._ngrams = sentences, ngrams
        self._ids = alphabet().encode_sentences(sentences)
        self._chapters = max(len(self._ids) / _CHAPTER, 1)
        self._runs = {size: _han_runs(self._ids, size) for size in _SIZES}
        self._uses = {
            size: np.unique(runs, return_counts=True) for size, runs in self._runs.items()
        }

    def _count(self, size: int, runs: Ids) -> Ids:
        keys, counts = self._uses[size]
        if not len(keys):
            return np.zeros_like(runs)
        rows, found = look_up(keys, runs)
        return counts[rows] * found * (runs > 0)

    def hints(self) -> Hints:
        """By sentence, the edits that turn a lone homophone of a repeated term into that term."""
        starts = np.cumsum([0, *(len(sentence) + 2 for sentence in self._sentences)])
        found = defaultdict(set)
        for size, rare in _RARE_IN_CORPUS.items():
            keys, uses = self._uses[size]
            symbols = keys[:, None] >> ID_BITS * np.arange(size)[::-1] & (1 << ID_BITS) - 1
            sounds = grams(confusion_sets().readings[symbols, 0], size)[:, 0]
            known = self._ngrams.counts(keys)
            rate = uses / self._chapters
            terms = np.flatnonzero((rate >= TERM_USES) & (known < rare * rate) & (keys > 0))
            term_of = {
                int(sounds[i]): i for i in terms[np.argsort(uses[terms], kind="stable")].tolist()
            }
            odd = np.flatnonzero(np.isin(sounds, sounds[terms]) & (uses <= 2) & (known < rare))
            for place in np.flatnonzero(np.isin(self._runs[size], keys[odd])).tolist():
                own = np.searchsorted(keys, self._runs[size][place])
                term = term_of[int(sounds[own])]
                edits = edits_between(
                    alphabet().decode(symbols[own]), alphabet().decode(symbols[term])
                )
                if (
                    uses[term] >= TERM_USES * uses[own]
                    and len(edits) == 1
                    and len(edits[0].new) < 3
                ):
                    index = int(np.searchsorted(starts, place, "right")) - 1
                    offset, (start, end, new) = place - int(starts[index]) - 1, edits[0]
                    found[self._sentences[index]].add(Edit(offset + start, offset + end, new))
        return {sentence: tuple(sorted(edits)) for sentence, edits in found.items()}

    def features(self, edits: Edits) -> Features:
        """How often each edit's old and new wording stands elsewhere in the document.

        A book has most wordings somewhere, so the new one is counted by the chapter.
        """
        lefts = [sentence[max(edit.start - MARGIN, 0) : edit.start] for sentence, edit in edits]
        pieces = [
            left + s[e.start : e.end + MARGIN] for left, (s, e) in zip(lefts, edits, strict=True)
        ]
        candidates = Candidates.of_edits(
            (row, Edit(len(left), len(left) + edit.end - edit.start, edit.new))
            for row, (left, (_, edit)) in enumerate(zip(lefts, edits, strict=True))
        )
        before, after = candidates.windows(alphabet().encode_rows(pieces))
        return {
            **self._wording("old", before, candidates.removed, itself=1, per=1),
            **self._wording("new", after, candidates.added, itself=0, per=self._chapters),
            "pronoun_balance": np.array([self._balance(*edit) for edit in edits], np.float32),
            "person_before": np.array([self._person(*edit) for edit in edits], np.float32),
        }

    @cached_property
    def _previous(self) -> dict[str, str]:
        return {after: before for before, after in pairwise(self._sentences)}

    def _person(self, sentence: str, edit: Edit) -> float:
        """For 他 to 它, how near the last mention of a person is, from 0 to 1."""
        if edit.new != "它" or not _PRONOUN.fullmatch(sentence, edit.start, edit.end):
            return 0.0
        before = (self._previous.get(sentence, "") + sentence[: edit.start])[-_ANTECEDENT:]
        distances = [len(before) - person.end() for person in _PERSON.finditer(before)]
        return 1 - min(distances, default=_ANTECEDENT) / _ANTECEDENT

    @cached_property
    def _pronouns(self) -> Counter[str]:
        return Counter(_PRONOUN.findall("".join(self._sentences)))

    def _balance(self, sentence: str, edit: Edit) -> float:
        """A manual says 它 throughout, and a story 他 or 她."""
        old, uses = sentence[edit.start : edit.end], self._pronouns
        if not (_PRONOUN.fullmatch(old) and _PRONOUN.fullmatch(edit.new)):
            return 0.0
        return min(max(math.log((uses[edit.new] + 1) / (uses[old] + 1)), -2.0), 2.0)

    def _wording(self, side: str, windows: Ids, length: Ids, itself: int, per: float) -> Features:
        found: Features = {}
        for size in _SIZES:
            runs = _han_runs(windows, size) * covering(size, length)
            uses = ((self._count(size, runs) - itself) / per).clip(0, 30)
            # Uses beyond what the corpus explains: 的一 is frequent everywhere, 独热 only here.
            expected: Floats = (
                self._ngrams.counts(runs) * len(self._ids) / self._ngrams.unigrams.sum()
            )
            found[f"{side}_uses_{size}"] = np.log1p(uses).max(1)
            found[f"{side}_term_{size}"] = np.log1p(uses / (1 + 20 * expected)).max(1)
        return found
