"""The terms that a user's texts repeat and the lexicon lacks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from csc_core.chinese.tables.ngrams import NGrams, shipped_counts
from csc_core.chinese.tables.words import HAN_RUN, LONGEST_TERM, log_count, word_spans
from csc_core.chinese.text.script import to_simplified
from csc_core.chinese.text.symbols import alphabet

MIN_USES = 3
_MOST_WORDS = 4
_EVERYDAY = 10.0  # the log count from which a longer word is one like 进行 or 我们
_BOUND = 0.7  # the share of its uses from which a run is part of something longer
_COHESION = 0.1  # the least share that a term has of the uses of its rarer half
_OFTEN = 10  # uses, from which no such share is asked
# Particles, pronouns, prepositions, numerals and the like, which join terms but are not in them.
_GRAMMAR = frozenset(
    "的地得了着过么吗呢吧啊呀哦嘛啦们我你您他她它这那哪每该此其某各之所是在有和与及或而且但也都就才还又再"
    "很更最太不没把被给让对从向往到于以为由将会能要可想用做说去来个些种次一两几上下中里时后前等则并即如若已只"
    "自至比先请见看问第同儿当进多"
)
_SEPARATORS = frozenset("的地得了是在和与與或把被对對用个個为為")  # a term may end at one of these
_MEASURES = frozenset("道枚条條篇颗顆棵位份款项項张張层層")
_ENDINGS = frozenset("的了么吗呢吧中上里")

Words = tuple[str, ...]


def repeated_terms(texts: Sequence[str]) -> list[tuple[str, int]]:
    """Runs of words that the texts use as one term and the corpus seldom has, commonest first."""
    usage, terms = _Usage(texts), Counter[str]()
    for words, count in usage.runs.items():
        if count >= MIN_USES and usage.is_term(words):
            terms["".join(words)] += count
    return terms.most_common()


class _Usage:
    def __init__(self, texts: Sequence[str]) -> None:
        self._ngrams = NGrams([shipped_counts()])
        self.runs = Counter[Words]()
        self._neighbours: dict[Words, list[tuple[str, str]]] = defaultdict(list)
        for run in (run for text in dict.fromkeys(texts) for run in HAN_RUN.findall(text)):
            words = ("", *(run[start:end] for start, end in word_spans(run)), "")
            for first in range(1, len(words) - 1):
                for last in range(first + 1, min(first + _MOST_WORDS + 1, len(words))):
                    self.runs[part := words[first:last]] += 1
                    # Whole known words side by side are a phrase, which draws no findings.
                    if 1 in map(len, part) and 1 < sum(map(len, part)) <= LONGEST_TERM:
                        self._neighbours[part].append((words[first - 1], words[last]))

    def is_term(self, words: Words) -> bool:
        return (
            words in self._neighbours
            and words[0] not in _MEASURES
            and (not any(map(_is_grammar, words)) or self._is_fused(words))
            and self._coheres(words)
            and self._in_corpus("".join(words)) < 3 * self.runs[words]
            and not self._is_bound(words)
        )

    def _is_fused(self, words: Words) -> bool:
        """Whether a character seldom stands without the little word beside it: 幂等, 萧若."""
        own = [word for word in words if not _is_grammar(word)]
        return (
            len(term := "".join(words)) == 2
            and len(own) == 1
            and (_SEPARATORS | _ENDINGS).isdisjoint(to_simplified(term) + term)
            and self.runs[words] > _BOUND * self.runs[(own[0],)]
        )

    def _coheres(self, words: Words) -> bool:
        """Whether its halves keep together, and it is not a shorter term with a word beside it."""
        count = self.runs[words]
        is_long = sum(len(word) > 1 for word in words) > 1
        if is_long and not any(count > _BOUND * self.runs[pair] for pair in pairwise(words)):
            return False
        for cut in range(1, len(words)):
            halves = words[:cut], words[cut:]
            if count < min(_OFTEN, *(_COHESION * self.runs[half] for half in halves)):
                return False
            if any(half in self._neighbours and self.runs[half] > 2 * count for half in halves):
                return False
        return True

    def _is_bound(self, words: Words) -> bool:
        """Whether it is mostly the end of something longer: 序遍历, of 前序遍历 and 后序遍历."""
        most = _BOUND * self.runs[words]
        sides = zip(*self._neighbours[words], strict=True)
        for edge, side in zip((words[0], words[-1]), sides, strict=True):
            beside = Counter(word for word in side if word and word not in _SEPARATORS)
            lone = sum(count for word, count in beside.items() if len(word) == 1)
            if max(beside.values(), default=0) > most or (len(edge) == 1 and lone > most):
                return True
        return False

    def _in_corpus(self, term: str) -> float:
        ids = alphabet().encode(to_simplified(term))
        return float(self._ngrams.counts_in(ids[None])[min(len(ids), 4) - 1].min())


def _is_grammar(word: str) -> bool:
    simplified = to_simplified(word).replace("幺", "么")
    return (
        _GRAMMAR.issuperset(simplified)
        or simplified[-1] in _ENDINGS
        or (len(word) == 2 and simplified[0] in "这那一两每")
        or (len(word) > 1 and log_count(word) >= _EVERYDAY)
    )
