"""Fetch a file over HTTP, going on from where an earlier try ended. No credential is ever sent."""

import logging
import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from threading import Thread

import httpx2

from csc_core.catalogue import _

SILENCE_SECONDS = 8.0  # a source that says nothing for this long has stalled
PAUSES = (0.5, 1.0, 2.0)  # before each further try that follows one with little to show

_HEADWAY = 100_000  # bytes; a try that gains these earns all the pauses anew
_PASSING_FAULTS = (408, 429, *range(500, 600))

_log = logging.getLogger(__name__)


class TransferError(Exception):
    """The source, or the way to it, is at fault. A fault of the disk is an OSError."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class _Silence(TransferError):
    def __init__(self) -> None:
        super().__init__(_("timed out after {count:g} seconds", count=SILENCE_SECONDS))


class Transfer:
    """The downloads from one source. One that has never answered gets no second try."""

    def __init__(self) -> None:
        self._has_answered = False

    def complete(self, path: Path, url: str, size: int, advance: Callable[[int], None]) -> None:
        """Add to `path` until it has `size` bytes or the source has no more."""
        path.touch()
        most, pauses, wait = path.stat().st_size, iter(PAUSES), SILENCE_SECONDS
        if self._has_answered:  # a caching mirror may fetch the whole file before it answers
            allowed = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
            wait = max(wait, int(allowed) if allowed.isdecimal() else 0)
        while (held := path.stat().st_size) < size:
            try:
                with path.open("r+b") as file, closing(self._pieces(url, held, wait)) as pieces:
                    for offset, piece in pieces:
                        file.seek(offset)
                        file.write(piece)
                        advance(min(max(file.tell(), held), size))
                        if file.tell() > size:
                            break
                return
            except TransferError as error:
                gain, most = path.stat().st_size - most, path.stat().st_size
                pauses = iter(PAUSES) if gain >= _HEADWAY else pauses
                hopeless = (
                    not self._has_answered
                    or error.status not in (None, *_PASSING_FAULTS)
                    or (isinstance(error, _Silence) and not gain)
                )
                if hopeless or (pause := next(pauses, None)) is None:
                    raise
                _log.warning(_("the download was interrupted ({cause}); trying again", cause=error))
                time.sleep(pause)
                wait = SILENCE_SECONDS

    def _pieces(
        self, url: str, offset: int, wait: float
    ) -> Generator[tuple[int, bytes], None, None]:
        """The file from `offset` on, or from its start if the source cannot resume."""
        headers = {"Accept-Encoding": "identity", "User-Agent": "csc-lsp"}
        if offset:
            headers["Range"] = f"bytes={offset}-"
        try:
            with httpx2.Client(headers=headers, timeout=wait, follow_redirects=True) as client:
                response = _answer(client, url, wait)
                self._has_answered, status = True, response.status_code
                if not response.is_success:
                    raise TransferError(f"HTTP {status}", status)
                response.request.extensions["timeout"]["read"] = SILENCE_SECONDS
                offset = offset if status == httpx2.codes.PARTIAL_CONTENT else 0
                for piece in response.iter_bytes():
                    yield offset, piece
                    offset += len(piece)
        except TransferError:
            raise
        except (httpx2.TimeoutException, TimeoutError) as error:
            raise _Silence from error
        except Exception as error:  # proxies and TLS raise errors of their own
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise TransferError(cause or type(error).__name__) from error


def _answer(client: httpx2.Client, url: str, wait: float) -> httpx2.Response:
    """Ask from a thread, since no timeout covers a name lookup."""
    answer: Future[httpx2.Response] = Future()

    def ask() -> None:
        try:
            answer.set_result(client.send(client.build_request("GET", url), stream=True))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answer.result(wait)
