"""The proposers that need no network. The network adds its own edits as it reads."""

from collections.abc import Callable

from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import Candidates
from csc_core.chinese.propose.counts import likelier_wordings
from csc_core.chinese.propose.idioms import completed_idioms

Proposer = Callable[[Batch], Candidates]


def hinted(batch: Batch) -> Candidates:
    """What the rest of the document suggests."""
    return Candidates.of_edits(
        (row, edit) for row, s in enumerate(batch.sentences) for edit in batch.hints.get(s, ())
    )


PROPOSERS: tuple[Proposer, ...] = (hinted, likelier_wordings, completed_idioms)
