"""Learning word classes from a tagged corpus and the company that words keep in a larger one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from csc_core.catalogue import _
from csc_core.confusables.tokens import Ids, Stream
from csc_core.confusables.word_classes import CODE, Floats, WordClasses, hashes, stand_in, word_of
from csc_core.corpora.tagged import TaggedSentence
from csc_core.errors import CscError

VOCABULARY = 36_000
COMMON_COUNT = 25  # a word seen this often is a sign of English
NEIGHBOURS = 300  # the commonest words, by which all others are placed
DIMENSIONS = 96
BROAD_CLUSTERS, FINE_PER_BROAD = 64, 12
POSSIBLE_TAG_SHARE = 0.1
ENCODER = "all-MiniLM-L6-v2"  # only its table of word embeddings is used
MEANING_DIMENSIONS = 32  # 64 and 128 were no better in cross-validation
HALF_SALIENT = 1e-4  # the frequency of a word that counts half towards a topic
# These occur in English text, in names and quotations, but far more often outside it.
_FOREIGN = """das de dem den der des die du el en er es est et
    hat im la le les mit se un und von war zu"""


def read_embeddings(packages: Path) -> dict[str, Floats]:
    folder = packages / ENCODER
    try:
        words = (folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
        with safe_open(folder / "model.safetensors", "numpy") as file:
            return dict(
                zip(words, file.get_tensor("embeddings.word_embeddings.weight"), strict=True)
            )
    except (OSError, SafetensorError, ValueError) as error:
        raise CscError(
            _(
                "{folder}: expected vocab.txt and model.safetensors: {error}",
                folder=folder,
                error=error,
            )
        ) from error


class WordSpace:
    """The vocabulary of a stream, as unit vectors that are close for words used alike."""

    def __init__(self, stream: Stream, embeddings: Mapping[str, Floats]) -> None:
        """Words take their meanings from pretrained `embeddings`, which may be empty."""
        words = list(map(word_of, stream.tokens))
        self.counts = Counter[str]()
        for word, count in zip(words, np.bincount(stream.ids).tolist(), strict=True):
            self.counts[word] += count
        self.rows = {
            word: row for row, (word, _n) in enumerate(self.counts.most_common(VOCABULARY))
        }
        for token, word in zip(stream.tokens, words, strict=True):
            if word not in self.rows:
                self.rows.setdefault(stand_in(token, word), len(self.rows))
        row_of_id = [
            self.rows[word if word in self.rows else stand_in(token, word)]
            for token, word in zip(stream.tokens, words, strict=True)
        ]
        self.vectors = _vectors(np.array(row_of_id, np.int32)[stream.ids], len(self.rows))
        meant = [word for word in self.rows if word in embeddings]
        counts = np.array([self.counts[word] for word in meant], np.float32)
        self._meanings = {word: row for row, word in enumerate(meant, 1)}
        self._meaning_vectors = np.zeros((len(meant) + 1, MEANING_DIMENSIONS), np.int8)
        if meant:
            compressed = _compressed(np.array([embeddings[word] for word in meant]), counts)
            self._meaning_vectors[1:] = np.round(127 * compressed)
        salience = HALF_SALIENT / (HALF_SALIENT + counts / len(stream.ids))
        self._salience = np.round(127 * np.hstack([0, salience])).astype(np.int8)

    def word_classes(self, tagged: Sequence[TaggedSentence]) -> WordClasses:
        shares = self._tag_shares(tagged)
        possible = [row.tobytes() for row in np.packbits(shares >= POSSIBLE_TAG_SHARE, 1)]
        ranks = {tags: rank for rank, (tags, _n) in enumerate(Counter(possible).most_common(255))}
        points = _unit(np.hstack([self.vectors, 0.8 * np.sqrt(shares)]))
        broad = _cluster(points, BROAD_CLUSTERS)
        fine = np.zeros_like(broad)
        for cluster in np.unique(broad):
            fine[broad == cluster] = _cluster(points[broad == cluster], FINE_PER_BROAD)
        classes = [shares.argmax(1), [ranks.get(tags, 255) for tags in possible], broad, fine]
        foreign = set(_FOREIGN.split())
        common = [self.counts[word] >= COMMON_COUNT and word not in foreign for word in self.rows]
        keys, order = np.unique(hashes(self.rows), return_index=True)
        meanings = np.array([self._meanings.get(word, 0) for word in self.rows], np.uint16)
        return WordClasses(
            keys,
            np.array(classes, np.uint8).T[order],
            np.array(common)[order],
            meanings[order],
            self._meaning_vectors,
            self._salience,
        )

    def _tag_shares(self, tagged: Sequence[TaggedSentence]) -> Floats:
        """(words, tags); a word that the tagged corpus lacks takes after words like it."""
        pairs = Counter(pair for s in tagged for pair in zip(s.words, s.tags, strict=True))
        pairs[CODE, CODE] = len(tagged)
        tag_counts = Counter(tag for _word, tag in pairs)
        columns = {tag: column for column, (tag, _n) in enumerate(tag_counts.most_common(255))}
        counts = np.zeros((len(self.rows), len(columns)), np.float32)
        for (token, tag), count in pairs.items():
            word = word_of(token)
            row = self.rows.get(word, self.rows.get(stand_in(token, word)))
            if row is not None and tag in columns:
                counts[row, columns[tag]] += count
        _forms, looks = np.unique([stand_in(word, word) for word in self.rows], return_inverse=True)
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


def _compressed(embeddings: Floats, counts: Floats) -> Floats:
    """The principal components, in which common words weigh more."""
    centred = _unit(embeddings) - _unit(embeddings).mean(0)
    weighted = centred * np.log(counts + 2)[:, None]
    _values, axes = np.linalg.eigh(weighted.T @ weighted)
    return _unit(centred @ axes[:, -MEANING_DIMENSIONS:])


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
    _values, axes = np.linalg.eigh(information.T @ information)
    return _unit(information @ axes[:, -DIMENSIONS:])


def _cluster(points: Floats, count: int) -> NDArray[np.intp]:
    """Spherical k-means. Points come commonest first, and starts favour the common ones."""
    starts = np.unique(np.geomspace(20, len(points) + 19, count).astype(int) - 20)
    centres = points[starts]
    for _round in range(12):
        nearest: NDArray[np.intp] = (points @ centres.T).argmax(1)
        centres = _unit(np.eye(len(centres), dtype=np.float32)[nearest].T @ points)
    return nearest
