"""Progress bars on standard error."""

from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def bar(label: str, total: int | None = None, unit: str = "steps") -> "tqdm[Any]":
    return tqdm(desc=label, total=total, unit=f" {unit}", leave=False, mininterval=0.3, dynamic_ncols=True)


def track(items: Iterable[Item], label: str, total: int | None = None, unit: str = "steps") -> Iterable[Item]:
    with bar(label, total, unit) as progress:
        for item in items:
            yield item
            progress.update()
