"""What results depend on, and the findings of whole documents in the cache. No torch is needed."""

import hashlib
import json
import logging
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from functools import cache, lru_cache
from pathlib import Path

from csc_core.catalogue import _
from csc_core.chinese.store import hub
from csc_core.chinese.store.folders import model_folder, needs_encoder
from csc_core.errors import CscError, ModelError
from csc_core.finding import Finding, Progress, Source
from csc_core.project.cache import Cache
from csc_core.project.settings_files import TRAINED_FOLDER
from csc_core.rules import CHINESE_RULES, Rule, Severity
from csc_core.settings import Settings
from csc_core.spelling.checker import checked_languages
from csc_core.spelling.dictionary import find_dictionary

_PACKAGE = Path(__file__).parent
_LIBRARIES = (  # those whose release can change a finding, as their .dist-info folders begin
    *("chunspell-", "lxml-", "numpy-", "opencc", "pygments-", "pyromark-", "pyyaml-"),
    *("rapidfuzz-", "torch-", "wordfreq-"),
)
_first_seen: dict[Path, str] = {}


class Remembered:
    """A cache as one set of settings sees it. Where a file cannot be read, it is not used."""

    def __init__(self, store: Cache, settings: Settings) -> None:
        self._settings = settings
        self._sentences = store.given(_product(), settings.device)
        # These choose files, or are accounted for by what their files hold.
        plain = replace(settings, exclude=(), exclude_root=None, include=(), include_root=None)
        plain = replace(plain, model="", root=None, paused=False, enable=(), disable=())
        languages = [language.code for language in checked_languages(settings)]
        self._documents = self._sentences.given(plain, sorted(settings.rules), languages)

    def model_at_hand(self) -> str | None:
        """The model that a check would load; None if its encoder must first be downloaded."""
        name = "base" if self._settings.model == "auto" else self._settings.model
        if not self._settings.rules & CHINESE_RULES:
            return name
        with suppress(ModelError):
            if not needs_encoder(name) or hub.encoder_folder():
                return name
        return None

    def sentences(self, model: str) -> Cache | None:
        """Where that model keeps what it makes of each sentence."""
        with suppress(OSError):
            return self._sentences.given("sentences", _model_digests(model))
        return None

    def documents(self, model: str) -> "Documents | None":
        """Where findings go, given the model, the trained files and the dictionaries of now."""
        settings = self._settings
        with suppress(OSError, CscError):
            trained = _files_in(settings.root / TRAINED_FOLDER) if settings.root else []
            hunspell = [
                find_dictionary(language, settings.dictionaries.get(language.code))
                for language in checked_languages(settings)
            ]
            return Documents(
                self._documents.given(
                    _model_digests(model) if settings.rules & CHINESE_RULES else None,
                    [(file.name, _digest(file)) for file in trained],
                    _loaded_once(f.with_suffix(end) for f in hunspell for end in (".dic", ".aff")),
                )
            )
        return None


class Documents:
    def __init__(self, store: Cache) -> None:
        self._store = store

    def get(self, sources: Mapping[int, Source]) -> dict[int, list[Finding]]:
        keys = {number: _key(source) for number, source in sources.items()}
        found = self._store.get(list(keys.values()))
        return {
            number: [_finding(*row) for row in json.loads(found[key])]
            for number, key in keys.items()
            if key in found
        }

    def put(self, checked: Iterable[tuple[Source, list[Finding]]]) -> None:
        self._store.put(
            {
                _key(source): json.dumps(list(map(astuple, findings)), default=float).encode()
                for source, findings in checked
            }
        )


@cache
def small_stands_in(download_progress: Progress | None) -> bool:
    """Try to fetch the encoder, as `auto` does before it loads a model, and say if that failed."""
    try:
        hub.download_encoder(download_progress, unasked=True)
    except ModelError as error:
        logging.getLogger(__name__).warning(
            _("using the small model, since base is not available: {cause}", cause=error)
        )
        return True
    return False


def _key(source: Source) -> str:
    return f"{[tuple(section) for section in source.sections]}\n{source.text}"


def _finding(
    start: int,
    end: int,
    rule: str,
    confidence: float,
    suggestions: list[str],
    evidence: list[str],
    severity: str,
    withheld: str | None,
) -> Finding:
    offers, words = tuple(suggestions), tuple(evidence)
    return Finding(start, end, Rule(rule), confidence, offers, words, Severity(severity), withheld)


@cache
def _product() -> object:
    """Our code and tables by their content, which an editor's copy and a hook's have in common."""
    files = []
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "models", "messages"})
        files += [Path(folder, name) for name in sorted(names)]
    releases = {
        entry.name.lower()
        for folder in filter(os.path.isdir, sys.path)
        for entry in Path(folder).glob("*.dist-info")
        if entry.name.lower().startswith(_LIBRARIES)
    }
    return sys.version_info[:2], sorted(releases), [_digest(f) for f in files if f.is_file()]


def _model_digests(name: str) -> list[tuple[str, str]]:
    files = _files_in(model_folder(name))
    return _loaded_once(file for file in files if file.suffix in (".json", ".npz", ".safetensors"))


def _loaded_once(files: Iterable[Path]) -> list[tuple[str, str]]:
    """A process goes on with these files as it first read them, so it must not speak for others."""
    digests = {file: _digest(file) for file in files}
    if any(_first_seen.setdefault(file, digest) != digest for file, digest in digests.items()):
        raise OSError("a file has changed since it was loaded")
    return [(file.name, digest) for file, digest in digests.items()]


def _files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []


def _digest(file: Path) -> str:
    status = file.stat()
    return _digest_of(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=256)
def _digest_of(file: Path, _version: object) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
