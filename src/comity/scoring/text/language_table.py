"""The stored table of words, affixes and letters that tell languages apart."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices
from comity.scoring.text.language_words import Bytes, Keys

UNKNOWN = 0
"""The row of every key that the table lacks."""
_SHORTCUT_BITS = 16


@dataclass(frozen=True)
class Gains:
    """For each row, the few languages that use it: a sparse matrix, stored row by row."""

    starts: Indices
    counts: Bytes
    languages: Bytes
    values: Bytes
    """How much likelier the row is in that language than in one that lacks it, as a log."""


class LanguageTable:
    """One row for each key, in the keys' order, and then one for each letter.

    Odds are natural logs in tenths, so that sums are exact whatever else is in the batch. What
    English text has no use for is read on first need. `recipes/languages` writes the file.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with np.load(path) as stored:
            self.multiplier = np.uint64(stored["multiplier"])
            self.alphabet: Bytes = stored["alphabet"]
            self.odds: NDArray[np.int8] = stored["odds"]
            """For each key, the odds that it is not English."""
            # The gaps between sorted keys compress well when like bytes are stored together.
            gaps = np.stack(list(stored["key_gaps"]), axis=1).view("<u4").ravel()
            common = stored["common_rows"]
        self._keys = gaps.cumsum(dtype=np.uint32)
        self._shortcuts = np.zeros(2**_SHORTCUT_BITS, np.int32)
        self._shortcuts[self._keys[common] >> (32 - _SHORTCUT_BITS)] = common

    def find(self, keys: Keys) -> NDArray[np.int32]:
        """Return each key's row: in one probe for common English words, else by binary search."""
        rows = self._shortcuts.take(keys >> (32 - _SHORTCUT_BITS))
        missed = (self._keys.take(rows) != keys).nonzero()[0]
        if missed.size:
            missed = missed[keys[missed].argsort()]  # In order, the searches share the cache.
            wanted = keys[missed]
            found = self._keys.searchsorted(wanted)
            rows[missed] = found * (self._keys.take(found, mode="clip") == wanted)
        return rows

    @cached_property
    def names(self) -> NDArray[np.str_]:
        """The code that each column of `gains` is reported as."""
        return self._read("names")

    @cached_property
    def priors(self) -> NDArray[np.int64]:
        """The head start of each column of `gains`."""
        return self._read("priors")

    @cached_property
    def gains(self) -> Gains:
        counts = self._read("gain_counts")
        starts = counts.cumsum(dtype=np.intp) - counts
        return Gains(starts, counts, self._read("gain_languages"), self._read("gain_values"))

    @cached_property
    def letter_rows(self) -> NDArray[np.int32]:
        """For each code point, its row in `gains`; `UNKNOWN` for ASCII and for all but letters."""
        letters = self._read("letters").astype(np.int32)
        rows: NDArray[np.int32] = (letters + len(self._keys) - 1) * (letters > 0)
        return rows

    @cached_property
    def look_alikes(self) -> Bytes:
        """Like `alphabet`, but with Cyrillic and Greek letters as the Latin ones they resemble."""
        return self._read("look_alikes")

    @cached_property
    def letter_odds(self) -> Bytes:
        """For each byte of the alphabet, the odds that one such letter adds to an unknown word."""
        return self._read("letter_odds")

    def _read(self, name: str) -> NDArray[Any]:
        with np.load(self._path) as stored:
            array: NDArray[Any] = stored[name]
        return array
