"""What a model's decision was fitted to. With anything else, its confidences would be wrong."""

import hashlib
import json
from pathlib import Path

from csc_core.catalogue import _
from csc_core.chinese.text.symbols import TABLES
from csc_core.errors import ModelError
from csc_core.text.atomic_write import write_file

CHECKSUMS_FILE = "checksums.json"
_OWN = ("network.safetensors", "decision.safetensors", "errors.npz", "counts.safetensors")
_SHIPPED = ("characters.npz", "lexicon.npz", "ngrams.safetensors")


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def checksums(folder: Path) -> dict[str, str]:
    paths = [*(folder / name for name in _OWN), *(TABLES / name for name in _SHIPPED)]
    return {path.name: checksum(path) for path in paths if path.exists()}


def record(folder: Path) -> None:
    write_file(folder / CHECKSUMS_FILE, json.dumps(checksums(folder), indent=2).encode() + b"\n")


def verify(folder: Path) -> None:
    if not (folder / CHECKSUMS_FILE).exists():
        raise ModelError(
            _(
                "the model in {folder} has no {file}: "
                "to finish it, run the `csc-lsp train chinese` that began it again",
                folder=folder,
                file=CHECKSUMS_FILE,
            )
        )
    recorded, found = dict(json.loads((folder / CHECKSUMS_FILE).read_bytes())), checksums(folder)
    if changed := sorted(
        name for name in recorded | found if recorded.get(name) != found.get(name)
    ):
        raise ModelError(
            _(
                "the model in {folder} cannot be loaded: {files} is damaged, "
                "missing or not what its decision was fitted to; restore it, or run "
                "`csc-lsp train chinese` again",
                folder=folder,
                files=" and ".join(changed),
            )
        )
