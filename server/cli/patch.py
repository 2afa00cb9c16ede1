"""Fixes as a patch that `git apply` and `patch -p1` take."""

import io
import re
import sys
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.text_file import decode
from csc_lsp.cli.inputs import Document
from csc_lsp.cli.terminal import UNPRINTABLE, printable

_NO_LINE_END = b"\\ No newline at end of file\n"
_QUOTED = re.compile(rf'["\\]|{UNPRINTABLE.pattern}')


def print_patch(document: Document, new: bytes, encoding: str | None) -> None:
    """Print the file's own bytes, so that the patch applies; but to a terminal, readable text."""
    name, old = document.relative_name.lstrip("/"), document.file.data
    if not document.file.is_text_file:
        raise CscError(
            _("{name}: no patch can hold its fixes; `fix` without --diff writes a copy", name=name)
        )
    if sys.stdout.isatty():
        old, new = (decode(data, name, encoding).text.encode() for data in (old, new))
        for line in _patch(name, old, new):
            print(printable(line.decode(errors="replace").rstrip("\r\n")))
    else:
        sys.stdout.buffer.writelines(_patch(name, old, new))


def _patch(name: str, old: bytes, new: bytes) -> Iterator[bytes]:
    versions = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()  # a patch ends lines at LF
    for line in diff_bytes(unified_diff, *versions, _label(f"a/{name}"), _label(f"b/{name}")):
        yield from [line] if line.endswith(b"\n") else [line + b"\n", _NO_LINE_END]


def _label(name: str) -> bytes:
    """A name as git writes it: in C's quotes if need be, and with a tab to tell where it ends."""
    escaped = _QUOTED.sub(_octal, name)
    quoted = name if escaped == name and not name.endswith(" ") else f'"{escaped}"'
    return (quoted + "\t" * (" " in name)).encode()


def _octal(match: re.Match[str]) -> str:
    return "".join(f"\\{byte:03o}" for byte in match[0].encode(errors="surrogateescape"))
