"""Progress bars on stderr, where that is a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from csc_core.catalogue import _
from csc_core.chinese.store.hub import REPOSITORY
from csc_lsp.cli.terminal import byte_bar, notify

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 2.0  # a shorter run shows no bar
_T = TypeVar("_T")


class Bar:
    """One bar over several parts, and the `Progress` of those that are taken but not finished.

    A part is finished when the next is taken. One who `reads_ahead` says when, and closes the bar.
    """

    def __init__(self, label: str, *, reads_ahead: bool = False) -> None:
        self._label, self._shown, self._reads_ahead = label, sys.stderr.isatty(), reads_ahead
        self._began = time.monotonic()
        self._before = self._size = self._total = 0
        self._bar: tqdm[Any] | None = None

    def parts(self, parts: Sequence[_T], sizes: Sequence[int]) -> Iterator[_T]:
        self._total = sum(sizes)
        try:
            for part, size in zip(parts, sizes, strict=True):
                self._size += size
                yield part
                if not self._reads_ahead:
                    self.catch_up()
        finally:
            if not self._reads_ahead:
                self.close()

    def catch_up(self) -> None:
        self(1, 1)
        self._before, self._size = self._before + self._size, 0

    def close(self) -> None:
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
            notify(
                _(
                    "downloading {repository} ({total:.0f} MB), which is needed only once",
                    repository=REPOSITORY,
                    total=total / 1e6,
                )
            )
            self._bar = byte_bar(_("downloading"), done, total)
        self._bar.update(done - self._bar.n)
        if done == total:
            self._bar.close()
