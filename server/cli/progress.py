"""Progress bars on stderr, where that is a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from csc_core.chinese.store.hub import REPOSITORY
from csc_lsp.cli.terminal import byte_bar, notify

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 2.0  # a shorter run shows no bar
_T = TypeVar("_T")


class Bar:
    """One bar over several parts, and the `Progress` of the current part."""

    def __init__(self, label: str) -> None:
        self._label, self._shown = label, sys.stderr.isatty()
        self._began = time.monotonic()
        self._before = self._size = self._total = 0
        self._bar: tqdm[Any] | None = None

    def parts(self, parts: Sequence[_T], sizes: Sequence[int]) -> Iterator[_T]:
        self._total = sum(sizes)
        try:
            for part, self._size in zip(parts, sizes, strict=True):
                yield part
                self(1, 1)
                self._before += self._size
        finally:
            if self._bar is not None:
                self._bar.close()

    def __call__(self, done: int, total: int) -> None:
        if not self._shown or time.monotonic() - self._began < _QUIET_SECONDS:
            return
        position = self._before + self._size * done // max(total, 1)
        if self._bar is None:
            self._bar = byte_bar(self._label, position, self._total)
        self._bar.update(max(position - self._bar.n, 0))  # each checker counts from 0 again


class DownloadBar:
    """A `Progress` for the encoder's download, which is announced even in a log."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None:
            notify(f"downloading {REPOSITORY} ({total / 1e6:.0f} MB), which is needed only once")
            self._bar = byte_bar("downloading", done, total)
        self._bar.update(done - self._bar.n)
        if done == total:
            self._bar.close()
