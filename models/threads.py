"""Compiled kernels, and running them over blocks of work on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar, cast

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

requested_jobs: ContextVar[int | None] = ContextVar("requested_jobs", default=None)


def kernel(function: Function) -> Function:
    """Compiles once per install and runs without the GIL."""
    from numba import njit

    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def jobs() -> int:
    from joblib import cpu_count

    return requested_jobs.get() or int(cpu_count())


def blocks(size: int, step: int) -> list[slice]:
    """Blocks never depend on the number of jobs, so neither do sums over them."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Results in order, with only a few items under way, so that neither items nor results pile up."""
    pool = ThreadPoolExecutor(threads)
    under_way: deque[Future[Result]] = deque()
    try:
        for item in items:
            under_way.append(pool.submit(work, item))
            if len(under_way) > 2 * threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def map_blocks(work: Callable[[slice], Result], size: int, step: int) -> Iterator[Result]:
    parts = blocks(size, step)
    return map_ahead(work, parts, jobs()) if len(parts) > 1 else map(work, parts)


def run_blocks(work: Callable[[slice], None], size: int, step: int) -> None:
    """For work that writes its own part of a shared array."""
    for _ in map_blocks(work, size, step):
        pass
