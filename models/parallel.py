"""Running blocks of work on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache

requested_jobs: ContextVar[int | None] = ContextVar("requested_jobs", default=None)


def jobs() -> int:
    return requested_jobs.get() or _cores()


@cache
def _cores() -> int:
    from joblib import cpu_count  # It heeds a container's limits.

    return int(cpu_count())


def blocks(size: int, step: int) -> list[slice]:
    """Blocks never depend on the number of jobs, so neither do sums over them."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def map_ahead[Item, Result](work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    return (
        map(work, items) if threads == 1 else in_order(ThreadPoolExecutor(threads), _in_context(work), items, threads)
    )


def side_by_side[Item, Result](first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """For two jobs of which at least one spends its time in NumPy or a kernel."""
    if jobs() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(copy_context().run, second)
        return first(), later.result()


def _in_context[Item, Result](work: Callable[[Item], Result]) -> Callable[[Item], Result]:
    context = copy_context()
    return lambda item: context.copy().run(work, item)


def in_order[Item, Result](
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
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


def map_blocks[Result](work: Callable[[slice], Result], size: int, step: int) -> Iterator[Result]:
    parts = blocks(size, step)
    return map_ahead(work, parts, jobs()) if len(parts) > 1 else map(work, parts)


def run_blocks(work: Callable[[slice], None], size: int, step: int) -> None:
    """For work that writes its own part of a shared array."""
    for _ in map_blocks(work, size, step):
        pass
