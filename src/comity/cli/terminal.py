"""Showing things on a terminal."""

import logging
import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or forge a line."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def table(rows: Sequence[Sequence[str]]) -> str:
    """Align rows: the first column to the left, the others to the right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)])
        for row in rows
    )


@contextmanager
def progress(name: str, *, log_every: float = math.inf) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done, and shows it with the time left.

    With no terminal to draw on, it logs a line each time that `log_every` seconds have passed.
    """
    from tqdm import tqdm

    logged = monotonic()
    shape = "{l_bar}{bar}| {elapsed}, {remaining} left"
    with tqdm(
        desc=name,
        total=1.0,
        bar_format=shape,
        disable=not sys.stderr.isatty(),
        leave=False,
        smoothing=0,
    ) as bar:

        def report(share: float) -> None:
            nonlocal logged
            if bar.disable and monotonic() - logged >= log_every:
                logged = monotonic()
                logging.getLogger(__name__).info("%s: %.0f%% done", name, 100 * share)
            bar.update(min(share, 1.0) - bar.n)

        yield report
