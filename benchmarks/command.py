"""What one run of `csc-lsp check` costs (on Linux). The command line's benchmarks share this."""

import os
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    status: int
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak, which starts from this process's own


def check(*arguments: str | Path, may_fail: bool = False, cached: bool = False) -> Cost:
    command = [Path(sysconfig.get_path("scripts")) / "csc-lsp", "check", *arguments]
    command += [] if cached else ["--no-cache"]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, waited, used = os.wait4(process.pid, 0)
    seconds, status = time.perf_counter() - start, os.waitstatus_to_exitcode(waited)
    if status not in (0, 1) and not may_fail:
        raise SystemExit(f"failed with {status}: {' '.join(map(str, command))}")
    return Cost(status, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
