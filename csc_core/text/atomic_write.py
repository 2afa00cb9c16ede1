"""The one way to write a file: whole or not at all, and as the same file to everybody else."""

import errno
import os
import signal
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError, os_cause

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def write_file(path: Path, data: bytes, *, over: bytes | None = None, mode: int = 0o666) -> None:
    """Write `data` to `path` in one step, or raise CscError and leave it as it was.

    Without `over` the file is ours: whatever has that name, a link included, is replaced
    by a file with `mode`, less the umask.
    With it the file is a user's, and must still hold those bytes (none, if it does not exist).
    Its links, owner, permissions, ACL and extended attributes are all kept.
    """
    target = path if over is None else Path(os.path.realpath(path))
    draft = target.with_name(f".csc-{uuid.uuid4().hex}.tmp")
    with stop_signals_held():
        try:
            if over is not None and target.exists():
                require_writable(path)
                can_replace = _draft_a_twin(draft, data, target)
                _require_unchanged(path, target.read_bytes(), over)
                if not can_replace:
                    _overwrite(target, data, over)
                    return
            else:
                _require_unchanged(path, b"", over or b"")
                _create(draft, data, mode)
            draft.replace(target)
        except OSError as error:
            raise CscError(
                _("{file}: cannot be written: {cause}", file=path, cause=os_cause(error))
            ) from error
        finally:
            with suppress(OSError):
                draft.unlink()


def require_writable(path: Path) -> None:
    """Raise CscError if `write_file` would refuse this existing file of a user's."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path's may raise)
        raise CscError(_("{file}: cannot be written: it is not a regular file", file=path))
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):  # root may write anything
        raise CscError(_("{file}: cannot be written: the file is read-only", file=path))
    try:
        FileIO(path, "r+").close()  # on Windows, only this tells that another program holds it
    except OSError as error:
        raise CscError(
            _("{file}: cannot be written: {cause}", file=path, cause=os_cause(error))
        ) from error


@contextmanager
def stop_signals_held() -> Iterator[None]:
    """Put off Ctrl-C, SIGTERM and their like until the block ends. Only the main thread can."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # A signal mask would not do: the signal would go to another thread and end the process there.
    received: list[int] = []
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    handlers = {n: signal.signal(n, lambda sent, _frame: received.append(sent)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)


def _require_unchanged(path: Path, found: bytes, expected: bytes) -> None:
    if found != expected:
        raise CscError(_("{file}: changed since it was read, so nothing was written", file=path))


def _create(path: Path, data: bytes, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _draft_a_twin(draft: Path, data: bytes, target: Path) -> bool:
    """Write `draft`, and say whether it can take the place of `target` with nothing lost.

    If it cannot, it is what survives a power cut while `target` is overwritten.
    """
    status = target.stat()
    try:
        _create(draft, data, 0o600)
    except PermissionError:  # a writable file in a folder that is not
        return False
    if status.st_nlink > 1 or not hasattr(os, "listxattr"):  # only Linux lets Python copy an ACL
        return False
    try:
        wanted, inherited = _attributes(target), _attributes(draft)
        os.chown(draft, status.st_uid, status.st_gid)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(draft, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(draft, name, value)
        draft.chmod(stat.S_IMODE(status.st_mode))
    except OSError:  # someone else's file, above all
        return False
    return draft.stat().st_dev == status.st_dev  # not so for a file mounted into a container


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}


def _overwrite(target: Path, data: bytes, old: bytes) -> None:
    with FileIO(target, "r+") as file:
        try:
            _fill(file, data)
        except OSError:
            _fill(file, old)
            raise


def _fill(file: FileIO, data: bytes) -> None:
    """Truncate last, so that a full disk still has room for what was there."""
    file.seek(0)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.truncate()
    os.fsync(file.fileno())
