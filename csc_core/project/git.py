"""Asking git about a repository that may be a stranger's, whose settings can name programs."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError, os_cause

_TIMEOUT_SECONDS = 300
# A hook gets these for its own repository, which need not be the one that is asked about.
_LOCAL = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_GUARDS = {
    "GIT_NO_LAZY_FETCH": "1",  # a fetch runs the repository's own ssh command and helpers
    "GIT_ALLOW_PROTOCOL": "",  # the same, for a git too old to know the above
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
}


class GitError(CscError):
    """Git could not be run, or refused."""


def repository_of(path: Path) -> Path | None:
    """The top of the innermost repository that an absolute path is, or lies in."""
    return next((each for each in (path, *path.parents) if os.path.lexists(each / ".git")), None)


def git(top: Path, *arguments: str, env: Mapping[str, str] | None = None) -> bytes:
    """The output of a git command. Give it none that runs filters or hooks, as `status` does."""
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or Windows runs a repository's git.exe
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCAL}
    try:
        done = subprocess.run(
            ["git", "-C", str(top), "-c", "core.fsmonitor=false", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={**inherited, **_GUARDS, **(env or {})},
            timeout=_TIMEOUT_SECONDS,
        )
    except OSError as error:
        raise GitError(_("git cannot be run: {cause}", cause=os_cause(error))) from error
    except subprocess.TimeoutExpired as error:
        raise GitError(
            _("git gave no answer in {timeout_seconds} seconds", timeout_seconds=_TIMEOUT_SECONDS)
        ) from error
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError("git: " + (cause or _("failed")))
    return done.stdout


def fields(output: bytes) -> list[str]:
    """The fields of what git prints under `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
