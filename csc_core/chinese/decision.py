"""Small networks that turn an edit's evidence into the probability that it is right."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from csc_core.chinese.candidates import Features
from csc_core.chinese.ngrams import Floats

DECISION_FILE = "decision.safetensors"


def matrix(features: Features, names: list[str]) -> Floats:
    return np.stack([features[name] for name in names], 1, dtype=np.float32, casting="unsafe")


@dataclass(frozen=True)
class Classifier:
    """The mean logit of several perceptrons. It reads features by name, so more can be added."""

    names: list[str]
    layers: list[Floats]  # each (members, inputs + 1, outputs); the last input row is the bias

    def logits(self, features: Features) -> Floats:
        x = matrix(features, self.names)
        for i, layer in enumerate(self.layers):
            x = (np.maximum(x, 0) if i else x) @ layer[:, :-1] + layer[:, -1:]
        logits: Floats = x.mean(0)[:, 0]
        return logits

    def probabilities(self, features: Features) -> Floats:
        return (0.5 + 0.5 * np.tanh(self.logits(features) / 2)).astype(np.float32)


@dataclass(frozen=True)
class Decision:
    screen: Classifier  # on the first pass: which edits are worth verifying
    verdict: Classifier  # on everything: the confidence
    thresholds: dict[str, float]  # "verify", and one for each sensitivity

    def save(self, folder: Path) -> None:
        parts = {"screen": self.screen, "verdict": self.verdict}
        tensors = {
            f"{part}.{i}": layer for part, c in parts.items() for i, layer in enumerate(c.layers)
        }
        about = {part: c.names for part, c in parts.items()} | {"thresholds": self.thresholds}
        save_file(tensors, folder / DECISION_FILE, {"about": json.dumps(about)})

    @staticmethod
    def load(folder: Path) -> "Decision":
        with safe_open(folder / DECISION_FILE, "np") as file:
            about, keys = json.loads(file.metadata()["about"]), sorted(file.keys())
            screen, verdict = (
                Classifier(
                    about[part], [file.get_tensor(key) for key in keys if key.startswith(part)]
                )
                for part in ("screen", "verdict")
            )
        return Decision(screen, verdict, about["thresholds"])
