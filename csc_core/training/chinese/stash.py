"""Evidence kept on disk while a decision is fitted, so that a run that was cut off goes on."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.text.edit import Edit
from csc_core.text.atomic_write import write_file


class Stash:
    def __init__(self, folder: Path, fingerprint: object) -> None:
        """`fingerprint` stands for all that the evidence depends on, beside each question."""
        self.folder, self._fingerprint = folder, fingerprint

    def evidence(self, question: object, gather: Callable[[], Evidence]) -> Evidence:
        path = (
            self.folder / hashlib.sha256(ascii((self._fingerprint, question)).encode()).hexdigest()
        )
        if not path.exists():
            found = gather()
            about = {"edits": json.dumps(found.edits), "sources": json.dumps(found.sources)}
            arrays = {
                name: np.ascontiguousarray(v, np.float32) for name, v in found.features.items()
            }
            self.folder.mkdir(exist_ok=True)
            write_file(path, save(arrays, about))
        with safe_open(path, "np") as file:
            edits, sources = (json.loads(file.metadata()[key]) for key in ("edits", "sources"))
            features = {name: file.get_tensor(name) for name in sources}
        return Evidence([(sentence, Edit(*edit)) for sentence, edit in edits], features, sources)
