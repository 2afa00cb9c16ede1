"""The `csc-lsp` command."""

import gc
import os
import sys

from csc_lsp.memory import keep_freed_memory, keep_memory_low, limit_kernel_caches


def main() -> int:
    arguments = sys.argv[1:]
    limit_kernel_caches()
    # On a busy machine, torch's threads would spin while waiting for one that has no core.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # Editors add flags of their own. Nothing else is imported first, since stdout carries LSP.
    if "--stdio" in arguments and arguments[0].startswith("-"):
        keep_memory_low()
        from csc_lsp.lsp.stdio import serve

        return serve()
    keep_freed_memory()
    gc.set_threshold(100_000)  # imports make objects for good, and sweeping them is wasted time
    try:
        from csc_lsp.cli.dispatch import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # spares the last sweep, at exit
