"""Failures that a user can act on."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from traceback import extract_tb

from csc_core.catalogue import N_, _
from csc_core.finding import Finding

# The C library's usual words for a failure, which Python never has it translate.
_OS_CAUSES = frozenset(
    (
        N_("No such file or directory"),
        N_("Permission denied"),
        N_("Operation not permitted"),
        N_("Is a directory"),
        N_("Not a directory"),
        N_("File exists"),
        N_("File name too long"),
        N_("File too large"),
        N_("Too many levels of symbolic links"),
        N_("Read-only file system"),
        N_("No space left on device"),
        N_("Disk quota exceeded"),
        N_("Input/output error"),
        N_("Invalid argument"),
    )
)


class CscError(Exception):
    """A failure whose message names the cause, and is fit to show without a traceback."""


class ModelError(CscError):
    """A model cannot be found, downloaded or loaded."""


class CheckError(CscError):
    """Some checkers failed, for `causes`. `findings` holds what the others found."""

    def __init__(self, causes: Sequence[CscError], findings: Sequence[Finding]) -> None:
        super().__init__("; ".join(map(str, causes)))
        self.causes = tuple(causes)
        self.findings = list(findings)
        self.__cause__ = causes[0]


class PartialError(CscError):
    """Part of one checker could not run. `found` holds what the rest found in each passage."""

    def __init__(self, problems: Iterable[str], found: list[list[Finding]]) -> None:
        super().__init__("; ".join(problems))
        self.found = found


def os_cause(error: BaseException) -> str:
    """Why a file could not be used, without its name."""
    cause = getattr(error, "strerror", None) or str(error)
    return _(cause) if cause in _OS_CAUSES else cause


def describe_crash(error: BaseException) -> str:
    """Say what was raised and where, without its message, which may quote a document."""
    place = "".join(
        f" at {PurePath(frame.filename).name}:{frame.lineno}"
        for frame in extract_tb(error.__traceback__)[-1:]
    )
    missing = f" ({error})" if isinstance(error, ImportError) else ""
    return f"{type(error).__name__}{place}{missing}"
