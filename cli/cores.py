"""Spreading independent jobs over the computer's cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from cli.text.language import current_language, set_language

Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def spread(work: Callable[[Job], Result], jobs: Iterable[Job], processes: int) -> Iterator[Iterator[Result]]:
    """The results, in the order of the jobs. Leaving the block ends the workers at once."""
    if processes < 2:
        yield map(work, jobs)
        return
    # Ctrl-C reaches the whole group. Workers inherit this deafness, and so print no traceback while they start.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        # Spawning is the one method that every system has.
        pool = multiprocessing.get_context("spawn").Pool(processes, _prepare_worker, (current_language(),))
    finally:
        signal.signal(signal.SIGINT, handler)
    with pool:
        yield pool.imap(work, jobs)


def _prepare_worker(language: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows inherits nothing
    set_language(language)
