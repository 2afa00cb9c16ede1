"""From a model's scores to the words that it doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from csc_core.context.features import feature_keys, meanings, templates_for
from csc_core.context.guards import in_english, is_ordinary_word
from csc_core.context.model import Model, SetModel
from csc_core.context.tokens import EDGE, REACH, Ids, Members, Stream, Tokeniser
from csc_core.context.word_classes import Described, Floats, Hashes
from csc_core.settings import Sensitivity

# Added to a set's margins, which training chooses for normal sensitivity.
MARGIN_SHIFTS: dict[Sensitivity, float] = {"low": 2.0, "normal": 0.0, "high": -1.25}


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
        self._tokeniser = Tokeniser(member for s in model.sets for member in s.members)

    def doubts(self, texts: Sequence[str]) -> Iterator[Doubt]:
        """Set by set; two sets may doubt one word."""
        stream = Stream(map(self._tokeniser.tokens, texts))
        described = self._model.word_classes.describe(stream.tokens)
        spans_of = cache(self._tokeniser.spans)
        for model in self._model.sets:
            positions, written = stream.occurrences(model.members)
            if not len(positions):
                continue
            windows = stream.windows(positions)
            keys = feature_keys(model.members, described, windows)
            scores = model.scores(keys, meanings(described, windows))
            leads = rival_leads(scores, written)
            rows = np.flatnonzero(leads >= np.array(model.margins)[written] + self._shift)
            for row, passage in zip(rows, stream.passage_of(positions[rows]).tolist(), strict=True):
                text = texts[passage]
                window = [stream.tokens[token_id] for token_id in windows[row]]
                start, end = spans_of(text)[positions[row] - stream.starts[passage]]
                if self._english_only and not in_english(window, self._model.word_classes):
                    continue
                if is_ordinary_word(text, start, end, window):
                    member, lead = int(written[row]), float(leads[row])
                    credit = _credit(model, described, windows[row], keys[row])
                    yield Doubt(
                        passage,
                        start,
                        end,
                        model.members,
                        member,
                        lead,
                        window,
                        scores[row],
                        credit,
                    )


def _credit(model: SetModel, described: Described, window: Ids, keys: Hashes) -> Floats:
    each_alone = np.where(np.eye(len(window), dtype=bool), window, EDGE)
    credit: Floats = meanings(described, each_alone) @ model.slopes
    for template, weights in zip(templates_for(model.members), model.weights(keys), strict=True):
        for _, offset in template.slots:
            credit[REACH + offset] += weights / len(template.slots)
    return credit
