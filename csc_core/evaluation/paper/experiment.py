"""Train the paper's four methods on the same pairs, and score them on SIGHAN."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

import torch

from csc_core.chinese.network.building import build_network
from csc_core.chinese.network.config import PRESETS, ModelConfig
from csc_core.chinese.network.device import pick_precision
from csc_core.chinese.network.pointer import PointerNetwork
from csc_core.chinese.store.hub import download_encoder
from csc_core.chinese.tables.ngrams import CountTable, NGrams
from csc_core.chinese.text.edit import apply_edits
from csc_core.corpora.scores import CharacterScores
from csc_core.engine import Engine
from csc_core.evaluation.chinese import check_pairs, score_characters
from csc_core.evaluation.paper.data import PaperConfusions, Sighan
from csc_core.evaluation.paper.methods import LanguageModel, Method, Pointer, Tagger
from csc_core.training.chinese.counts import write_counts
from csc_core.training.chinese.examples import Example, example_of
from csc_core.training.chinese.pretrained import start_from_bert
from csc_core.training.chinese.trainer import Loss, Schedule, Trainer, pointer_loss

SIZES = {
    # Batches of 64 sentences, and ten passes: the paper does not say how long it trained.
    "paper": (
        ModelConfig(
            "lstm", "mask", gate=512, embedding=300, hidden=512, attention=512, dropout=0.5
        ),
        Schedule(120_000_000, 2800, 1e-3, hides=False),
    ),
    "small": (PRESETS["small"], Schedule(12_000_000, 2048, 3e-3, hides=False)),
}
# Its Table 2: F1 of detection and of correction, on SIGHAN 13, 14 and 15.
PUBLISHED = {
    "LMC": ((61.5, 43.0, 40.0), (35.1, 58.8, 43.2)),
    "SL": ((60.7, 58.2, 62.3), None),
    "Without": ((54.8, 59.9, 60.2), (43.2, 57.4, 45.3)),
    "With": ((70.1, 71.6, 69.8), (68.1, 73.7, 64.9)),
}
_COUNTS_BYTES = 200_000_000  # nothing is pruned


def training_set(sighan: Sighan, synthetic: Iterable[Example], tokens: int) -> list[Example]:
    """The pairs that all four learn from: as many as the networks can read in `tokens`."""
    examples = [e for e in (*map(example_of, sighan.training), *synthetic) if e.written]
    random.Random(0).shuffle(examples)
    before = accumulate((len(example.written) + 2 for example in examples), initial=0)
    return [example for example, seen in zip(examples, before, strict=False) if seen < tokens]


@dataclass(frozen=True)
class Experiment:
    examples: list[Example]
    confusions: PaperConfusions
    config: ModelConfig
    schedule: Schedule
    device: torch.device
    out: Path  # a folder for each method, from which its training resumes

    def trained(self, name: str) -> Method:
        """One of PUBLISHED."""
        folder = self.out / name.lower()
        folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        if name == "LMC":
            correct = [apply_edits(written, mends) for written, mends in self.examples]
            write_counts(correct, folder / "counts.safetensors", _COUNTS_BYTES)
            ngrams = NGrams([CountTable(folder / "counts.safetensors")])
            return LanguageModel(ngrams, self.confusions)
        if name == "SL":
            tagger = Tagger(self.config).to(self.device)
            self._train(tagger, tagger.loss, folder)
            return tagger
        config = replace(self.config, guidance="mask" if name == "With" else "none")
        network = build_network(config, self.device, trained=None, pretrained=None, learning=True)
        network.confusions = self.confusions.rows
        self._train(network, partial(pointer_loss, network), folder)
        return Pointer(network)

    def _train(self, network: PointerNetwork | Tagger, loss: Loss, folder: Path) -> None:
        start_from_bert(network.encoder, download_encoder())
        network.precision = pick_precision(self.device)
        Trainer(network, network.config, loss, folder).train(self._passes, self.schedule)
        network.eval().precision = torch.float32

    def _passes(self, rng: random.Random) -> Iterator[Example]:
        while True:
            yield from rng.sample(self.examples, len(self.examples))


def measure(method: Method, sighan: Sighan) -> dict[int, CharacterScores]:
    """By year, at the threshold that detects best on the development pairs."""
    engine = Engine(checkers=[method])
    development = list(check_pairs(engine, sighan.development))
    threshold = max(
        (step / 50 for step in range(1, 50)),
        key=lambda step: score_characters(development, step).detection.f1,
    )
    return {
        year: score_characters(check_pairs(engine, pairs), threshold)
        for year, pairs in sighan.tests.items()
    }
