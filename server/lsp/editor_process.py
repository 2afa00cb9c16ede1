"""Notice that the editor has died while another process keeps our input open."""

import asyncio
import os
import sys

_POLL_SECONDS = 1.0


async def death_of(process_id: int | None) -> None:
    """Return when the process ends; never if it cannot be seen, as from inside a container."""
    if process_id and process_id > 0 and _is_running(process_id):
        while _is_running(process_id):
            await asyncio.sleep(_POLL_SECONDS)
    else:
        await asyncio.Future()


def _is_running(process_id: int) -> bool:
    try:
        if sys.platform == "win32":  # there, signal 0 is Ctrl-C
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
            try:
                return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
            finally:
                _winapi.CloseHandle(handle)
        os.kill(process_id, 0)
    except PermissionError:
        return True  # it is another user's
    except OSError:
        return False
    return True
