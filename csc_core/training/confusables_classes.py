"""Learning word classes from a tagged corpus and the company that words keep in a larger one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from csc_core.context.model import Floats
from csc_core.context.tokens import Ids, Stream
from csc_core.context.word_classes import CODE, WordClasses, hashes, stand_in, word_of
from csc_core.training.confusables_text import TaggedSentence

VOCABULARY = 36_000
COMMON_COUNT = 25  # a word seen this often is a sign of English
NEIGHBOURS = 300  # the commonest words, by which all others are placed
DIMENSIONS = 96
BROAD_CLUSTERS, FINE_PER_BROAD = 64, 12
POSSIBLE_TAG_SHARE = 0.1
# These occur in English text, in names and quotations, but far more often outside it.
_FOREIGN = frozenset(
    ["das", "de", "dem", "den", "der", "des", "die", "du", "el", "en", "er", "es", "est", "et", "hat", "im", "la", "le", "les", "mit", "se", "un", "und", "von", "war", "zu"]
)


class WordSpace:
    """The vocabulary of a stream, as unit vectors that are close for words used alike."""

    def __init__(self, stream: Stream) -> None:
        words = list(map(word_of, stream.tokens))
        self.counts = Counter[str]()
        for word, count in zip(words, np.bincount(stream.ids).tolist(), strict=True):
            self.counts[word] += count
        self.rows = {word: row for row, (word, _) in enumerate(self.counts.most_common(VOCABULARY))}
        for token, word in zip(stream.tokens, words, strict=True):
            if word not in self.rows:
                self.rows.setdefault(stand_in(token, word), len(self.rows))
        row_of_id = [
            self.rows[word if word in self.rows else stand_in(token, word)]
            for token, word in zip(stream.tokens, words, strict=True)
        ]
        self.vectors = _vectors(np.array(row_of_id, np.int32)[stream.ids], len(self.rows))

    def word_classes(self, tagged: Sequence[TaggedSentence]) -> WordClasses:
        shares = self._tag_shares(tagged)
        possible = [row.tobytes() for row in np.packbits(shares >= POSSIBLE_TAG_SHARE, 1)]
        ranks = {tags: rank for rank, (tags, _) in enumerate(Counter(possible).most_common(255))}
        points = _unit(np.hstack([self.vectors, 0.8 * np.sqrt(shares)]))
        broad = _cluster(points, BROAD_CLUSTERS)
        fine = np.zeros_like(broad)
        for cluster in np.unique(broad):
            fine[broad == cluster] = _cluster(points[broad == cluster], FINE_PER_BROAD)
        classes = [shares.argmax(1), [ranks.get(tags, 255) for tags in possible], broad, fine]
        common = [self.counts[word] >= COMMON_COUNT and word not in _FOREIGN for word in self.rows]
        keys, order = np.unique(hashes(self.rows), return_index=True)
        return WordClasses(keys, np.array(classes, np.uint8).T[order], np.array(common)[order])

    def _tag_shares(self, tagged: Sequence[TaggedSentence]) -> Floats:
        """(words, tags); a word that the tagged corpus lacks takes after words like it."""
        pairs = Counter(pair for s in tagged for pair in zip(s.words, s.tags, strict=True))
        pairs[CODE, CODE] = len(tagged)
        tag_counts = Counter(tag for _, tag in pairs)
        columns = {tag: column for column, (tag, _) in enumerate(tag_counts.most_common(255))}
        counts = np.zeros((len(self.rows), len(columns)), np.float32)
        for (token, tag), count in pairs.items():
            word = word_of(token)
            row = self.rows.get(word, self.rows.get(stand_in(token, word)))
            if row is not None and tag in columns:
                counts[row, columns[tag]] += count
        _, looks = np.unique([stand_in(word, word) for word in self.rows], return_inverse=True)
        inputs = np.hstack([self.vectors, np.eye(looks.max() + 1, dtype=np.float32)[looks]])
        totals = counts.sum(1, keepdims=True)
        seen = totals[:, 0] > 0
        gram = inputs[seen].T @ inputs[seen] + np.eye(inputs.shape[1], dtype=np.float32)
        guesses = inputs @ np.linalg.solve(gram, inputs[seen].T @ (counts[seen] / totals[seen]))
        guesses = np.maximum(guesses, 1e-3) ** 2
        shares: Floats = (counts + 0.9 * guesses / guesses.sum(1, keepdims=True)) / (totals + 0.9)
        return shares


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return unit


def _vectors(rows: Ids, size: int) -> Floats:
    """The principal components of each word's positive mutual information with its neighbours."""
    neighbours = np.minimum(rows, NEIGHBOURS)
    blocks = []
    for offset, weight in ((-2, 0.5), (-1, 1.0), (1, 1.0), (2, 0.5)):
        cells = rows * (NEIGHBOURS + 1) + np.roll(neighbours, -offset)
        counts = np.bincount(cells, minlength=size * (NEIGHBOURS + 1)).astype(np.float32)
        counts = counts.reshape(size, -1)
        expected = counts.sum(1, keepdims=True) * (counts.sum(0) / len(rows))
        blocks.append(weight * np.log1p(counts / (expected + 0.5)))
    information = _unit(np.hstack(blocks))
    information -= information.mean(0)
    _, axes = np.linalg.eigh(information.T @ information)
    return _unit(information @ axes[:, -DIMENSIONS:])


def _cluster(points: Floats, count: int) -> NDArray[np.intp]:
    """Spherical k-means. Points come commonest first, and starts favour the common ones."""
    starts = np.unique(np.geomspace(20, len(points) + 19, count).astype(int) - 20)
    centres = points[starts]
    for _ in range(12):
        nearest: NDArray[np.intp] = (points @ centres.T).argmax(1)
        centres = _unit(np.eye(len(centres), dtype=np.float32)[nearest].T @ points)
    return nearest
