"""The seven methods. Each is a `Chooser`: given a blank, it names the member that belongs there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from csc_core.corpora.tagged import TaggedSentence
from csc_core.evaluation.confusables.classic.corpus import Blank, Case, TagDictionary
from csc_core.evaluation.confusables.classic.evidence import (
    Evidence,
    Feature,
    collocations,
    context_words,
)
from csc_core.evaluation.confusables.classic.trigrams import TagTrigrams

Chooser = Callable[[Blank], str]

# Context words alone do best near the target; beside collocations they are there for the topic.
WORDS_REACH, HYBRID_REACH = 3, 10
# These behave like no other word of their Brown tag ("than" shares one with "because").
OWN_TAGS = frozenset(["except", "than", "then", "to", "too", "whether"])


class ClassicMethods:
    """What all sets learn from one tagged corpus."""

    def __init__(self, sentences: Sequence[TaggedSentence]) -> None:
        sentences = list(map(_with_own_tags, sentences))
        self._dictionary = TagDictionary(sentences)
        self._trigrams = TagTrigrams(sentences, self._dictionary)

    def train(self, cases: Sequence[Case]) -> dict[str, Chooser]:
        """Each method by name, for the set whose training cases these are."""
        patterns = cache(partial(collocations, dictionary=self._dictionary))
        baseline = _Bayes(cases, lambda _: set())
        hybrid = _Bayes(cases, lambda blank: patterns(blank) | context_words(blank, HYBRID_REACH))
        likelihoods = cache(partial(self._trigrams.likelihoods, members=baseline.members))

        def trigrams(blank: Blank) -> str:
            return _best(
                {member: sum(tags.values()) for member, tags in likelihoods(blank).items()}
            )

        def tribayes(blank: Blank) -> str:
            tags = {member: _best(by_tag) for member, by_tag in likelihoods(blank).items()}
            tag, scores = tags[trigrams(blank)], hybrid.scores(blank)
            return _best({member: scores[member] for member in tags if tags[member] == tag})

        return {
            "Baseline": baseline.by_all,
            "Context words": _Bayes(cases, partial(context_words, reach=WORDS_REACH)).by_all,
            "Collocations": _Bayes(cases, patterns).by_all,
            "Decision list": hybrid.by_strongest,
            "Bayes hybrid": hybrid.by_all,
            "Trigrams": trigrams,
            "Tribayes": tribayes,
        }


class _Bayes:
    """Chooses by one kind of feature; where none matches, the commonest member wins."""

    def __init__(self, cases: Sequence[Case], features: Callable[[Blank], set[Feature]]) -> None:
        self._evidence = Evidence(cases, (features(blank) for blank, _ in cases))
        self._matches = cache(lambda blank: self._evidence.matches(features(blank)))
        self.members = tuple(self._evidence.priors)

    def scores(self, blank: Blank) -> dict[str, float]:
        return self._evidence.scores(self._matches(blank))

    def by_all(self, blank: Blank) -> str:
        return _best(self.scores(blank))

    def by_strongest(self, blank: Blank) -> str:
        return _best(self._evidence.scores(self._matches(blank)[:1]))


def _with_own_tags(sentence: TaggedSentence) -> TaggedSentence:
    pairs = zip(map(str.lower, sentence.words), sentence.tags, strict=True)
    tags = tuple(f"{tag}:{word}" if word in OWN_TAGS else tag for word, tag in pairs)
    return replace(sentence, tags=tags)


def _best(scores: Mapping[str, float]) -> str:
    return max(scores, key=scores.__getitem__)
