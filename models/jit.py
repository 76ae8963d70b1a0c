"""Kernels that Numba compiles on first use."""

import logging
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, cast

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


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compiles once per install and runs without the GIL."""
    return cast(Function, _Kernel(function))
