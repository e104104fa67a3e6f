"""Stopping a long piece of scoring whose result is no longer wanted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_cancelled: ContextVar[Callable[[], bool]] = ContextVar("is_cancelled", default=lambda: False)


class Cancelled(BaseException):
    """Raised at a checkpoint. Like an interrupt, it passes through `except Exception`."""


@contextmanager
def cancel_when(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Have each `checkpoint` inside the block ask `is_cancelled`."""
    token = _is_cancelled.set(is_cancelled)
    try:
        yield
    finally:
        _is_cancelled.reset(token)


def checkpoint() -> None:
    """Raise `Cancelled` if the caller has given up. Long loops call this between their steps."""
    if _is_cancelled.get()():
        raise Cancelled
