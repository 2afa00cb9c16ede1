"""How the process holds memory: the server gives it back, and a command keeps it for speed."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_KERNELS = 16  # enough for one pass of the network; compiling a pass's again costs 3 ms
_LONG_WORK = 0.2  # seconds
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # the numbers of mallopt's options


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), function):
        getattr(libc, function)(*arguments)


def keep_freed_memory() -> None:
    """Each layer's tensors would else be fetched from the kernel anew, page by page."""
    _tell_glibc("mallopt", _MMAP_THRESHOLD, 32 << 20)
    _tell_glibc("mallopt", _TRIM_THRESHOLD, 256 << 20)


def keep_memory_low() -> None:
    """Call before any thread starts. glibc and MKL would keep freed memory for each of them."""
    os.environ.setdefault("MKL_DISABLE_FAST_MM", "1")
    _tell_glibc("mallopt", _ARENA_MAX, 1)
    _tell_glibc("mallopt", _MMAP_THRESHOLD, 16 << 20)
    _tell_glibc("mallopt", _TRIM_THRESHOLD, 4 << 20)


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
        if time.monotonic() - started > _LONG_WORK:
            _tell_glibc("malloc_trim", 0)
