"""From a model's scores to the words that it doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from csc_core.confusables.features import feature_keys, meanings, templates_for
from csc_core.confusables.guards import in_english, is_ordinary_word
from csc_core.confusables.model import Model, SetModel
from csc_core.confusables.tokens import EDGE, REACH, Ids, Members, Stream, Tokeniser, fold
from csc_core.confusables.word_classes import Described, Floats, Hashes
from csc_core.settings import Sensitivity

# Added to a set's margins, which training chooses for normal sensitivity.
MARGIN_SHIFTS: dict[Sensitivity, float] = {"low": 2.0, "normal": 0.0, "high": -1.25}
_WINDOWS = 2_000  # scored at a time, so that one huge passage takes little memory
# The shipped sets have learnt only these marks' half-width forms.
_HALF_WIDTH = dict(zip("。．，！？", "..,!?", strict=True))


@dataclass(frozen=True, slots=True)
class Doubt:
    """A member at [start, end) of a passage, where another fits better by `lead` in log odds."""

    passage: int
    start: int
    end: int
    members: Members
    written: int
    lead: float
    window: list[str]  # the tokens around it
    scores: Floats  # of the members
    credit: Floats  # (window, members): what each token adds to the scores


def rival_leads(scores: Floats, written: Ids) -> Floats:
    """By how much the best other member outscores the written one."""
    is_written = np.arange(scores.shape[1]) == written[:, None]
    leads: Floats = np.where(is_written, -np.inf, scores).max(1) - scores[is_written]
    return leads


class Detector:
    def __init__(self, model: Model, sensitivity: Sensitivity, *, english_only: bool) -> None:
        self._model = model
        self._shift = MARGIN_SHIFTS[sensitivity]
        self._english_only = english_only
        self._members = {member for s in model.sets for member in s.members}
        self._tokeniser = Tokeniser(member for s in model.sets for member in s.members)

    def doubts(self, texts: Sequence[str]) -> Iterator[Doubt]:
        """Set by set; two sets may doubt one word."""
        stream = self._stream(texts)
        if len(stream.tokens) == 1:
            return
        tokens = stream.tokens
        if self._english_only:
            tokens = [_HALF_WIDTH.get(token, token) for token in tokens]
        described = self._model.word_classes.describe(tokens)
        spans_of = cache(lambda text: np.fromiter(self._tokeniser.spans(text), (np.int32, 2)))
        for model, positions, written in self._uses(stream):
            windows = stream.windows(positions)
            keys = feature_keys(model.members, described, windows)
            scores = model.scores(keys, meanings(described, windows))
            leads = rival_leads(scores, written)
            rows = np.flatnonzero(leads >= np.array(model.margins)[written] + self._shift)
            for row, passage in zip(rows, stream.passage_of(positions[rows]).tolist(), strict=True):
                text = texts[passage]
                window = [tokens[token_id] for token_id in windows[row]]
                start, end = spans_of(text)[positions[row] - stream.starts[passage]].tolist()
                if self._english_only and not in_english(window, self._model.word_classes):
                    continue
                if is_ordinary_word(text, start, end, window):
                    yield Doubt(
                        passage,
                        start,
                        end,
                        model.members,
                        int(written[row]),
                        float(leads[row]),
                        window,
                        scores[row],
                        _credit(model, described, windows[row], keys[row]),
                    )

    def _stream(self, texts: Sequence[str]) -> Stream:
        """The passages, with those that hold no member left empty."""
        passages = list(map(self._tokeniser.tokens, texts))
        wanted = {t for t in set(chain.from_iterable(passages)) if fold(t) in self._members}
        return Stream(() if wanted.isdisjoint(tokens) else tokens for tokens in passages)

    def _uses(self, stream: Stream) -> Iterator[tuple[SetModel, Ids, Ids]]:
        """Each set with its `Stream.occurrences`, some at a time."""
        for model in self._model.sets:
            if stream.holds_any(model.members):
                positions, written = stream.occurrences(model.members)
                for at in range(0, len(positions), _WINDOWS):
                    yield model, positions[at : at + _WINDOWS], written[at : at + _WINDOWS]


def _credit(model: SetModel, described: Described, window: Ids, keys: Hashes) -> Floats:
    each_alone = np.where(np.eye(len(window), dtype=bool), window, EDGE)
    credit: Floats = meanings(described, each_alone) @ model.slopes
    for template, weights in zip(templates_for(model.members), model.weights(keys), strict=True):
        for _, offset in template.slots:
            credit[REACH + offset] += weights / len(template.slots)
    return credit
