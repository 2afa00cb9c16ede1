"""A team's confusion sets, as the models name them."""

from collections.abc import Iterable, Sequence

from csc_core.catalogue import _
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
                _(
                    "confusion_sets: {members} needs 2 to {most_members} words that differ in "
                    "more than letter case",
                    members=set_name(written),
                    most_members=MOST_MEMBERS,
                )
            )
        sets[tuple(spellings)] = tuple(spellings.values())
    return sets
