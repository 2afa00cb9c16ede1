"""From the `model` setting to a loaded model."""

import logging
from threading import Event
from typing import TYPE_CHECKING

from csc_core.chinese.store.hub import download_encoder
from csc_core.errors import ModelError
from csc_core.finding import Progress

if TYPE_CHECKING:
    from csc_core.chinese.model import Model

_log = logging.getLogger(__name__)
_base_failed = Event()  # a process waits for the hub, and says so, once


def obtain_model(name: str, device: str, download_progress: Progress | None) -> "Model":
    """Load a model, first downloading its encoder if it needs one."""
    from csc_core.chinese.store.folders import load_model, needs_encoder

    if name != "auto":
        if needs_encoder(name):
            download_encoder(download_progress)
        return load_model(name, device)
    if not _base_failed.is_set():
        try:
            return obtain_model("base", device, download_progress)
        except ModelError as error:
            small = load_model("small", device)  # if this fails too, `base` was not at fault
            _base_failed.set()
            _log.warning("using the small model, since base is not available: %s", error)
            return small
    return load_model("small", device)
