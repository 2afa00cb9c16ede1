"""他, 她 and 它. The real pairs have too few of these to fit to, so Bayes' rule decides."""

import re
from collections.abc import Sequence

import numpy as np

from csc_core.chinese.propose.candidates import Features
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import Edit, Hints
from csc_core.chinese.text.symbols import PRONOUNS

SLIP = 0.03  # assumed: how often a writer who means one of them puts a given other
_PRONOUN = re.compile(f"(?<!其)[{PRONOUNS}]")  # 其他 and 其它 are both right


def with_pronouns(hints: Hints, sentences: Sequence[str]) -> Hints:
    """The hints, and every change of one pronoun for another."""
    return {
        sentence: hints.get(sentence, ())
        + tuple(
            Edit(*match.span(), other)
            for match in _PRONOUN.finditer(sentence)
            for other in PRONOUNS.replace(match[0], "")
        )
        for sentence in sentences
    }


def judge_pronouns(confidences: Floats, features: Features) -> Floats:
    """Replace the confidence of each pronoun's change with that from hiding the pronoun."""
    odds = SLIP * np.exp(features["hidden_gain"].astype(np.float32))
    return np.where(features["pronoun"], odds / (1 + odds), confidences).astype(np.float32)
