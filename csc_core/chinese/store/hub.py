"""The encoder of `base`: finding it on this machine, checking it and downloading it."""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from csc_core.errors import ModelError
from csc_core.finding import Progress


@dataclass(frozen=True, slots=True)
class EncoderFile:
    name: str
    size: int
    sha256: str


REPOSITORY = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
FILES = (  # the adapter fits these weights and no others
    EncoderFile(
        "vocab.txt", 109_540, "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c"
    ),
    EncoderFile(
        "model.safetensors",
        411_553_788,
        "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
    ),
)
FOLDER_VARIABLE = "CSC_ENCODER"
ANSWER_SECONDS = 8.0
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)  # the statuses that the client retries


def encoder_folder() -> Path | None:
    """The folder of the encoder, if it is on this machine and intact. Never uses the network."""
    folder = _named_folder() or _cache_folder() / "snapshots" / REVISION
    return folder if all(_is_intact(folder, file) for file in FILES) else None


def download_encoder(progress: Progress | None = None) -> Path:
    """Return the encoder's folder, fetching what is missing or damaged; `progress` counts bytes."""
    if folder := encoder_folder():
        return folder
    if named := _named_folder():
        faulty = " and ".join(file.name for file in FILES if not _is_intact(named, file))
        raise ModelError(
            f"{FOLDER_VARIABLE} is {named}, where {faulty} is missing, damaged or not that of "
            f"{REPOSITORY}; copy the files again, or unset {FOLDER_VARIABLE} to download them"
        )
    from huggingface_hub import constants

    if constants.is_offline_mode():
        raise ModelError(
            f"{REPOSITORY} is missing or damaged, and HF_HUB_OFFLINE forbids a download; "
            f"unset it, or set {FOLDER_VARIABLE} to a folder that holds the model"
        )
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # plain HTTP works with every mirror and proxy
    try:
        _await_answer()
        return _download(progress)
    except ModelError:
        raise
    except Exception as error:  # the client raises its own, httpx's and the system's
        reason = error.__cause__ or error  # the client's own says only "an error happened"
        cause = str(reason).strip().partition("\n")[0].rstrip(".") or type(reason).__name__
        if isinstance(error, OSError) and error.errno is not None:
            raise ModelError(
                f"cannot save {REPOSITORY} in {constants.HF_HUB_CACHE}: {cause}; "
                "it needs 412 MB there, or set HF_HUB_CACHE to another folder"
            ) from error
        raise ModelError(
            f"cannot download {REPOSITORY} from {constants.ENDPOINT}: {cause}; set HF_ENDPOINT "
            f"to a mirror, or {FOLDER_VARIABLE} to a folder that holds the model"
        ) from error


def _await_answer() -> None:
    """Fail within seconds if the hub is out of reach: a download would retry for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    answer: Future[object] = Future()
    url = hf_hub_url(REPOSITORY, FILES[0].name, revision=REVISION)

    def ask(pauses: tuple[float, ...] = (1, 2)) -> None:
        try:
            answer.set_result(get_hf_file_metadata(url, token=False, timeout=ANSWER_SECONDS))
        except Exception as error:
            status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
            if pauses and status in _PASSING_FAULTS:
                time.sleep(pauses[0])
                ask(pauses[1:])
            else:
                answer.set_exception(error)

    asking = Thread(target=ask, daemon=True)  # no timeout covers a name lookup
    asking.start()
    asking.join(ANSWER_SECONDS)
    if not answer.done():
        raise TimeoutError(f"timed out after {ANSWER_SECONDS:g} seconds")
    answer.result()


def _download(progress: Progress | None) -> Path:
    from filelock import FileLock

    total, done = sum(file.size for file in FILES), 0

    def advance(received: int) -> None:
        if progress:
            progress(min(done + received, total), total)

    advance(0)
    repository = _cache_folder()
    # The client locks a file at a time, which would let us delete a rival's work in progress.
    with FileLock(repository.parent / ".locks" / repository.name / "csc-lsp.lock"):
        for file in FILES:
            for leftover in (repository / "blobs").glob(f"{file.sha256}.*.incomplete"):
                with contextlib.suppress(OSError):
                    leftover.unlink()  # of a download that was killed
            folder = _fetch(file, advance)
            done += file.size
    return folder


def _fetch(file: EncoderFile, advance: Callable[[int], None]) -> Path:
    """Make the cache hold `file` intact, and return its folder."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            advance(int(self.n))

    for damaged in (False, True):  # the client trusts whatever its cache holds
        path = Path(
            hf_hub_download(
                REPOSITORY,
                file.name,
                revision=REVISION,
                token=False,  # the model is public, and the endpoint may be anybody's
                force_download=damaged,
                tqdm_class=Meter,
            )
        )
        if _is_intact(path.parent, file):
            return path.parent
        path.unlink(missing_ok=True)  # even a forced download keeps a link to the wrong blob
    raise ValueError(f"its {file.name} has the wrong checksum")


def _named_folder() -> Path | None:
    name = os.environ.get(FOLDER_VARIABLE)
    return Path(name).expanduser() if name else None


def _cache_folder() -> Path:
    # The client's own look-up would import httpx, which is a quarter of a second at every start.
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / f"models--{REPOSITORY.replace('/', '--')}"


def _is_intact(folder: Path, file: EncoderFile) -> bool:
    path = folder / file.name
    try:
        status = path.stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
        return status.st_size == file.size and _has_checksum(path, version, file.sha256)
    except OSError:
        return False


@cache
def _has_checksum(path: Path, version: tuple[int, ...], sha256: str) -> bool:
    """Hash each version of a file once: an empty file in our cache marks one that passed."""
    from platformdirs import user_cache_path

    name = hashlib.sha256(ascii((path, version, sha256)).encode()).hexdigest()
    mark = user_cache_path("csc-lsp", appauthor=False) / "verified" / name
    if os.path.lexists(mark):
        return True
    with path.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != sha256:
            return False
    with contextlib.suppress(OSError):  # a read-only home costs only time
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return True
