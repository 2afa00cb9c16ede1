"""Small networks that turn an edit's evidence into the probability that it is right."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor

from csc_core.catalogue import _
from csc_core.chinese.evidence.evidence import Cost, Evidence
from csc_core.chinese.propose.candidates import Features
from csc_core.chinese.tables.ngrams import Floats
from csc_core.errors import ModelError
from csc_core.text.atomic_write import write_file

DECISION_FILE = "decision.safetensors"


def matrix(features: Features, names: list[str]) -> Floats:
    return np.stack([features[name] for name in names], 1, dtype=np.float32, casting="unsafe")


@dataclass(frozen=True)
class Classifier:
    """The mean logit of several perceptrons. It reads features by name, so more can be added."""

    names: list[str]
    layers: list[Tensor]  # each (members, inputs + 1, outputs); the last input row is the bias

    def logits(self, features: Features, states: Tensor | None = None) -> Floats:
        """`states` are further inputs, for a classifier that was fitted with them."""
        x = torch.from_numpy(matrix(features, self.names))
        if states is not None:
            x = torch.cat([x, states.to(x)], 1)
        for i, layer in enumerate(self.layers):
            x = (x.relu() if i else x).expand(len(layer), -1, -1) @ layer[:, :-1] + layer[:, -1:]
        if not x.isfinite().all():
            raise ModelError(_("the model gave a score that is no number: its files are damaged"))
        return x.mean(0)[:, 0].numpy()

    def probabilities(self, features: Features) -> Floats:
        return (0.5 + 0.5 * np.tanh(self.logits(features) / 2)).astype(np.float32)


@dataclass(frozen=True)
class Gate:
    classifier: Classifier
    threshold: float  # a probability

    def margins(self, features: Features, states: Tensor | None = None) -> Floats:
        """By how much the log odds of each pass the threshold's."""
        least = math.log(self.threshold / (1 - self.threshold))
        return self.classifier.logits(features, states) - least

    def passed(self, evidence: Evidence) -> Evidence:
        """The edits that pass, and the document's hints."""
        if not evidence.edits:
            return evidence
        features = evidence.features
        return evidence[(self.margins(features) >= 0) | features["hinted"].astype(bool)]


@dataclass(frozen=True)
class Gates:
    """What decides how much work a sentence gets."""

    verify: Gate  # which edits are hidden and asked about
    before: dict[Cost, Gate] = field(default_factory=dict)  # which go on to a dearer source
    probes: dict[int, Gate] = field(default_factory=dict)  # by depth: which places are read on


@dataclass(frozen=True)
class Decision:
    """A model's classifiers and thresholds, by name.

    `screen` judges an edit after the first pass, and `verdict` after everything. The thresholds are
    `verify` for the first, and one for each sensitivity for the second. A model that skims also has
    a threshold `skim` for the screen, and a classifier and threshold for each of its other gates.
    """

    classifiers: dict[str, Classifier]
    thresholds: dict[str, float]

    def gates(self, *, skim: bool) -> Gates:
        screen = self.classifiers["screen"]
        if not skim or "skim" not in self.thresholds:
            return Gates(Gate(screen, self.thresholds["verify"]))
        gates = {
            name: Gate(classifier, self.thresholds[name])
            for name, classifier in self.classifiers.items()
            if name not in ("screen", "verdict")
        }
        before = {Cost.REREADING: gates.pop("reread")} if "reread" in gates else {}
        probes = {int(name.removeprefix("probe")): gate for name, gate in gates.items()}
        return Gates(Gate(screen, self.thresholds["skim"]), before, probes)

    def save(self, folder: Path) -> None:
        tensors = {
            f"{name}.{i}": layer
            for name, classifier in self.classifiers.items()
            for i, layer in enumerate(classifier.layers)
        }
        about = {name: classifier.names for name, classifier in self.classifiers.items()}
        metadata = {"about": json.dumps({**about, "thresholds": self.thresholds})}
        write_file(folder / DECISION_FILE, save(tensors, metadata))

    @staticmethod
    def load(folder: Path) -> "Decision":
        with safe_open(folder / DECISION_FILE, "pt") as file:
            about, keys = json.loads(file.metadata()["about"]), sorted(file.keys())
            thresholds = about.pop("thresholds")
            classifiers = {
                name: Classifier(
                    names,
                    [file.get_tensor(key).clone() for key in keys if key.startswith(f"{name}.")],
                )
                for name, names in about.items()
            }
        return Decision(classifiers, thresholds)
