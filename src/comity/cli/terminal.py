"""Showing things on a terminal."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or forge a line."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def table(rows: Sequence[Sequence[str]]) -> str:
    """Align rows: the first column to the left, the others to the right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


@contextmanager
def progress(name: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done, and shows it with the time left."""
    from tqdm import tqdm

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
            bar.update(min(share, 1.0) - bar.n)

        yield report
