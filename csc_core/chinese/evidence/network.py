"""What the network thinks of an edit: as it first read, and when it is asked again."""

import numpy as np
import torch

from csc_core.chinese.network.actions import FLOOR, Actions
from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.reader import Reader, window
from csc_core.chinese.propose.candidates import MARGIN, WIDTH, Candidates, Features
from csc_core.chinese.propose.network import FirstPass
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import MOST_NEW, Edits
from csc_core.chinese.text.symbols import alphabet


def _around(values: Floats, candidates: Candidates) -> Floats:
    """A value per position, in the windows of the candidates."""
    padded = np.pad(values, ((0, 0), (MARGIN, WIDTH)), constant_values=FLOOR)
    return padded[candidates.rows[:, None], candidates.columns[:, None] + np.arange(WIDTH)]


def first_view(first: FirstPass, _: Edits) -> Features:
    candidates, before, actions = first.candidates, first.before, first.actions
    generated, inserted = first.generated, first.inserted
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


@torch.inference_mode()
def hide(reader: Reader, edits: Edits) -> Features:
    """How well the old and the new wording fit, with the place hidden."""
    rows = []
    for (sentence, edit), scores in zip(edits, reader.unmask(edits), strict=True):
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
def reread(reader: Reader, edits: Edits) -> Features:
    """The doubts that are left once each edit is made."""
    windows = [window(sentence, edit) for sentence, edit in edits]
    texts, doubts = [text for text, _ in windows], np.zeros((3, len(edits)), np.float32)
    for batch in batches(texts, reader.batch_tokens):
        actions = Actions.of(
            reader.network.read(padded_ids([texts[i] for i in batch]).to(reader.device))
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
