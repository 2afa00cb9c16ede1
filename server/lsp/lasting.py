"""Spare the garbage collector what stays for good."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """For a large import or a model. Sweeping torch's objects costs 100 ms each time."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()
