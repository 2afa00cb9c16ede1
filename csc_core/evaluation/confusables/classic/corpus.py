"""What the methods learn from, and what they are asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from csc_core.confusables.tokens import Members
from csc_core.confusables.word_classes import stand_in
from csc_core.corpora.tagged import TaggedSentence

LEAST_TAG_SHARE = 0.01  # a rarer tag of a word is mostly a slip of the corpus


@dataclass(frozen=True, slots=True)
class Blank:
    """A sentence less one word. It has no tags, so a method cannot see the true ones."""

    before: tuple[str, ...]
    after: tuple[str, ...]


Case = tuple[Blank, str]  # and the member that was written there


def cases_of(
    sets: Iterable[Members], sentences: Iterable[Sequence[str]]
) -> dict[Members, list[Case]]:
    """Every use of each set's members, in any letter case."""
    cases: dict[Members, list[Case]] = {members: [] for members in sets}
    sets_with = defaultdict[str, list[Members]](list)
    for members in cases:
        for member in members:
            sets_with[member].append(members)
    for words in sentences:
        for at, word in enumerate(map(str.lower, words)):
            for members in sets_with.get(word, ()):
                cases[members].append((Blank(tuple(words[:at]), tuple(words[at + 1 :])), word))
    return cases


class TagDictionary:
    """The tags that a word had in training; an unseen word has those of rare words like it."""

    def __init__(self, sentences: Iterable[TaggedSentence]) -> None:
        pairs = Counter(pair for s in sentences for pair in zip(s.words, s.tags, strict=True))
        self.totals = Counter[str]()
        self._counts = defaultdict[str, Counter[str]](Counter)
        for (token, tag), count in pairs.items():
            self.totals[tag] += count
            for name in self._names(token) if count == 1 else [token.lower()]:
                self._counts[name][tag] += count

    def tags(self, token: str) -> dict[str, int]:
        """How often the word had each of its tags."""
        return next((self._tags[n] for n in self._names(token) if n in self._tags), self.totals)

    @cached_property
    def _tags(self) -> dict[str, dict[str, int]]:
        return {
            name: {tag: n for tag, n in counts.items() if n >= LEAST_TAG_SHARE * counts.total()}
            for name, counts in self._counts.items()
        }

    @staticmethod
    def _names(token: str) -> Iterator[str]:
        yield token.lower()
        yield stand_in(token, token.lower())
