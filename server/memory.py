"""Keep the process from holding on to memory that it no longer needs."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_KERNELS = 16  # enough for one pass of the network; compiling a pass's again costs 3 ms
_LONG_WORK = 0.2  # seconds


def limit_kernel_caches() -> None:
    """Call before torch runs. It keeps a kernel of 0.3 MB for each of 1,024 input shapes."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, str(_KERNELS))


@contextmanager
def giving_memory_back() -> Iterator[None]:
    """After long work, return the freed memory that glibc would keep for ever."""
    started = time.monotonic()
    try:
        yield
    finally:
        long = time.monotonic() - started > _LONG_WORK
        if long and sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
            libc.malloc_trim(0)
