"""From the `model` setting to a loaded model."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from csc_core.catalogue import _
from csc_core.chinese.store.hub import download_encoder
from csc_core.errors import ModelError
from csc_core.finding import Progress

if TYPE_CHECKING:
    from csc_core.chinese.model import Model

_log = logging.getLogger(__name__)
_chosen: dict[tuple[str, str], str] = {}  # so that a process says once that `small` stands in


def choose(setting: str, load: Callable[[str], object]) -> tuple[str, ModelError | None]:
    """Load the model that `setting` stands for. Return its name, and why `auto` is not `base`."""
    name = "base" if setting == "auto" else setting
    try:
        load(name)
    except ModelError as error:
        if setting != "auto":
            raise
        load("small")  # if this fails too, `base` was not at fault
        return "small", error
    return name, None


def obtain_model(setting: str, device: str, download_progress: Progress | None) -> "Model":
    """Load a model, first downloading its encoder if it needs one."""
    from csc_core.chinese.store.folders import load_model, needs_encoder

    def load(name: str) -> None:
        if needs_encoder(name):
            download_encoder(download_progress, unasked=setting == "auto")
        load_model(name, device)

    if (setting, device) not in _chosen:
        _chosen[setting, device], obstacle = choose(setting, load)
        if obstacle:
            _log.warning(
                _("using the small model, since base is not available: {cause}", cause=obstacle)
            )
    return load_model(_chosen[setting, device], device)
