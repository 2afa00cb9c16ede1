"""Training a team's own confusion sets on its plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from csc_core.catalogue import _
from csc_core.confusables.detector import rival_leads
from csc_core.confusables.model import (
    LEAST_MARGIN,
    Model,
    SetModel,
    shipped_model,
    shipped_set_with,
)
from csc_core.confusables.sets import set_name
from csc_core.confusables.tokens import Members, Stream, Tokeniser, visible
from csc_core.confusables.word_classes import Floats
from csc_core.errors import CscError
from csc_core.training.confusables.fitting import Examples, fit, margin_for, planted_recall

LEAST_USES = 10  # of each member, in different contexts
MOST_USES = 10_000  # of each member; more take time and add little
MOST_FEATURES = 30_000
FOLDS = 5
# A member's false alarms stay under both of these. On People's Daily's training articles a share
# of 0.005 let one odd use silence a set.
ALARMS_PER_USE, ALARMS_PER_TOKEN = 0.02, 1e-5


class TooLittleTextError(CscError):
    """Some member of a set is too rare in the text to learn from."""


@dataclass(frozen=True, slots=True)
class Trained:
    model: SetModel
    uses: int
    recall: float  # of planted errors, by cross-validation


class TeamTrainer:
    def __init__(self, sets: Iterable[Members], passages: Iterable[str]) -> None:
        tokeniser = Tokeniser(member for members in sets for member in members)
        self._stream = Stream(map(tokeniser.tokens, dict.fromkeys(map(visible, passages))))
        self._classes = shipped_model().word_classes
        self._described = self._classes.describe(self._stream.tokens)

    def train(self, members: Members) -> Trained:
        """A set that is also a shipped one goes on from the shipped weights."""
        examples, start = self._examples(members), shipped_set_with(members)
        scores = _unseen_scores(members, examples, start)
        leads = rival_leads(scores, examples.written)
        uses = np.bincount(self._stream.occurrences(members)[1])
        shares = np.minimum(ALARMS_PER_USE, ALARMS_PER_TOKEN * len(self._stream.ids) / uses)
        by_member = (leads[examples.written == member] for member in range(len(members)))
        margins = tuple(
            margin_for(own, int(share * len(own)), LEAST_MARGIN)
            for own, share in zip(by_member, shares, strict=True)
        )
        model = replace(fit(members, examples, MOST_FEATURES, start), margins=margins)
        return Trained(model, len(examples), planted_recall(margins, scores, examples.written))

    def model(self, sets: Sequence[SetModel]) -> Model:
        return Model(self._classes, tuple(sets))

    def _examples(self, members: Members) -> Examples:
        """In the order of the text. A repeated context counts once, or it would test itself."""
        positions, written = self._stream.occurrences(members)
        windows = self._stream.windows(positions)
        distinct = np.sort(np.unique(windows, axis=0, return_index=True)[1])
        uses = np.bincount(written[distinct], minlength=len(members))
        if uses.min() < LEAST_USES:
            counts = ", ".join(f"{word} {n}" for word, n in zip(members, uses, strict=True))
            raise TooLittleTextError(
                _(
                    "{members}: too little text to train on: each word needs {least_uses} uses in"
                    " different sentences (found: {counts})",
                    members=set_name(members),
                    least_uses=LEAST_USES,
                    counts=counts,
                )
            )
        draws = np.random.default_rng(0).random(len(distinct))
        kept = distinct[draws * uses[written[distinct]] < MOST_USES]
        return Examples.at(members, self._described, windows[kept], written[kept])


def _unseen_scores(members: Members, examples: Examples, start: SetModel | None) -> Floats:
    """Each example's scores, by a model that saw neither it nor its neighbours in the text."""
    folds = np.zeros(len(examples), np.intp)
    for member in range(len(members)):
        own = np.flatnonzero(examples.written == member)
        folds[own] = np.arange(len(own)) * FOLDS // len(own)
    scores = np.zeros((len(examples), len(members)), np.float32)
    for fold in range(FOLDS):
        model = fit(members, examples[folds != fold], MOST_FEATURES, start)
        scores[folds == fold] = examples[folds == fold].scored_by(model)
    return scores
