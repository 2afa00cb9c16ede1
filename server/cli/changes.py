"""The lines that changed since a git revision."""

import hashlib
import os
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

from csc_core.errors import CscError
from csc_core.text.lines import LINE_END
from csc_core.text_file import decode
from csc_lsp.cli.inputs import Document


class Changes:
    """Git only hands over old files. `git diff` would run the repository's filters and drivers,
    and would take UTF-16 for binary, a lone CR for no line end, and a new file for nothing."""

    def __init__(self, revision: str, encoding: str | None) -> None:
        self._revision, self._encoding = revision, encoding
        self._repositories: dict[Path, dict[str, str]] = {}

    def changed_lines(self, document: Document) -> set[int]:
        """The numbers, from 1, of the lines that are new or differ."""
        path = document.path.resolve()
        top = next((folder for folder in path.parents if (folder / ".git").exists()), None)
        if top is None:
            raise CscError(f"{document.name}: --since needs a git repository, and this is in none")
        if top not in self._repositories:
            self._repositories[top] = _old_blobs(top, self._base_commit(top))
        name = path.relative_to(top).as_posix()
        blob = self._repositories[top].get(name)
        if blob == _blob_id(document.file.data):  # spares most files a process
            return set()
        data = _git(top, "cat-file", "blob", blob).stdout if blob else b""
        try:
            old = decode(data, name, self._encoding).text
        except CscError:
            old = ""
        return _new_lines(LINE_END.split(old), LINE_END.split(document.file.text))

    def _base_commit(self, top: Path) -> str:
        """Where HEAD branched from the revision, so that others' later changes do not count."""
        found = _git(
            top, "rev-parse", "--verify", "--end-of-options", f"{self._revision}^{{commit}}"
        )
        if found.returncode:
            cause = found.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise CscError(
                f"--since: cannot find {self._revision!r} in {top} (git: {cause}); "
                "a shallow clone must fetch it first"
            )
        commit = found.stdout.decode().strip()
        return _git(top, "merge-base", commit, "HEAD").stdout.decode().strip() or commit


def _git(top: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or Windows runs a repository's git.exe
    try:
        return subprocess.run(
            ["git", "-C", str(top), "-c", "core.fsmonitor=false", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={**os.environ, "GIT_NO_LAZY_FETCH": "1"},
        )
    except OSError as error:
        raise CscError(f"--since needs git, which cannot be run: {error.strerror}") from error


def _old_blobs(top: Path, commit: str) -> dict[str, str]:
    """The id of each file's content at `commit`, by the name that the file has now."""
    listing = os.fsdecode(_git(top, "ls-tree", "-r", "-z", commit).stdout).split("\0")[:-1]
    entries = (line.partition("\t") for line in listing)
    blobs = {name: details.split()[2] for details, _, name in entries}
    renames = _git(top, "diff-index", "--cached", "-M", "--diff-filter=R", "-z", commit)
    fields = os.fsdecode(renames.stdout).split("\0")
    return blobs | {new: blobs[old] for old, new in zip(fields[1::3], fields[2::3], strict=True)}


def _blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _new_lines(old: list[str], new: list[str]) -> set[int]:
    return {
        line + 1
        for tag, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
        for line in range(start, end)
    }
