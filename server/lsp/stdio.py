"""Run the language server on standard input and output."""

import asyncio
import logging
import os
import signal
import sys
from typing import BinaryIO

from csc_lsp.lsp.lasting import making_lasting_objects

# The event loop waits this long for the GIL at each step of a message while the worker runs Python.
_SWITCH_INTERVAL = 0.001


def serve() -> int:
    """Serve until `exit`, the end of input or the editor's death, then end the process."""
    streams = _private_streams()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    logging.basicConfig(format="csc-lsp: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs whole messages, text and all

    with making_lasting_objects():
        from csc_lsp.lsp.handlers import create_server

        server = create_server()
    return asyncio.run(server.serve(*streams))


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take standard input and output away from every library, in Python or in C.

    One stray byte on stdout makes an editor drop the server. On Windows, a DLL that looks at stdin
    as it loads hangs for as long as another thread is reading from it.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return streams
