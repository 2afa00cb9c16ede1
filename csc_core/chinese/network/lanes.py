"""Two batches at once, each on half of torch's threads.

One batch on all of them leaves cores idle, since its matrices are small and Python runs between.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

import torch

_LANES = 2  # more would only queue for the interpreter
_POLL_SECONDS = 0.01


class Lanes:
    """`watch` is called often, and only on the thread that made this. It may raise to stop all."""

    def __init__(self, watch: Callable[[], None]) -> None:
        self._watch, self._owner, self._stopped = watch, threading.current_thread(), False

    def pause(self) -> None:
        """For a task to call wherever it can be given up."""
        if threading.current_thread() is self._owner:
            self._watch()
        elif self._stopped:
            raise CancelledError

    def run(self, tasks: Sequence[Callable[[], None]], *, parallel: bool) -> None:
        threads = torch.get_num_threads()
        if not parallel or min(threads, len(tasks)) < _LANES:
            for task in tasks:
                self._watch()
                task()
            return
        pool = ThreadPoolExecutor(_LANES, "lane", torch.set_num_threads, (threads // _LANES,))
        try:
            pending = deque(map(pool.submit, tasks))
            while pending:
                self._watch()
                if wait([pending[0]], _POLL_SECONDS).done:
                    pending.popleft().result()
        finally:
            self._stopped = True
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)  # which is also the default of every new thread
