"""Worker processes that end with their parent."""

import io
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import cast

from taiyaku.indexer.errors import TaiyakuError
from taiyaku.models.parallel import in_order, jobs, requested_jobs

KILLED = "a worker process was killed, perhaps for lack of memory. Try fewer --jobs"


def can_fork() -> bool:
    """Forking takes milliseconds where starting Python takes half a second, but is safe only without threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def map_in_processes[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in order. Each worker meets its items in order too."""
    if multiprocessing.current_process().daemon:  # Such a process may have no children.
        yield from map(work, items)
        return
    try:
        yield from in_order(_pool(), work, items, jobs())
    except BrokenExecutor:
        raise TaiyakuError(KILLED) from None


@contextmanager
def in_background[Result](work: Callable[[], Result], in_parallel: bool) -> Iterator[Callable[[], Result]]:
    """Yields a call that gives the result. In parallel, the work starts at once in a fork, without progress bars."""
    if not in_parallel or not can_fork() or jobs() == 1 or multiprocessing.current_process().daemon:
        yield work
        return
    context = multiprocessing.get_context("fork")
    (receiver, sender) = context.Pipe(duplex=False)
    parent = os.getpid()

    def run() -> None:
        _follow(parent)
        requested_jobs.set(1)
        sys.stderr = io.StringIO()
        try:
            sender.send((work(), None))
        except Exception as error:
            sender.send((None, error))

    def result() -> Result:
        try:
            value, error = receiver.recv()
        except EOFError:
            raise TaiyakuError(KILLED) from None
        if error:
            raise error
        return cast(Result, value)

    process = context.Process(target=run)
    try:
        with _uninterrupted():
            process.start()
        sender.close()
        yield result
    finally:
        if process.pid:
            process.kill()
            process.join()
        receiver.close()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C. Raised inside Python's hooks around a fork, it would be lost, and leave their locks held."""
    pressed: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def _pool() -> Executor:
    if can_fork():
        forked = ProcessPoolExecutor(jobs(), multiprocessing.get_context("fork"), _follow, (os.getpid(),))
        with _uninterrupted():
            forked.submit(int)  # The first task starts every worker.
        return forked
    # Unlike multiprocessing's spawn, loky does not run the user's script again in each worker.
    from joblib.externals import loky

    pool: Executor = loky.ProcessPoolExecutor(min(jobs(), 60), initializer=_follow, initargs=(os.getpid(),))
    return pool


def _follow(parent: int) -> None:
    def watch() -> None:
        if sys.platform == "win32":  # There, the parent's id stays after it has gone.
            import _winapi

            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
        else:
            while os.getppid() == parent:
                time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    threading.Thread(target=watch, daemon=True).start()
