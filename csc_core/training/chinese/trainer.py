"""The training loop of every network. It saves every few minutes, and resumes from its folder."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from csc_core.catalogue import _
from csc_core.chinese.network.building import save_network
from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.pointer import FIRST_POSITION, GENERATE, IMPOSSIBLE, PointerNetwork
from csc_core.chinese.store.folders import reading_model
from csc_core.chinese.text.symbols import MASK, PAD
from csc_core.errors import CscError
from csc_core.text.atomic_write import write_file
from csc_core.training.chinese.examples import IGNORED, Batch, Example, shuffled_batches

CHECKPOINT_FILE = "checkpoint.safetensors"
SAVE_SECONDS = 120
_EXIT_PRIOR = -3.0  # the log odds of an error, so that a new exit does not upset the layers below

Loss = Callable[[Batch], Tensor]  # summed over the batch
Examples = Callable[[random.Random], Iterator[Example]]  # without end


@dataclass(frozen=True, slots=True)
class Schedule:
    tokens: int  # in all; raise it and run again to train longer
    batch_tokens: int
    learning_rate: float
    hides: bool = True  # whether some right characters are hidden, to be guessed

    def rate_at(self, seen: int) -> float:
        """Warm up, hold, and fall to nothing over the last half."""
        warm_up = (seen / self.batch_tokens + 1) / min(60, 1 + self.tokens / self.batch_tokens / 10)
        return self.learning_rate * min(warm_up, 1, 2 * (1 - seen / self.tokens))


def pointer_loss(network: PointerNetwork, batch: Batch) -> Tensor:
    ids, output, pointer, inserted = batch
    fed = torch.where(ids == MASK, ids, output)
    gaps = inserted != PAD
    wrong = (pointer != FIRST_POSITION + torch.arange(ids.shape[1]).to(ids)) & (pointer != IGNORED)
    wrong |= gaps | gaps.roll(1, 1)
    doubts = []

    def doubt(depth: int, states: Tensor, real: Tensor) -> Tensor:
        if str(depth) in network.exits:
            logits = network.exits[str(depth)](states.float())[:, 0].float() + _EXIT_PRIOR
            doubts.append(
                functional.binary_cross_entropy_with_logits(
                    logits, wrong[real].float(), (pointer != IGNORED)[real], reduction="sum"
                )
            )
        return real

    reading = network.point(ids, network.encode(ids, doubt), fed)

    def vocabulary_loss(logits_at: Callable[..., Tensor], where: Tensor, right: Tensor) -> Tensor:
        logits, right = logits_at(reading, where.nonzero(as_tuple=True)), right[where]
        barred = logits.gather(1, right[:, None])[:, 0] <= IMPOSSIBLE  # outside the confusion set
        return functional.cross_entropy(logits, right.masked_fill(barred, IGNORED), reduction="sum")

    return (
        functional.cross_entropy(reading.pointer.flatten(0, 1), pointer.flatten(), reduction="sum")
        + functional.binary_cross_entropy_with_logits(
            reading.insert, (inserted != PAD).float(), (ids != PAD).float(), reduction="sum"
        )
        + 0.6 * vocabulary_loss(network.generated_logits, pointer == GENERATE, output)
        + 0.3 * vocabulary_loss(network.inserted_logits, inserted != PAD, inserted)
        + 0.2 * sum(doubts)
        + 0.25 * vocabulary_loss(network.hidden_logits, ids == MASK, output)
    )


class Trainer:
    def __init__(self, network: nn.Module, config: ModelConfig, loss: Loss, folder: Path) -> None:
        self._network, self._config, self._loss, self._folder = network, config, loss, folder
        self._parameters = dict(network.named_parameters())
        self._optimizer = torch.optim.AdamW(
            self._parameters.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )
        self.seen = 0
        if (folder / CHECKPOINT_FILE).exists():
            with reading_model(folder):
                self._resume()
        else:
            self._save()  # from now on the folder is a run that can be resumed

    def _resume(self) -> None:
        path = self._folder / CHECKPOINT_FILE
        saved = load_file(path)
        if any(
            name not in saved or saved[name].shape != p.shape
            for name, p in self._parameters.items()
        ):
            raise CscError(
                _("{file} is from a different network; choose another folder", file=path)
            )
        self.seen = int(saved["seen"])
        for name, parameter in self._parameters.items():
            parameter.data.copy_(saved[name])
            for moment in ("step", "exp_avg", "exp_avg_sq"):
                if f"{name}/{moment}" in saved:
                    self._optimizer.state[parameter][moment] = saved[f"{name}/{moment}"].to(
                        parameter.device
                    )

    def _save(self) -> None:
        tensors = {"seen": torch.tensor(self.seen)}
        for name, parameter in self._parameters.items():
            tensors[name] = parameter.data
            tensors |= {
                f"{name}/{key}": value for key, value in self._optimizer.state[parameter].items()
            }
        write_file(self._folder / CHECKPOINT_FILE, save(tensors))
        save_network(self._network, self._config, self._folder)

    def train(self, examples: Examples, schedule: Schedule) -> None:
        """Train to the schedule's end, with a progress bar."""
        total, seen = schedule.tokens, min(self.seen, schedule.tokens)
        with tqdm(total=total, initial=seen, unit="token", unit_scale=True, mininterval=1) as bar:
            for loss in self.steps(examples, schedule):
                bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
                bar.update(min(self.seen, total) - bar.n)

    def steps(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        """The same, giving the recent loss per token after each step."""
        rng = random.Random(self.seen)  # a resumed run draws new sentences
        device = next(self._network.parameters()).device
        recent, saved_at = 0.0, time.monotonic()
        batches = shuffled_batches(examples(rng), schedule.batch_tokens, rng, schedule.hides)
        for step, batch in enumerate(batches, 1):
            if self.seen >= schedule.tokens:
                break
            self._optimizer.param_groups[0]["lr"] = schedule.rate_at(self.seen)
            loss = self._loss(Batch(*(tensor.to(device) for tensor in batch)))
            self._optimizer.zero_grad()
            torch.autograd.backward(loss / schedule.batch_tokens)
            torch.nn.utils.clip_grad_norm_(self._parameters.values(), 1.0)
            self._optimizer.step()
            tokens = int((batch.ids != PAD).sum())
            self.seen += tokens
            recent += (loss.item() / tokens - recent) / min(step, 200)
            if time.monotonic() - saved_at > SAVE_SECONDS:
                self._save()
                saved_at = time.monotonic()
            yield recent
        self._save()
