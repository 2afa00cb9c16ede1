"""What the pointer network proposes, and what it thinks of any edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from csc_core.chinese.decide.skim import Skim
from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.pointer import (
    DELETE,
    FIRST_POSITION,
    GENERATE,
    Places,
    PointerNetwork,
    Reading,
)
from csc_core.chinese.propose.candidates import (
    MARGIN,
    MOST_NEW,
    MOST_REMOVED,
    WIDTH,
    Candidates,
    Features,
)
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.tables.variants import swaps_variants
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import FIRST_HAN, MASK, PAD, Ids, alphabet

DOUBT = -3.5  # the log probability above which the network's own edits are looked into
LIKELY_GAP = -2.0  # and above which the encoder is asked what a gap lacks
CONTEXT = 16  # symbols on each side of an edit when the encoder is asked again
FLOOR = -16.0  # log probabilities are clipped here: further down they are noise
_MASK = chr(MASK)


def _numpy(tensor: Tensor) -> Floats:
    return tensor.clamp(min=FLOOR).cpu().numpy()


@dataclass(frozen=True, slots=True)
class Actions:
    """Log probabilities at each position, (batch, length); FLOOR where there is no Han."""

    change: Floats  # log odds of anything but a copy
    generate: Floats
    delete: Floats
    take_next: Floats
    take_previous: Floats
    insert_before: Floats

    @staticmethod
    def of(reading: Reading) -> "Actions":
        pointer, han = reading.pointer.log_softmax(-1), reading.ids >= FIRST_HAN
        positions = pointer[..., FIRST_POSITION:]
        same = reading.ids[:, :, None] == reading.ids[:, None]  # any equal symbol is a copy
        copy = positions.masked_fill(~same, -1e4).logsumexp(-1)
        other = torch.cat([pointer[..., :FIRST_POSITION], positions.masked_fill(same, -1e4)], -1)
        pad = torch.nn.functional.pad
        actions = (
            other.logsumexp(-1) - copy,
            pointer[..., GENERATE],
            pointer[..., DELETE],
            pad(positions.diagonal(1, 1, 2), (0, 1)),
            pad(positions.diagonal(-1, 1, 2), (1, 0)),
        )
        insert = torch.nn.functional.logsigmoid(reading.insert).roll(1, 1)
        beside_han = han | han.roll(1, 1)
        masked = [action.masked_fill(~han, FLOOR) for action in actions]
        return Actions(*map(_numpy, [*masked, insert.masked_fill(~beside_han, FLOOR)]))


def _around(values: Floats, candidates: Candidates) -> Floats:
    """A value per position, in the windows of the candidates."""
    padded = np.pad(values, ((0, 0), (MARGIN, WIDTH)), constant_values=FLOOR)
    return padded[candidates.rows[:, None], candidates.columns[:, None] + np.arange(WIDTH)]


class _Distributions:
    """Log probabilities over the alphabet at the `wanted` positions of a reading."""

    def __init__(
        self,
        logits_at: Callable[[Reading, Places], Tensor],
        reading: Reading,
        wanted: NDArray[np.bool_],
    ) -> None:
        self.rows, self.columns = np.nonzero(wanted)
        places = (torch.from_numpy(axis).to(reading.ids) for axis in (self.rows, self.columns))
        scores = logits_at(reading, (next(places), next(places))).log_softmax(-1)
        best = scores.topk(3)
        self.best_scores, self.best = _numpy(best.values), best.indices.cpu().numpy()
        self._scores = scores.cpu().numpy()
        self.index = np.zeros(wanted.shape, np.int64)
        self.index[self.rows, self.columns] = np.arange(len(self.rows))

    def score(self, rows: Ids, columns: Ids, symbols: Ids) -> Floats:
        return self._scores[self.index[rows, columns], symbols].clip(min=FLOOR)


class NetworkEvidence:
    def __init__(self, network: PointerNetwork, batch_tokens: int) -> None:
        self._network, self.batch_tokens = network, batch_tokens
        self._device = network.gate.weight.device

    @torch.inference_mode()
    def propose(
        self, sentences: Sequence[str], ids: Ids, others: Candidates, skim: Skim | None
    ) -> tuple[Candidates, Features]:
        """Read a batch. Return the network's edits together with `others`, and its view of each."""
        reading = self._network.read(
            torch.from_numpy(ids).to(self._device), skim.narrow if skim else None
        )
        actions = Actions.of(reading)
        allowed = skim.open_places() if skim else np.ones(ids.shape, bool)
        others = others[allowed[others.rows, others.columns]]
        replaced = (actions.generate > DOUBT) & allowed
        gaps = (actions.insert_before > DOUBT) & allowed
        for step in range(MOST_NEW):
            some = others[(others.removed == others.added) & (others.added > step)]
            replaced[some.rows, some.columns + step] = True
        gaps[others.rows[others.removed == 0], others.columns[others.removed == 0]] = True
        generated = _Distributions(self._network.generated_logits, reading, replaced)
        inserted = _Distributions(self._network.inserted_logits, reading, np.roll(gaps, -1, 1))
        candidates = Candidates.join(
            [
                others,
                *_replacements(actions, generated),
                *_rearrangements(actions, ids),
                _insertions(actions, inserted),
                self._fill_gaps(sentences, (actions.insert_before > LIKELY_GAP) & allowed),
            ]
        ).distinct()
        before, after = candidates.windows(ids)
        kept = _changes_only_han(candidates, before, after)
        kept &= ~swaps_variants(candidates, before, after)
        kept &= allowed[candidates.rows, candidates.columns]
        candidates = candidates[kept]
        return candidates, _features(candidates, before[kept], actions, generated, inserted)

    def _fill_gaps(self, sentences: Sequence[str], likely: NDArray[np.bool_]) -> Candidates:
        rows, columns = np.nonzero(likely)
        gaps = zip(rows.tolist(), (columns - 1).tolist(), strict=True)
        scores = self._unmask([_window(sentences[row], Edit(at, at, _MASK))[0] for row, at in gaps])
        best = np.array([score[0].argsort()[-2:] for score in scores], np.int64)
        return Candidates.of(rows.repeat(2), columns.repeat(2), 0, best.ravel())

    def _unmask(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, log probabilities of what its masks hide: (masks, symbols)."""
        distinct, found = list(dict.fromkeys(texts)), {}
        for batch in batches(distinct, self.batch_tokens):
            group = [distinct[i] for i in batch]
            scores = self._network.read_hidden(padded_ids(group).to(self._device)).cpu()
            for text, part in zip(
                group, scores.split([text.count(_MASK) for text in group]), strict=True
            ):
                found[text] = part.numpy()
        return [found[text] for text in texts]

    @torch.inference_mode()
    def hide(self, edits: Sequence[tuple[str, Edit]]) -> Features:
        """Ask again about edits to sentences, with the place hidden."""
        masks = [
            Edit(e.start, e.end, _MASK * min(len(e.new) or e.end - e.start, MOST_NEW))
            for _, e in edits
        ]
        hidden = self._unmask(
            [_window(s, mask)[0] for (s, _), mask in zip(edits, masks, strict=True)]
        )
        rows = []
        for (sentence, edit), scores in zip(edits, hidden, strict=True):
            old, new = (
                scores[np.arange(len(ids)), ids].clip(min=FLOOR).sum()
                for ids in map(
                    alphabet().encode, (sentence[edit.start : edit.end][:MOST_NEW], edit.new)
                )
            )
            rows.append((old, new, scores.max(1).sum(), -(np.exp(scores) * scores).sum()))
        old, new, best, entropy = np.array(rows, np.float32).reshape(-1, 4).T
        return {
            "hidden_old": old,
            "hidden_new": new,
            "hidden_gain": new - old,
            "hidden_best": best,
            "hidden_entropy": entropy,
        }

    @torch.inference_mode()
    def reread(self, edits: Sequence[tuple[str, Edit]]) -> Features:
        """The doubts that are left once each edit is made."""
        windows = [_window(sentence, edit) for sentence, edit in edits]
        texts, doubts = [text for text, _ in windows], np.zeros((3, len(edits)), np.float32)
        for batch in batches(texts, self.batch_tokens):
            actions = Actions.of(
                self._network.read(padded_ids([texts[i] for i in batch]).to(self._device))
            )
            for row, i in enumerate(batch):
                start = windows[i][1] + 1
                end = start + len(edits[i][1].new)
                doubts[:, i] = (
                    actions.change[row, start:end].max(initial=FLOOR),
                    actions.change[row, max(start - 2, 0) : end + 2].max(),
                    actions.insert_before[row, start - 1 : end + 2].max(),
                )
        return dict(zip(("mended_change", "mended_nearby", "mended_gap"), doubts, strict=True))


def _window(sentence: str, edit: Edit) -> tuple[str, int]:
    """The sentence round an edit, with the edit made, and where in that the edit starts."""
    left = sentence[max(edit.start - CONTEXT, 0) : edit.start]
    return left + edit.new + sentence[edit.end : edit.end + CONTEXT], len(left)


def _replacements(actions: Actions, generated: _Distributions) -> list[Candidates]:
    rows, columns = generated.rows, generated.columns
    scores = actions.generate[rows, columns][:, None] + generated.best_scores
    at, rank = np.nonzero(scores > DOUBT)
    parts = [Candidates.of(rows[at], columns[at], 1, generated.best[at, rank])]
    # Neighbouring places follow each other in `generated`.
    adjacent = (rows[1:] == rows[:-1]) & (columns[1:] == columns[:-1] + 1)
    both = scores[:-1, :, None] + scores[1:, None]
    at, first, second = np.nonzero(adjacent[:, None, None] & (both > DOUBT))
    new = generated.best[at, first], generated.best[at + 1, second]
    return [*parts, Candidates.of(rows[at], columns[at], 2, *new)]


def _rearrangements(actions: Actions, ids: Ids) -> list[Candidates]:
    rows, columns = np.nonzero(actions.take_next[:, :-1] + actions.take_previous[:, 1:] > 2 * DOUBT)
    parts = [Candidates.of(rows, columns, 2, ids[rows, columns + 1], ids[rows, columns])]
    rows, columns = np.nonzero(actions.delete > DOUBT)
    parts.append(Candidates.of(rows, columns, 1))
    rows, columns = np.nonzero(actions.delete[:, :-1] + actions.delete[:, 1:] > DOUBT)
    return [*parts, Candidates.of(rows, columns, 2)]


def _insertions(actions: Actions, inserted: _Distributions) -> Candidates:
    rows, columns = inserted.rows, inserted.columns + 1
    at, rank = np.nonzero(
        actions.insert_before[rows, columns][:, None] + inserted.best_scores > DOUBT
    )
    return Candidates.of(rows[at], columns[at], 0, inserted.best[at, rank])


def _changes_only_han(candidates: Candidates, before: Ids, after: Ids) -> NDArray[np.bool_]:
    """Which candidates to keep. Of the deletions that give one result, that is the last."""
    inside = np.arange(MOST_REMOVED) < candidates.removed[:, None]
    old_is_han = ((before[:, MARGIN : MARGIN + MOST_REMOVED] >= FIRST_HAN) | ~inside).all(1)
    new_is_han = ((candidates.new >= FIRST_HAN) | (candidates.new == PAD)).all(1)
    beside_han = before[:, MARGIN - 1 : MARGIN + 1].max(1) >= FIRST_HAN
    return old_is_han & new_is_han & beside_han & (before[:, MARGIN] != after[:, MARGIN])


def _features(
    candidates: Candidates,
    before: Ids,
    actions: Actions,
    generated: _Distributions,
    inserted: _Distributions,
) -> Features:
    rows, columns, removed, added = (
        candidates.rows,
        candidates.columns,
        candidates.removed,
        candidates.added,
    )
    steps = np.arange(WIDTH) - MARGIN
    inside = (steps >= 0) & (steps < removed[:, None])
    swaps = candidates.swaps(before)
    replaces, inserts = (removed == added) & ~swaps, removed == 0

    action = (_around(actions.generate, candidates) * inside).sum(1)
    deletion = (_around(actions.delete, candidates) * inside).sum(1) / removed.clip(min=1)
    swap = (
        _around(actions.take_next, candidates)[:, MARGIN]
        + _around(actions.take_previous, candidates)[:, MARGIN + 1]
    )
    gap = _around(actions.insert_before, candidates)
    action = np.select([inserts, added == 0, swaps], [gap[:, MARGIN], deletion, swap / 2], action)
    choice = np.zeros(len(candidates), np.float32)
    for step in range(MOST_NEW):
        at = replaces & (added > step)
        choice[at] += generated.score(rows[at], columns[at] + step, candidates.new[at, step])
    choice[inserts] = inserted.score(
        rows[inserts], columns[inserts] - 1, candidates.new[inserts, 0]
    )

    change = _around(actions.change, candidates)
    beside = (steps == -1) | (steps == removed[:, None])
    return {
        "network_edit": (action + choice).clip(min=FLOOR),
        "network_probability": np.exp(action + choice),
        "network_action": action.clip(min=FLOOR),
        "network_choice": choice.clip(min=FLOOR),
        "network_choice_probability": np.exp(choice),
        "network_lead": candidates.lead(action + choice).clip(min=FLOOR),
        "change_most": np.where(inside, change, FLOOR).max(1),
        "change_least": np.where(inserts, FLOOR, np.where(inside, change, np.inf).min(1)),
        "change_beside": np.where(beside, change, FLOOR).max(1),
        "change_further": np.where(beside | inside, FLOOR, change).max(1),
        "gap_nearby": gap[:, MARGIN - 1 : MARGIN + 3].max(1),
        "delete_nearby": _around(actions.delete, candidates)[:, MARGIN - 1 : MARGIN + 2].max(1),
    }
