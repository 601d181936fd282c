"""Many cores or many machines behind one interface: `concurrent.futures.Executor`."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from .errors import InputError
from .processes import kill_family
from .startup import spare_imports_from_collection

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 0.25
"""On Windows, Ctrl-C does not break a wait."""
MOST_WINDOWS_WORKERS = 61
"""ProcessPoolExecutor's limit there."""


@dataclass(frozen=True)
class Pool:
    executor: Executor
    size: int
    """How many tasks run at once."""

    def map(self, function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
        """Outcomes in the order of the tasks. Unlike `Executor.map` it draws few tasks ahead, so memory stays flat."""
        running: deque[Future[Outcome]] = deque()
        for task in tasks:
            running.append(self.executor.submit(function, task))
            while running and (running[0].done() or len(running) > 2 * self.size):
                yield _outcome(running.popleft())
        while running:
            yield _outcome(running.popleft())


def _outcome(future: Future[Outcome]) -> Outcome:
    while not wait([future], PATIENCE_SECONDS).done:
        pass
    return future.result()


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"--workers is {workers}; give 1 or more")


@contextmanager
def open_pool(
    workers: int | None = None, scheduler: str | None = None, *, tasks: int | None = None, apart: bool = False
) -> Iterator[Pool]:
    """A Dask cluster if `scheduler` names one, or else `workers` local processes: by default one for each core.

    No more processes start than there are `tasks`, and a single worker is this process itself unless `apart`.
    """
    check_workers(workers)
    if scheduler:
        with _cluster(scheduler) as pool:
            yield pool
        return
    size = workers or cores()
    size = min(size, size if tasks is None else tasks, MOST_WINDOWS_WORKERS if os.name == "nt" else size)
    if size <= 1 and not apart:
        yield Pool(_InThisProcess(), 1)
        return
    with _processes(size) as executor:
        yield Pool(executor, size)


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    """Ctrl-C or an error ends the workers at once, with all that they started and their temporary files."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker, (scratch,))
        try:
            yield executor
        except BaseException as error:
            for pid in list(executor._processes):
                kill_family(pid)
            # The executor would wait for ever for the rest of an outcome that a worker had begun to send.
            executor._result_queue._writer.close()  # type: ignore[attr-defined]
            if isinstance(error, BrokenProcessPool):
                raise InputError("a worker was killed, as happens when memory runs out; use fewer --workers") from error
            raise
        finally:
            executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; run: pip install "dask[distributed]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}; start one with: dask scheduler") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers; start some with: dask worker") from None
        yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))


class _InThisProcess(Executor):
    def submit(self, function: Callable[..., Outcome], /, *arguments: Any, **keywords: Any) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        try:
            future.set_result(function(*arguments, **keywords))
        except Exception as error:
            future.set_exception(error)
        return future


def _start_worker(scratch: str) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when its parent does, even one that was killed."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            shutil.rmtree(scratch, ignore_errors=True)
            kill_family(os.getpid())

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    spare_imports_from_collection()
    tempfile.tempdir = scratch
    threading.Thread(target=follow, daemon=True).start()
