"""A batch of texts as one array of bytes, which a few array operations can search."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices, Mask

Bytes = NDArray[np.uint8]

MARGIN = 8
"""The spaces before and after a batch, which let any search look this far to either side."""


def within(data: Bytes, first: str, last: str) -> Mask:
    """Say which bytes lie in a range of characters. Lower ones wrap round to high values."""
    return data - np.uint8(ord(first)) <= ord(last) - ord(first)


def membership(characters: str) -> Callable[[Bytes], Mask]:
    """Return a function that says which bytes of an array are among `characters`."""
    table = bytes(chr(code) in characters for code in range(256))
    return lambda data: np.frombuffer(data.tobytes().translate(table), np.bool_)


def eight_bytes_at(data: Bytes, starts: Indices) -> NDArray[np.uint64]:
    """Return the eight bytes from each start as one number, the first byte lowest."""
    at_every_byte: NDArray[np.uint64] = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    return at_every_byte[starts]


class Batch:
    """Texts joined by spaces, one byte a character: any that is not ASCII becomes "?"."""

    def __init__(self, texts: Sequence[str]) -> None:
        margin = b" " * (MARGIN - 1)
        pieces = [margin, *[text.encode("ascii", "replace") for text in texts], margin]
        self.data: Bytes = np.frombuffer(b" ".join(pieces), np.uint8)
        self._starts = (np.fromiter(map(len, pieces), np.intp, len(pieces)) + 1).cumsum()

    def rows_by_character(self, found: Mask) -> dict[str, list[int]]:
        """Return, for each character that is `found` anywhere, the rows in which it is."""
        indices = found.nonzero()[0]
        rows: dict[str, list[int]] = {}
        for pair in dict.fromkeys((self._rows(indices) << 8 | self.data[indices]).tolist()):
            rows.setdefault(chr(pair & 255), []).append(pair >> 8)
        return rows

    def starts_of(self, sought: str) -> Mask:
        """Say at which bytes a short string starts."""
        found: Mask = self.data == ord(sought[0])
        for offset, character in enumerate(sought[1:], 1):
            found[:-offset] &= self.data[offset:] == ord(character)
        return found

    def _rows(self, indices: Indices) -> Indices:
        return self._starts.searchsorted(indices, "right") - 1

    def by_text(self, indices: Indices) -> Iterator[tuple[int, list[int]]]:
        """Yield each row that holds any of the rising `indices`, with them as indices into it."""
        if not indices.size:
            return
        rows = self._rows(indices)
        local = (indices - self._starts[rows]).tolist()
        firsts = np.flatnonzero(rows[1:] != rows[:-1]) + 1
        bounds = [0, *firsts.tolist(), len(local)]
        for row, start, end in zip(rows[bounds[:-1]].tolist(), bounds, bounds[1:], strict=False):
            yield row, local[start:end]
