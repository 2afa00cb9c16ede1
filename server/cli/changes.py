"""The lines that changed since a git revision."""

import hashlib
import os
from argparse import Namespace
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from csc_core.catalogue import _
from csc_core.containers import open_container
from csc_core.errors import CscError
from csc_core.project.git import GitError, fields, git, repository_of
from csc_core.text.lines import LINE_END
from csc_lsp.cli.inputs import Document
from csc_lsp.cli.terminal import notify

_SUBMODULE_MODE = b"160000"


class Changes:
    """Git only hands over old files. `git diff` would run the repository's filters and drivers,
    and would take UTF-16 for binary, a lone CR for no line end, and a new file for nothing."""

    def __init__(self, revision: str, encoding: str | None, *, is_hook: bool = False) -> None:
        self._revision, self._encoding, self._is_hook = revision, encoding, is_hook
        self._snapshots: dict[Path, _Snapshot] = {}

    @staticmethod
    def asked_for(args: Namespace) -> "Changes | None":
        if (since := getattr(args, "since", None)) is not None:
            return Changes(since, args.encoding)
        if getattr(args, "pre_commit", False):  # it names a revision for a push, or --from-ref
            revision = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"
            return Changes(revision, args.encoding, is_hook=True)
        return None

    def changed_lines(self, document: Document) -> set[int] | None:
        """The numbers, from 1, of the lines that are new or differ.

        None stands for all: a hook is given an untouched file only by `--all-files` and the like.
        """
        path = document.path.resolve()
        top = repository_of(path.parent)
        if top is None:
            raise CscError(
                _("{file}: --since needs a git repository, and this is in none", file=document.name)
            )
        snapshot = self._snapshot(top)
        name = path.relative_to(top).as_posix()
        blob = snapshot.ids.get(name)
        lines = self._lines_beyond(blob, document, snapshot)
        return None if self._is_hook and not lines and name not in snapshot.staged else lines

    def _lines_beyond(
        self, blob: str | None, document: Document, snapshot: "_Snapshot"
    ) -> set[int]:
        file = document.file
        if blob == _blob_id(file.data):  # spares most files a process
            return set()
        old = ""
        if blob:
            data = snapshot.read("cat-file", "blob", blob)
            with suppress(CscError):
                old = open_container(document.path, data, self._encoding).source
        return _new_lines(LINE_END.split(old), LINE_END.split(file.source))

    def _snapshot(self, top: Path) -> "_Snapshot":
        if top not in self._snapshots:
            self._snapshots[top] = _Snapshot(top, self._base_commit(top))
        return self._snapshots[top]

    def _base_commit(self, top: Path) -> str | None:
        """Where HEAD branched from the revision, so that others' later changes do not count.

        For a submodule it is the commit that the outer repository then held; None if it is new.
        """
        outer = None if Path.cwd().is_relative_to(top) else repository_of(top.parent)
        if outer:
            name = top.relative_to(outer).as_posix()
            entry = b""
            with suppress(GitError):
                entry = git(outer, "ls-files", "--stage", "--", name)
            if entry.startswith(_SUBMODULE_MODE):
                return self._snapshot(outer).ids.get(name)
        try:
            found = git(
                top, "rev-parse", "--verify", "--end-of-options", f"{self._revision}^{{commit}}"
            )
        except GitError as error:
            if self._revision == "HEAD" and _has_no_commit(top):
                return None
            raise CscError(
                _(
                    "--since: cannot find {revision!r} in {top} ({error}); a shallow clone must "
                    "fetch it first",
                    revision=self._revision,
                    top=top,
                    error=error,
                )
            ) from error
        with suppress(GitError):
            found = git(top, "merge-base", found.decode().strip(), "HEAD")
        return found.decode().strip()


class _Snapshot:
    """A repository at one commit, of which a partial clone may hold only some."""

    def __init__(self, top: Path, commit: str | None) -> None:
        self._top, self._commit = top, commit or ""
        self._fetched: TemporaryDirectory[str] | None = None

    @cached_property
    def ids(self) -> dict[str, str]:
        """The id of each file's content and each submodule's commit, by the name it has now."""
        if not self._commit:
            return {}
        listing = fields(self.read("ls-tree", "-r", "-z", self._commit))
        entries = (line.partition("\t") for line in listing)
        ids = {name: details.split()[2] for details, _tab, name in entries}
        renames = fields(
            self.read("diff-index", "--cached", "-M", "--diff-filter=R", "-z", self._commit)
        )
        return ids | {new: ids[old] for old, new in zip(renames[1::3], renames[2::3], strict=True)}

    @cached_property
    def staged(self) -> set[str]:
        """The names at which the index differs, be it only by a rename or a file's mode."""
        if not self._commit:
            return set()
        return set(fields(self.read("diff-index", "--cached", "--name-only", "-z", self._commit)))

    def read(self, *arguments: str) -> bytes:
        try:
            if self._fetched is None:
                with suppress(GitError):
                    return git(self._top, *arguments)
                self._fetched = TemporaryDirectory(ignore_cleanup_errors=True)
                self._fetch(Path(self._fetched.name))
            objects = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": f"{self._fetched.name}/objects"}
            return git(self._top, *arguments, env=objects)
        except GitError as error:
            raise CscError(
                _(
                    "--since: {top} lacks the files of {commit} ({error}); fetch them, or clone "
                    "without --filter",
                    top=self._top,
                    commit=self._commit[:12],
                    error=error,
                )
            ) from error

    def _fetch(self, folder: Path) -> None:
        """Fetch into a repository of our own, so that no program named in this one's settings
        runs. Only the remote's address and the header that signs CI in are taken from them."""
        listed = fields(git(self._top, "config", "--local", "--includes", "-z", "--list"))
        config = dict(entry.partition("\n")[::2] for entry in listed)
        promisors = (key for key in config if key.endswith(".promisor"))
        url = config.get(next(promisors, "remote.origin.promisor").replace(".promisor", ".url"))
        if url is None:
            raise GitError(_("it has no remote"))
        headers = [item for item in config.items() if item[0].endswith(".extraheader")]
        env = {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
        for n, (key, value) in enumerate(headers, int(os.environ.get("GIT_CONFIG_COUNT") or 0)):
            env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value}
            env["GIT_CONFIG_COUNT"] = str(n + 1)
        notify(
            _(
                "fetching the files of {commit}, which {top} lacks",
                commit=self._commit[:12],
                top=self._top,
            )
        )
        git(folder, "init", "--bare")
        fetch = ("fetch", "--quiet", "--depth=1", "--no-tags", "--", url, self._commit)
        git(self._top, f"--git-dir={folder}", *fetch, env=env)


def _has_no_commit(top: Path) -> bool:
    """Whether HEAD names a branch that the first commit is yet to make."""
    with suppress(GitError):
        return bool(git(top, "symbolic-ref", "HEAD"))
    return False


def _blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _new_lines(old: list[str], new: list[str]) -> set[int]:
    return {
        line + 1
        for tag, _first, _last, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
        for line in range(start, end)
    }
