"""Running independent jobs in a pool of processes, on the cores of this machine."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from pbem.errors import Refusal

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_ON_WINDOWS = 61


class ParallelMap(Protocol):
    """The signature of `parallel_map`, which a cluster offers too."""

    def __call__(self, work: Callable[[Job], Result], jobs: Iterable[Job], /) -> Iterator[Result]: ...


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(work: Callable[[Job], Result], jobs: Iterable[Job], processes: int | None = None) -> Iterator[Result]:
    """The results, in the order of the jobs. `work` and the jobs must pickle.

    No worker outlives the caller: on an error, on Ctrl-C or if the results are abandoned, they are stopped at once.
    """
    jobs = list(jobs)
    processes = min(processes or cores(), len(jobs), _MAX_ON_WINDOWS if sys.platform == "win32" else len(jobs))
    if processes <= 1:
        yield from map(work, jobs)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children

    others = set(active_children())
    with ProcessPoolExecutor(processes, initializer=_start_worker) as pool:
        try:
            with _sigint_blocked():
                futures = [pool.submit(work, job) for job in jobs][::-1]
            while futures:
                yield futures.pop().result()
        except BrokenProcessPool:
            raise Refusal("a worker process was killed, perhaps for want of memory; try fewer at once") from None
        except BaseException as stop:
            for worker in set(active_children()) - others:
                worker.kill()
            if isinstance(stop.__context__, KeyboardInterrupt):  # it came in the middle of a wait, and broke its lock
                raise KeyboardInterrupt from None
            raise


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Workers inherit the signal mask. Without it, Ctrl-C makes a worker that is still starting print a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """A worker ignores Ctrl-C, which the parent handles, and exits when the parent does, even if that was killed."""
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
