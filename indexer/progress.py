"""Progress bars on standard error."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # Its thread would rule out forking.


def bar(label: str, total: int | None = None, unit: str = "steps") -> tqdm[Any]:
    return _Bar(desc=label, total=total, unit=f" {unit}", leave=False, mininterval=0.3, dynamic_ncols=True)


def track[Item](items: Iterable[Item], label: str, total: int | None = None, unit: str = "steps") -> Iterable[Item]:
    with bar(label, total, unit) as progress:
        progress.iterable = items
        yield from progress
