"""Text files: read in their own encoding, and saved with every untouched byte as it was."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError, os_cause
from csc_core.finding import shared_ends
from csc_core.fixing import TextEdit, apply_edits
from csc_core.text.atomic_write import stop_signals_held, write_file
from csc_core.text.encoding import BOM, decoded, decoded_or_none, detect, exact_codec, first_fault

MAX_BYTES = 50_000_000
_LOCK_SECONDS = 20


@dataclass(frozen=True, slots=True)
class TextFile:
    name: str
    data: bytes
    text: str  # without the BOM; line ends are as saved
    codec: str  # one that neither adds nor drops a BOM
    bom: str

    def lacks(self, text: str) -> str | None:
        """Say why this file cannot hold `text`, if it cannot."""
        try:
            text.encode(self.codec)
        except UnicodeEncodeError as error:
            return _(
                "its encoding, {codec}, lacks {character!r}; save the file as UTF-8 first",
                codec=self.codec,
                character=text[error.start],
            )
        return None

    def edited(self, edits: Iterable[TextEdit]) -> bytes:
        """The file's bytes after edits of `text` that are sorted and do not overlap."""
        changes = [narrowed(self.text, edit) for edit in edits]
        if cause := self.lacks("".join(change[2] for change in changes)):
            raise CscError(f"{self.name}: {cause}")
        text = self.bom + apply_edits(self.text, changes)
        if (self.bom + self.text).encode(self.codec, "replace") == self.data:
            return text.encode(self.codec)
        # Big5 has two codes for 十 and for ═, and GBK for €: the rest is copied, not encoded again.
        pieces: list[bytes] = []
        done = position = 0
        for start, end, new in changes:
            kept = self._skip(position, ("" if pieces else self.bom) + self.text[done:start])
            pieces += [self.data[position:kept], new.encode(self.codec)]
            done, position = end, self._skip(kept, self.text[start:end])
        data = b"".join(pieces) + self.data[position:]
        if decoded_or_none(data, self.codec) != text:
            raise CscError(
                _(
                    "{file}: saving it as {codec} would alter other text",
                    file=self.name,
                    codec=self.codec,
                )
            )
        return data

    def _skip(self, position: int, text: str) -> int:
        """Where `text` ends in `data`, given that it begins at `position`."""
        for line in text.splitlines(keepends=True):
            usual = line.encode(self.codec, "replace")
            if self.data.startswith(usual, position):
                position += len(usual)
                continue
            for character in line:
                codes = (self.data[position : position + size] for size in range(1, 5))
                fitting = (c for c in codes if decoded_or_none(c, self.codec) == character)
                position += len(next(fitting, b""))
        return position


def narrowed(source: str, edit: TextEdit) -> TextEdit:
    """The same edit, without the ends that it leaves as they are."""
    start, end, new = edit
    head, tail = shared_ends([source[start:end], new])
    return TextEdit(start + head, end - tail, new[head : len(new) - tail])


def require_small(data: bytes, name: str) -> None:
    if len(data) > MAX_BYTES:
        raise CscError(
            _("{file}: too large: the limit is {size} MB", file=name, size=MAX_BYTES // 10**6)
        )


def decode(data: bytes, name: str, encoding: str | None = None) -> TextFile:
    """Decode the bytes of the file called `name`; raise CscError unless they are text."""
    require_small(data, name)
    encoding = encoding or detect(data, name)
    try:
        codec = exact_codec(encoding, data)
        text = decoded(data, codec)
    except UnicodeDecodeError as error:
        raise CscError(
            _("{file}: cannot be read: {cause}", file=name, cause=first_fault(data, codec))
        ) from error
    except (LookupError, UnicodeError) as error:
        raise CscError(
            _(
                "{file}: cannot be read as {encoding}: {error}",
                file=name,
                encoding=encoding,
                error=error,
            )
        ) from error
    if "\0" in text:
        raise CscError(
            _("{file}: a binary file, not {encoding} text", file=name, encoding=encoding)
        )
    bom = BOM if text.startswith(BOM) else ""
    return TextFile(name, data, text[len(bom) :], codec, bom)


def decode_with_hint(data: bytes, name: str, hint: str | None) -> TextFile:
    """Decode a dictionary or the like. `hint` counts only if the encoding cannot be detected."""
    try:
        return decode(data, name)
    except CscError:
        if hint is None:
            raise
        return decode(data, name, hint)


def read_bytes(path: Path) -> bytes:
    """Read a file, but no more than `decode` needs to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CscError(
            _("{file}: cannot be read: {cause}", file=path, cause=os_cause(error))
        ) from error


def read_text(path: Path, encoding: str | None = None) -> TextFile:
    return decode(read_bytes(path), str(path), encoding)


def update_text(path: Path, change: Callable[[str], str], hint: str | None = None) -> None:
    """Rewrite or create a small file under a lock, so that two writers lose nothing."""
    from filelock import SoftFileLock, Timeout

    lock = path.with_name(path.name + ".lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = SoftFileLock(lock, timeout=_LOCK_SECONDS)  # leaves no file behind in a repository
        held.acquire()
        with stop_signals_held():
            try:
                file = decode_with_hint(read_bytes(path) if path.exists() else b"", str(path), hint)
                if (text := change(file.text)) != file.text:
                    write_file(path, _readable_again(file, text, hint), over=file.data)
            finally:
                held.release()
    except Timeout as error:
        raise CscError(
            _("{file}: is locked; delete {lock} if nothing is writing it", file=path, lock=lock)
        ) from error
    except OSError as error:
        raise CscError(
            _("{file}: cannot be written: {cause}", file=path, cause=os_cause(error))
        ) from error


def _readable_again(file: TextFile, text: str, hint: str | None) -> bytes:
    """`text` in the file's encoding, or in marked UTF-8 if so little would then be misread."""
    data = file.edited([TextEdit(0, len(file.text), text)])
    with suppress(CscError):
        if decode_with_hint(data, file.name, hint).text == text:
            return data
    return (BOM + text).encode()
