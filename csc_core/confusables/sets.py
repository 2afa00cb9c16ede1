"""A team's confusion sets, as the models name them."""

from collections.abc import Iterable, Sequence

from csc_core.confusables.tokens import Members, fold
from csc_core.errors import CscError

MOST_MEMBERS = 20


def set_name(members: Iterable[str]) -> str:
    return "/".join(members)


def team_sets(configured: Iterable[Sequence[str]]) -> dict[Members, Members]:
    """Each set's folded members in a fixed order, with the team's own spelling of each."""
    sets = {}
    for written in configured:
        spellings = dict(sorted((fold(word), word.strip()) for word in written))
        if "" in spellings or not 2 <= len(spellings) <= MOST_MEMBERS:
            raise CscError(
                f"confusion_sets: {set_name(written)} needs 2 to {MOST_MEMBERS} words that differ "
                "in more than letter case"
            )
        sets[tuple(spellings)] = tuple(spellings.values())
    return sets
