"""From data to a model folder: train the network, fit its decision, and record what to."""

import random
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch

from csc_core.catalogue import _
from csc_core.chinese.decide.decision import Decision
from csc_core.chinese.network.building import NETWORK_FILE, build_network
from csc_core.chinese.network.config import FORMAT, ModelConfig
from csc_core.chinese.network.device import pick_device
from csc_core.chinese.store import checksums
from csc_core.chinese.store.folders import (
    COUNTS_FILE,
    load_errors,
    load_ngrams,
    load_reader,
    model_folder,
    reading_model,
)
from csc_core.chinese.store.hub import download_encoder
from csc_core.chinese.tables.error_model import ERRORS_FILE
from csc_core.corpora.chinese import Corpus, sentences_of
from csc_core.errors import CscError
from csc_core.training.chinese.counts import write_counts
from csc_core.training.chinese.decision import fit_decision, held_out_documents
from csc_core.training.chinese.examples import Example, example_of, synthetic_examples
from csc_core.training.chinese.gathering import Gatherer
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.pretrained import start_from_bert
from csc_core.training.chinese.real_errors import learn_error_model
from csc_core.training.chinese.recalibrate import recalibrated
from csc_core.training.chinese.recipe import Recipe
from csc_core.training.chinese.stash import Stash
from csc_core.training.chinese.trainer import CHECKPOINT_FILE, Schedule, Trainer, pointer_loss

ADAPTING_RATE = 0.12  # of the usual learning rate
ADAPTING_TOKENS = 0.025  # of a run from nothing, at most
PASSES = 4  # over a team's text; more would learn it by heart
PAIR_SHARE = 0.13  # real pairs to each sentence with generated errors
OWN_TEXT_WEIGHT = 3  # a sighting in a team's text counts as this many in the shipped corpus
OWN_COUNTS_BYTES = 20_000_000
MOST_RECALIBRATING = 8  # documents
STASH_FOLDER = "refit"


@dataclass(frozen=True)
class Run:
    """A run that is ready to start or to resume."""

    trainer: Trainer
    schedule: Schedule
    recipe: Recipe
    corpus: Corpus
    start: Path  # the folder of the model that it starts from
    out: Path
    adapts: bool
    device: str

    def examples(self, rng: random.Random) -> Iterator[Example]:
        pairs = self.recipe.learnt_pairs
        errors = None if self.adapts else learn_error_model(pairs)
        generator = ErrorGenerator(
            load_ngrams(self.out), rng, errors or load_errors(self.start), pairs
        )
        real = [e for e in map(example_of, pairs) if e.written and (e.mends or self.adapts)]
        for example in synthetic_examples(self.corpus, generator, rng):
            yield example
            if real and rng.random() < PAIR_SHARE:
                yield rng.choice(real)

    def complete(self) -> None:
        """Each step goes on from where an earlier call was cut off."""
        self.trainer.train(self.examples, self.schedule)
        self.refit()

    def refit(self) -> None:
        errors = None if self.adapts else learn_error_model(self.recipe.all_pairs)
        errors = errors or load_errors(self.start)
        gatherer = self._gatherer(self.out)
        if self.adapts:
            documents = held_out_documents(self.recipe, gatherer, errors)
            sample = random.Random(0).sample(documents, min(len(documents), MOST_RECALIBRATING))
            parent = self._gatherer(self.start)
            decision = recalibrated(Decision.load(self.start), parent, gatherer, sample)
            _count(self.recipe, self.out, held_out=True)
        else:
            decision = fit_decision(self.recipe, gatherer, errors)
        errors.save(self.out / ERRORS_FILE)
        decision.save(self.out)
        checksums.record(self.out)
        if gatherer.stash.folder.exists():
            shutil.rmtree(gatherer.stash.folder)

    def _gatherer(self, folder: Path) -> Gatherer:
        files = (folder / name for name in (NETWORK_FILE, COUNTS_FILE))
        fingerprint = [checksums.checksum(file) for file in files if file.exists()]
        stash = Stash(self.out / STASH_FOLDER, fingerprint)
        return Gatherer(load_reader(folder, self.device), load_ngrams(folder), stash)


def _count(recipe: Recipe, out: Path, *, held_out: bool) -> None:
    """Held-out text stands for unseen text until the decision is fitted, and then counts too."""
    paragraphs = [p for text in recipe.texts for p in text.learnt + text.held_out * held_out]
    paragraphs += [pair.correct for pair in (recipe.all_pairs if held_out else recipe.learnt_pairs)]
    sentences = [sentence for paragraph in paragraphs for sentence in sentences_of(paragraph)]
    write_counts(sentences, out / COUNTS_FILE, OWN_COUNTS_BYTES, OWN_TEXT_WEIGHT)


def prepare(
    recipe: Recipe,
    out: Path,
    model: str,
    *,
    adapts: bool,
    from_scratch: bool = False,
    tokens: int | None,
    device: str,
) -> Run:
    """Set up `out`. With `from_scratch`, `model` gives the sizes alone."""
    start = model_folder(model)
    config = replace(ModelConfig.load(start), format=FORMAT)
    if out.exists() and any(out.iterdir()) and not (out / CHECKPOINT_FILE).exists():
        raise CscError(
            _("{folder} is not empty and holds no run to resume; choose a new folder", folder=out)
        )
    if adapts and out.exists() and out.samefile(start):
        raise CscError(_("{folder} is the model to start from; choose a new folder", folder=out))
    texts = [(text.learnt, text.weight) for text in recipe.texts]
    corpus = Corpus(texts + [([pair.correct for pair in own.learnt], 1.0) for own in recipe.pairs])

    torch.manual_seed(0)
    pretrained = download_encoder() if config.pretrained else None
    with reading_model(start):
        if not from_scratch and ModelConfig.load(start).format > 1:
            checksums.verify(start)
        network = build_network(
            config,
            pick_device(device),
            trained=None if from_scratch else start,
            pretrained=pretrained,
            learning=True,
        )
    if from_scratch and not pretrained:
        start_from_bert(network.encoder, download_encoder())
    out.mkdir(parents=True, exist_ok=True)
    (out / checksums.CHECKSUMS_FILE).unlink(missing_ok=True)  # it is unfinished again
    trainer = Trainer(network, config, partial(pointer_loss, network), out)
    batch_tokens, rate, usual = network.encoder.learning
    if adapts:
        rate, usual = ADAPTING_RATE * rate, min(PASSES * corpus.size, int(ADAPTING_TOKENS * usual))
        _count(recipe, out, held_out=False)
    schedule = Schedule(usual if tokens is None else tokens, batch_tokens, rate)
    return Run(trainer, schedule, recipe, corpus, start, out, adapts, device)
