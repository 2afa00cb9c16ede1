"""How a checker says that it did only part of its work."""

from collections.abc import Iterable

from csc_core.errors import CscError
from csc_core.finding import Finding


class PartialError(CscError):
    """Part of a checker could not run. `found` holds what the rest found in each passage."""

    def __init__(self, problems: Iterable[str], found: list[list[Finding]]) -> None:
        super().__init__("; ".join(problems))
        self.found = found
