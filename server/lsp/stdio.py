"""Run the language server on standard input and output."""

import asyncio
import logging
import os
import signal
import sys

# The event loop waits this long for the GIL at each step of a message while the worker runs Python.
_SWITCH_INTERVAL = 0.001


def serve() -> int:
    """Serve until `exit`, the end of input or the editor's death, then end the process."""
    # One stray byte on stdout, from Python or from C, makes an editor drop the server.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    logging.basicConfig(format="csc-lsp: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs whole messages, text and all

    from csc_lsp.lsp.handlers import create_server

    return asyncio.run(create_server().serve(sys.stdin.buffer, output))
