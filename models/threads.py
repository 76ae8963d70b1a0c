"""Compiled kernels, and running them over blocks of work on all cores."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

requested_jobs: ContextVar[int | None] = ContextVar("requested_jobs", default=None)
_preparing = Lock()


class _Kernel:
    """Puts off importing Numba, which takes a third of a second, until a kernel runs."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._compiled: Any = None

    def _dispatcher(self) -> Any:
        if self._compiled is None:
            with _preparing:
                from numba import njit

                _announce_compiling()
                self._compiled = self._compiled or njit(cache=True, nogil=True, error_model="numpy")(self._function)
        return self._compiled

    def __call__(self, *arguments: object) -> object:
        return self._dispatcher()(*arguments)

    @property
    def _numba_type_(self) -> object:
        """Lets one kernel call another."""
        return self._dispatcher()._numba_type_


@cache
def _announce_compiling() -> None:
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if function.__module__.startswith("taiyaku."):
                name = function.__module__.rpartition(".")[2].replace("_", " ")
                _announce(name)

        def on_end(self, ended: Any) -> None: ...

    event.register("numba:compile", Announcer())  # type: ignore[no-untyped-call]


@cache
def _announce(name: str) -> None:
    logging.getLogger("taiyaku").info("\rFirst run: compiling the kernels for %s", name.ljust(50))


def kernel(function: Function) -> Function:
    """Compiles once per install and runs without the GIL."""
    return cast(Function, _Kernel(function))


def jobs() -> int:
    return requested_jobs.get() or _cores()


@cache
def _cores() -> int:
    from joblib import cpu_count  # It heeds a container's limits.

    return int(cpu_count())


def blocks(size: int, step: int) -> list[slice]:
    """Blocks never depend on the number of jobs, so neither do sums over them."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    return (
        map(work, items) if threads == 1 else in_order(ThreadPoolExecutor(threads), _in_context(work), items, threads)
    )


def _in_context(work: Callable[[Item], Result]) -> Callable[[Item], Result]:
    context = copy_context()
    return lambda item: context.copy().run(work, item)


def in_order(pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Only a few items are under way, so that neither items nor results pile up. The pool is shut down after."""
    under_way: deque[Future[Result]] = deque()
    try:
        for item in items:
            under_way.append(pool.submit(work, item))
            if len(under_way) > 2 * workers:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        for future in under_way:
            future.cancel()
        pool.shutdown()


def map_blocks(work: Callable[[slice], Result], size: int, step: int) -> Iterator[Result]:
    parts = blocks(size, step)
    return map_ahead(work, parts, jobs()) if len(parts) > 1 else map(work, parts)


def run_blocks(work: Callable[[slice], None], size: int, step: int) -> None:
    """For work that writes its own part of a shared array."""
    for _ in map_blocks(work, size, step):
        pass
