"""Reading corpora by line or by tab-separated row. They may be compressed with gzip or xz."""

import gzip
import lzma
import zlib
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError, os_cause
from csc_core.text.lines import LINE_END
from csc_core.text_file import MAX_BYTES, decode


def read_lines(file: Path) -> list[str]:
    opener = gzip.open if file.suffix == ".gz" else lzma.open if file.suffix == ".xz" else open
    try:
        with opener(file, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = os_cause(error)
        raise CscError(_("{file}: cannot be read: {cause}", file=file, cause=cause)) from error
    return LINE_END.split(decode(data, str(file)).text)


def read_rows(file: Path, columns: int) -> list[list[str]]:
    """The rows of a file without a header."""
    rows = {number: line.split("\t") for number, line in enumerate(read_lines(file), 1) if line}
    for number, row in (rows or {1: []}).items():
        if len(row) != columns:
            raise CscError(
                _(
                    "{file}:{line}: expected {columns} tab-separated columns",
                    file=file,
                    line=number,
                    columns=columns,
                )
            )
    return list(rows.values())
