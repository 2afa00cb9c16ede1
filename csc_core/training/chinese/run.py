"""Train a Chinese model: from nothing, or by adapting one to a team's text and pairs."""

import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from csc_core.chinese.decide.decision import DECISION_FILE
from csc_core.chinese.network.building import build_network
from csc_core.chinese.network.config import PRESETS, ModelConfig
from csc_core.chinese.network.device import pick_device
from csc_core.chinese.store.folders import COUNTS_FILE, model_folder, reading_model
from csc_core.chinese.store.hub import download_encoder
from csc_core.chinese.tables.error_model import error_model
from csc_core.chinese.tables.ngrams import CountTable, NGrams, shipped_counts
from csc_core.corpora.chinese import (
    Corpus,
    files_in,
    holds_pairs,
    read_pairs,
    read_paragraphs,
    sentences_of,
    split_held_out,
)
from csc_core.errors import CscError
from csc_core.training.chinese.counts import write_counts
from csc_core.training.chinese.examples import Example, example_of, synthetic_examples
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.pretrained import start_from_bert
from csc_core.training.chinese.trainer import CHECKPOINT_FILE, Schedule, Trainer, pointer_loss

# By encoder; the shipped models were trained with these.
SCHEDULES = {"lstm": Schedule(13_000_000, 2048, 3e-3), "bert": Schedule(2_300_000, 768, 7e-4)}
ADAPTING = 0.1  # of the learning rate and, at most, of the tokens
PASSES = 4  # over a team's text; more would learn it by heart
PAIR_SHARE = 0.3
OWN_TEXT_WEIGHT = 3  # a sighting in a team's text counts as this many in the shipped corpus
OWN_COUNTS_BYTES = 20_000_000


@dataclass(frozen=True)
class Run:
    """A run that is ready to start or to resume."""

    trainer: Trainer
    schedule: Schedule
    corpus: Corpus
    pairs: list[Example]
    ngrams: NGrams

    def examples(self, rng: random.Random) -> Iterator[Example]:
        for example in synthetic_examples(
            self.corpus, ErrorGenerator(self.ngrams, rng, error_model()), rng
        ):
            yield rng.choice(self.pairs) if self.pairs and rng.random() < PAIR_SHARE else example


def prepare(
    paths: Sequence[Path],
    out: Path,
    model: str,
    *,
    from_scratch: bool,
    tokens: int | None,
    device: str,
) -> Run:
    """Read the data and set up `out`. With `from_scratch`, `model` gives the sizes alone."""
    start = model_folder(model)
    config = PRESETS[model] if from_scratch and model in PRESETS else ModelConfig.load(start)
    if out.exists() and any(out.iterdir()) and not (out / CHECKPOINT_FILE).exists():
        raise CscError(f"{out} is not empty and holds no run to resume; choose a new folder")
    sources, pairs = {}, []
    for path in files_in(paths):
        if holds_pairs(path):
            own = read_pairs(path)
            pairs += [example_of(pair) for pair in own]
            sources[path] = [pair.correct for pair in own]
        else:
            paragraphs = read_paragraphs(path)
            sources[path] = split_held_out(paragraphs)[0] if from_scratch else paragraphs
    corpus = Corpus((texts, 1.0) for texts in sources.values())

    torch.manual_seed(0)
    bert = download_encoder() if config.encoder == "bert" else None
    with reading_model(start):
        network = build_network(
            config,
            pick_device(device),
            trained=None if from_scratch else start,
            bert=bert,
            learning=True,
        )
    if from_scratch and not bert:
        start_from_bert(network.encoder, download_encoder())
    out.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(network, config, partial(pointer_loss, network), out)
    usual, tables = SCHEDULES[config.encoder], [shipped_counts()]
    if from_scratch:
        schedule = Schedule(tokens or usual.tokens, usual.batch_tokens, usual.learning_rate)
    else:
        tokens = tokens or min(PASSES * corpus.size, int(ADAPTING * usual.tokens))
        schedule = Schedule(tokens, usual.batch_tokens, ADAPTING * usual.learning_rate)
        sentences = [
            s for paragraphs in sources.values() for p in paragraphs for s in sentences_of(p)
        ]
        write_counts(sentences, out / COUNTS_FILE, OWN_COUNTS_BYTES, OWN_TEXT_WEIGHT)
        tables.append(CountTable(out / COUNTS_FILE))
        if not start.samefile(out):
            shutil.copyfile(start / DECISION_FILE, out / DECISION_FILE)
    return Run(trainer, schedule, corpus, [pair for pair in pairs if pair.written], NGrams(tables))
