"""Writing to a terminal: its encoding, notices, and text that must stay text."""

import io
import logging
import os
import re
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

# Controls, line separators, the marks that reorder text, and bytes of a name that is not Unicode.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_bars: "list[tqdm[Any]]" = []


def prepare_streams() -> None:
    """Write UTF-8, except to a terminal that has a usable encoding of its own."""
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115 (it was closed)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=None if own else "utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    """Replace each character that a terminal would obey with one that it shows."""
    return UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))


def byte_bar(label: str, done: int, total: int) -> "tqdm[Any]":
    """A progress bar on stderr, if that is a terminal."""
    from tqdm import tqdm

    bar = tqdm(
        desc=label, initial=done, total=total, unit="B", unit_scale=True, leave=False, disable=None
    )
    _bars.append(bar)
    return bar


def clear_bars() -> None:
    """Make room for a line of output. A bar comes back when it next moves."""
    for bar in _bars:
        bar.clear()


def notify(message: str) -> None:
    """Print one line on stderr."""
    clear_bars()
    print(f"csc-lsp: {printable(message)}", file=sys.stderr)


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def styled(text: str, code: str) -> str:
    """Colour `text` with an SGR code, where stdout is a terminal that wants colour."""
    # The old Windows console, which prints the codes, has neither variable.
    able = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{code}m{text}\x1b[0m" if able and wanted else text
