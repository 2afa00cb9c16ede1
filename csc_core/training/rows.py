"""Reading the tab-separated corpora of confusable words and spelling."""

import lzma
from pathlib import Path

from csc_core.errors import CscError
from csc_core.lines import LINE_END
from csc_core.text_file import MAX_BYTES, decode, read_bytes


def read_rows(file: Path, columns: int) -> list[list[str]]:
    """The rows of a file without a header, which may be compressed with xz."""
    data = _decompressed(file) if file.suffix == ".xz" else read_bytes(file)
    lines = enumerate(LINE_END.split(decode(data, str(file)).text), 1)
    rows = {number: line.split("\t") for number, line in lines if line}
    for number, row in (rows or {1: []}).items():
        if len(row) != columns:
            raise CscError(f"{file}:{number}: expected {columns} tab-separated columns")
    return list(rows.values())


def _decompressed(file: Path) -> bytes:
    try:
        with lzma.open(file) as stream:
            return stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise CscError(f"{file}: cannot be read: {error}") from error
