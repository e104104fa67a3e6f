"""Reducing texts to what no disguise changes, so that one search finds every candidate term.

A skeleton has no gaps or accents, and one shape for each run of letters that look alike:
"g.0.l.d-sellller" and "goldseller" both give "goidseier".
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from comity.scoring.arrays import Indices, Mask
from comity.scoring.policy.letters import Kind, kind, shape

SEPARATOR = "\0"  # Simplified text has none.
_FIRST_UNSPACED = 0x0E00  # Thai is the first script in Unicode that puts no spaces between words.
_TRIED = 4  # How many places to try at each end of a long run, such as "s s s s s s s s s".


class Skeleton:
    """The skeleton of a batch of simplified texts, and the way back to them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.joined = SEPARATOR.join(["", *texts, ""])
        codes = np.frombuffer(self.joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        met = np.flatnonzero(np.bincount(codes))
        shapes, kinds = np.zeros(met[-1] + 1, np.uint32), np.zeros(met[-1] + 1, np.uint8)
        shapes[met] = [ord(shape(chr(code))) for code in met.tolist()]
        kinds[met] = [kind(chr(code)) for code in met.tolist()]
        kinds[ord(SEPARATOR)] = Kind.SYMBOL
        kinds = kinds.take(codes)
        self._places = np.flatnonzero(kinds >= Kind.SYMBOL)
        shapes = shapes.take(codes[self._places])
        firsts = np.flatnonzero(np.append(True, shapes[1:] != shapes[:-1]) | (shapes == 0))
        self._runs = np.append(firsts, len(shapes))
        self.text = shapes[firsts].tobytes().decode("utf-32-le")
        # No word ends between two letters of an alphabet. This rules out most candidates at once.
        letter = (kinds == Kind.LETTER) & (codes < _FIRST_UNSPACED)
        cuts = np.concatenate([[True], ~(letter[1:] & letter[:-1]), [True]])
        self._may_start, self._may_end = cuts[self._places], cuts[self._places + 1]

    def plausible(self, found: Indices) -> Mask:
        """Return which rows of (term, start, end) in the skeleton could be whole words."""
        starts, ends = (np.append(0, np.cumsum(may)) for may in (self._may_start, self._may_end))
        first, last = found[:, 1], found[:, 2] - 1
        return np.asarray(
            (starts[self._runs[first + 1]] > starts[self._runs[first]])
            & (ends[self._runs[last + 1]] > ends[self._runs[last]])
        )

    def stretches(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the (start, end) in `joined` that a match may stand for, the tightest first.

        There may be several, as a run can span words: the "g" of "big gold" is one run.
        """
        starts = self._options(start, self._may_start)[::-1]
        for first, last in product(starts, self._options(end - 1, self._may_end)):
            if first <= last:
                yield first, last + 1

    def _options(self, run: int, possible: Mask) -> list[int]:
        within = slice(self._runs[run], self._runs[run + 1])
        places: list[int] = self._places[within][possible[within]].tolist()
        del places[_TRIED:-_TRIED]
        return places
