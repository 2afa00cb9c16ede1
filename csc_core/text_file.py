"""Bytes to text and back: the one place that knows about encodings."""

import codecs
import os
import re
import shutil
import stat
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from csc_core.errors import CscError

MAX_BYTES = 50_000_000
# With Windows-1252 among them, source code with a few GB18030 comments is taken for it.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5")
# The detector scores the first 16 KB, where ASCII drowns the Chinese, so it is shown less of that.
_ASCII_RUN = re.compile(rb"([\t\n\r -~]{4})(?:[\t\n\r -~]{4})++")  # fours keep UTF-16 aligned
_LEAST_CONFIDENCE = 0.005  # two GB18030 characters score 0.009 or more; other encodings about 0
# A guess must be this many times as sure as the next, or this much surer.
_CLEAR_RATIO, _CLEAR_LEADS = 10, {"gb18030": 0.04, "big5hkscs": 0.1}
_BOM = "\ufeff"
_LOCK_SECONDS = 20


@dataclass(frozen=True, slots=True)
class TextFile:
    name: str
    data: bytes
    text: str  # without the BOM; line ends are as saved
    codec: str  # one that neither adds nor drops a BOM
    bom: str

    def encode(self, text: str) -> bytes:
        """Return `text` as this file would hold it."""
        try:
            if (self.bom + self.text).encode(self.codec) != self.data:
                raise CscError(f"{self.name}: saving it as {self.codec} would alter other text")
            return (self.bom + text).encode(self.codec)
        except UnicodeEncodeError as error:
            raise CscError(
                f"{self.name}: its encoding, {self.codec}, lacks {error.object[error.start]!r}; "
                "save the file as UTF-8 first"
            ) from error


def decode(data: bytes, name: str, encoding: str | None = None) -> TextFile:
    """Decode the bytes of the file called `name`; raise CscError unless they are text."""
    if len(data) > MAX_BYTES:
        raise CscError(f"{name}: too large: the limit is {MAX_BYTES // 10**6} MB")
    encoding = encoding or _detect(data, name)
    try:
        codec = _exact_codec(encoding, data)
        text = data.decode(codec)
    except (LookupError, UnicodeError) as error:
        raise CscError(f"{name}: cannot be read as {encoding}: {error}") from error
    if "\0" in text:
        raise CscError(f"{name}: a binary file, not {encoding} text")
    bom = _BOM if text.startswith(_BOM) else ""
    return TextFile(name, data, text[len(bom) :], codec, bom)


def decode_with_hint(data: bytes, name: str, hint: str | None) -> TextFile:
    """Decode a dictionary or the like. `hint` counts only if the encoding cannot be detected."""
    try:
        return decode(data, name)
    except CscError:
        if hint is None:
            raise
        return decode(data, name, hint)


def _detect(data: bytes, name: str) -> str:
    import chardet

    best, *others = chardet.detect_all(
        _ASCII_RUN.sub(rb"\1", data),
        ignore_threshold=True,
        max_bytes=MAX_BYTES,
        include_encodings=_DETECTED,
        compat_names=False,
        no_match_encoding=None,
    )
    rival = others[0]["confidence"] if others else 0
    lead = _CLEAR_LEADS.get(best["encoding"] or "", 0)
    if best["confidence"] < min(_CLEAR_RATIO * rival, rival + lead):
        cause = "not in UTF-8, and too short to tell whether it is in GB18030, Big5 or another"
    elif best["encoding"] is None or best["confidence"] < _LEAST_CONFIDENCE:
        cause = "a binary file, or not in UTF-8, UTF-16, GB18030 or Big5"
    else:
        return best["encoding"]
    raise CscError(f"{name}: {cause}; save it as UTF-8, or give --encoding on the command line")


def _exact_codec(encoding: str, data: bytes) -> str:
    """Name the codec that keeps the BOM and the byte order, so that saving keeps them too."""
    codec = codecs.lookup(encoding).name
    if codec in ("utf-16", "utf-32"):
        return codec + ("-be" if data.startswith(_BOM.encode(f"{codec}-be")) else "-le")
    return "utf-8" if codec in ("ascii", "utf-8-sig") else codec


def read_bytes(path: Path) -> bytes:
    """Read a file, but no more than `decode` needs to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CscError(f"{path}: cannot be read: {error.strerror}") from error


def read_text(path: Path, encoding: str | None = None) -> TextFile:
    return decode(read_bytes(path), str(path), encoding)


def write_text(path: Path, original: TextFile, text: str) -> None:
    """Atomically replace the text of `path`, unless it changed since it was read as `original`."""
    data = original.encode(text)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".csc-{uuid.uuid4().hex}.tmp")
    try:
        status = target.stat() if target.exists() else None
        if status and not (status.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise CscError(f"{path}: cannot be written: the file is read-only")
        with draft.open("xb") as file:
            if status:
                _copy_permissions(target, status, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if (read_bytes(target) if status else b"") != original.data:
            raise CscError(f"{path}: changed since it was read, so nothing was written")
        draft.replace(target)
    except OSError as error:
        raise CscError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _copy_permissions(source: Path, status: os.stat_result, draft: Path) -> None:
    own = draft.stat()
    if (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):  # never true on Windows
        shutil.chown(draft, status.st_uid, status.st_gid)
    shutil.copymode(source, draft)


def update_text(path: Path, change: Callable[[str], str], hint: str | None = None) -> None:
    """Rewrite or create a small file under a lock, so that two writers lose nothing."""
    from filelock import SoftFileLock, Timeout

    lock = path.with_name(path.name + ".lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):  # leaves no file behind in a repository
            original = decode_with_hint(read_bytes(path) if path.exists() else b"", str(path), hint)
            text = change(original.text)
            if text != original.text:
                write_text(path, original, text)
    except Timeout as error:
        raise CscError(f"{path}: is locked; delete {lock} if nothing is writing it") from error
    except OSError as error:
        raise CscError(f"{path}: cannot be written: {error.strerror}") from error
