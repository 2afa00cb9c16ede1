"""Where the encoder can be downloaded from, and which of those places failed a while ago."""

import contextlib
import hashlib
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from csc_core.catalogue import _
from csc_core.errors import ModelError

REPOSITORY = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
MEMORY_SECONDS = 3600  # for which a source that failed is not tried again unasked


@dataclass(frozen=True, slots=True)
class Site:
    title: str
    address: str
    variable: str = ""  # names another address
    folder: str = f"/{REPOSITORY}/resolve/{REVISION}"


SITES = {
    "modelscope": Site(
        "ModelScope",
        "https://modelscope.cn",
        "MODELSCOPE_DOMAIN",
        f"/models/{REPOSITORY}/resolve/master",
    ),
    "mirror": Site("HF-Mirror", "https://hf-mirror.com"),
    "hub": Site("Hugging Face", "https://huggingface.co", "HF_ENDPOINT"),
}


@dataclass(frozen=True, slots=True)
class Source:
    address: str
    folders: tuple[str, ...]  # under the address; the first that has a file gives it

    @classmethod
    def named(cls, name: str) -> Self:
        """One of SITES, or the URL of a mirror of the hub or of a folder with the files."""
        if site := SITES.get(name):
            address = os.environ.get(site.variable) or site.address
            return cls(_bare(address if "://" in address else f"https://{address}"), (site.folder,))
        if re.match("https?://[^/]", name, re.IGNORECASE):
            return cls(_bare(name), (SITES["hub"].folder, ""))
        raise ModelError(_("the source must be {names} or an http(s) URL", names=", ".join(SITES)))

    def recent_failure(self) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            if abs(time.time() - self._note.stat().st_mtime) < MEMORY_SECONDS:
                return self._note.read_text("utf-8")
        return None

    def remember(self, failure: str | None) -> None:
        with contextlib.suppress(OSError):  # a read-only home costs only time
            if failure is None:
                self._note.unlink()
            else:
                self._note.parent.mkdir(parents=True, exist_ok=True)
                self._note.write_text(failure, "utf-8", "replace")

    @property
    def _note(self) -> Path:
        """Through another proxy the source may well answer."""
        proxies = sorted(item for item in os.environ.items() if item[0].lower().endswith("_proxy"))
        return note_path("unreachable", self.address, proxies)


def note_path(kind: str, *about: object) -> Path:
    """A file in our own cache, for what has been learnt `about` something."""
    from platformdirs import user_cache_path

    name = hashlib.sha256(ascii(about).encode()).hexdigest()
    return user_cache_path("csc-lsp", appauthor=False) / kind / name


def _bare(address: str) -> str:
    """Without a login: the model is public."""
    return re.sub("(?<=://)[^/]*@", "", address, count=1).rstrip("/")
