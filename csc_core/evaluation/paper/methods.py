"""The paper's methods as checkers: its two baselines, and the pointer network on its own."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.device import mixed_precision
from csc_core.chinese.network.lstm import LstmEncoder
from csc_core.chinese.network.pointer import GENERATE, IMPOSSIBLE, PointerNetwork
from csc_core.chinese.propose.candidates import Candidates
from csc_core.chinese.propose.counts import ngram_gains
from csc_core.chinese.tables.ngrams import NGrams
from csc_core.chinese.text.edit import Scored, choose
from csc_core.chinese.text.sentences import chinese_sentences
from csc_core.chinese.text.symbols import FIRST_HAN, alphabet, fold
from csc_core.evaluation.paper.data import PaperConfusions
from csc_core.finding import Finding, Progress, Rule
from csc_core.training.chinese.examples import IGNORED, Batch

LEAST_CONFIDENCE = 0.02
_BATCH_TOKENS = 2000

Suspect = tuple[int, int, float, str]  # row, column, confidence, and the character meant or ""


class Method:
    """A checker that replaces single characters, or only flags them."""

    def suspects(self, ids: Tensor) -> Iterator[Suspect]:
        raise NotImplementedError

    @torch.inference_mode()
    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in texts]
        sentences, offsets = chinese_sentences(texts), [fold(text)[1] for text in texts]
        for batch in batches([sentence.simplified for sentence in sentences], _BATCH_TOKENS):
            ids = padded_ids([sentences[i].simplified for i in batch])
            for row, column, confidence, meant in self.suspects(ids):
                sentence = sentences[batch[row]]
                at = offsets[sentence.passage][sentence.start + column - 1]
                finding = Finding(at, at + 1, Rule.WORD, confidence, tuple(meant))
                findings[sentence.passage].append(finding)
        return findings


class LanguageModel(Method):
    """LMC: try each member of each confusion set, and keep those that the n-grams prefer."""

    def __init__(self, ngrams: NGrams, confusions: PaperConfusions) -> None:
        self._ngrams, self._confusions = ngrams, confusions

    def suspects(self, ids: Tensor) -> Iterator[Suspect]:
        symbols = ids.numpy()
        rows, columns, members = np.nonzero(self._confusions.rows(symbols))
        candidates = Candidates.of(rows, columns, 1, members)
        gains = ngram_gains(candidates, symbols, self._ngrams)
        better, confidences = candidates[gains > 0], 1 - np.exp(-gains[gains > 0] / 10)
        scored: list[list[Scored]] = [[] for _ in symbols]
        for row, confidence, edit in zip(better.rows, confidences, better.edits(), strict=True):
            scored[row].append(Scored(float(confidence), edit))
        for row, rivals in enumerate(scored):
            for confidence, edit in choose(rivals, LEAST_CONFIDENCE):
                yield row, edit.start + 1, confidence, edit.new


class Tagger(nn.Module, Method):
    """SL: the pointer network's BiLSTM, tagging each character right or wrong."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config, self.precision = config, torch.float32
        self.encoder = LstmEncoder(config)
        self.tag = nn.Sequential(
            nn.Dropout(config.dropout),
            nn.Linear(self.encoder.state_width, config.gate),
            nn.GELU(),
            nn.Linear(config.gate, 1),
        )

    def forward(self, ids: Tensor) -> Tensor:
        """The logit of each position's being wrong."""
        with mixed_precision(ids.device, self.precision):
            states = self.encoder(ids)
        return self.tag(states.float())[..., 0] - 3.5  # about 3% are

    def loss(self, batch: Batch) -> Tensor:
        wrong, counted = (batch.ids != batch.output).float(), (batch.pointer != IGNORED).float()
        return functional.binary_cross_entropy_with_logits(
            self(batch.ids), wrong, counted, reduction="sum"
        )

    def suspects(self, ids: Tensor) -> Iterator[Suspect]:
        wrong = self(ids.to(self.encoder.sounds.device)).sigmoid().cpu() * (ids >= FIRST_HAN)
        for row, column in (wrong >= LEAST_CONFIDENCE).nonzero().tolist():
            yield row, column, float(wrong[row, column]), ""


class Pointer(Method):
    """The network without the product's n-grams and decision: generate where the sentinel says."""

    def __init__(self, network: PointerNetwork) -> None:
        self._network = network

    def suspects(self, ids: Tensor) -> Iterator[Suspect]:
        reading = self._network.read(ids.to(self._network.gate.weight.device))
        wrong = reading.pointer.softmax(-1)[..., GENERATE] * (reading.ids >= FIRST_HAN)
        rows, columns = (wrong >= LEAST_CONFIDENCE).nonzero(as_tuple=True)
        best, meant = self._network.generated_logits(reading, (rows, columns)).max(-1)
        possible = best > IMPOSSIBLE  # an empty confusion set means copy
        rows, columns = rows[possible], columns[possible]
        yield from zip(
            rows.tolist(),
            columns.tolist(),
            wrong[rows, columns].tolist(),
            alphabet().decode(meant[possible].tolist()),
            strict=True,
        )
