"""Makes long calls so that Ctrl-C stops them and their progress is heard."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from . import _core
from .errors import KEYWORDS, translated

Progress = Callable[[float], object]
Result = TypeVar("Result")


@cache
def helpers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads. They last, since PROJ is slow to start."""
    return ThreadPoolExecutor(64, f"switchback-{process}")


def watched(
    work: Callable[[_core.Watch], Result],
    progress: Progress | None = None,
    keywords: dict[str, str] = KEYWORDS,
) -> Result:
    """Only the main thread hears signals, and only between calls, so it waits for a helper.

    That may outlast an interrupted call, so `work` must refer to whatever owns the data it reads.
    """
    watch = _core.Watch()
    with translated(keywords):
        if progress is None and threading.current_thread() is not threading.main_thread():
            return work(watch)
        running = threading.Lock()
        running.acquire()
        future = helpers(os.getpid()).submit(work, watch)
        future.add_done_callback(lambda _: running.release())
        try:
            while not running.acquire(timeout=0.05):
                if progress:
                    progress(watch.done)
        except BaseException:
            watch.stop()
            running.acquire(timeout=0.5)
            raise
        result = future.result()
    if progress:
        progress(1.0)
    return result
