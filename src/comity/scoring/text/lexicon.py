"""A large list of words, with how often each is written and which are misspellings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 1
"""The row of every word that the lexicon lacks. Row 0 is padding."""
UNIT = -0.125
"""Log-probabilities are stored in steps of this size."""
_NEW_WORD = -9.0


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words, and arrays with a value for each."""

    words: list[str]
    rows: NDArray[np.int32]
    """Its row of the network's table, which rare words share with the first word that has it.

    A negative row makes it a misspelling of that row's first word.
    """
    used: NDArray[np.uint8]
    disguised: NDArray[np.uint8]
    """Log-probabilities, in units, of being written at all and of being the word that a writer
    disguises. 0 marks a word with no rating; only those rated as disguised are candidates.
    """

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        with np.load(path) as stored:
            words = stored["words"].tobytes().decode().split()
            return cls(words, stored["rows"], stored["used"], stored["disguised"])

    def save(self, path: Path) -> None:
        words = np.frombuffer(" ".join(self.words).encode(), np.uint8)
        np.savez_compressed(
            path, words=words, rows=self.rows, used=self.used, disguised=self.disguised
        )

    @property
    def size(self) -> int:
        """The number of rows."""
        return int(self.rows.max()) + 1

    def owners(self) -> NDArray[np.intp]:
        """Return, for each row, the index of the first word that has it."""
        owners = np.zeros(self.size, np.intp)
        indices = np.flatnonzero(self.rows > 0)[::-1]
        owners[self.rows[indices]] = indices
        return owners

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The usual spelling of every word, which for most is the word itself."""
        spellings = dict(zip(self.words, self.words, strict=True))
        wrong = np.flatnonzero(self.rows < 0)
        for index, owner in zip(wrong, self.owners()[-self.rows[wrong]], strict=True):
            spellings[self.words[index]] = self.words[owner]
        return spellings

    @cached_property
    def log_probabilities(self) -> tuple[dict[str, float], dict[str, float]]:
        """`used` and `disguised` by word, for the words that have them."""
        words = np.array(self.words, object)
        used, disguised = (
            dict(zip(words[units > 0], (units[units > 0] * UNIT).tolist(), strict=True))
            for units in (self.used, self.disguised)
        )
        return used, disguised

    def without_own_row(self, wanted: Iterable[str]) -> list[str]:
        """Return the wanted words that are unknown, or share another word's row."""
        settled = {*self.owners()[UNKNOWN + 1 :].tolist(), *np.flatnonzero(self.rows < 0).tolist()}
        skipped = {self.words[index] for index in settled}
        return [word for word in wanted if word not in skipped]

    def extended(self, new: list[str]) -> "Lexicon":
        """Return the lexicon with a further row for each word, which becomes a candidate too."""
        moved = set(new)
        kept = np.array([word not in moved for word in self.words])
        rates = [round(_NEW_WORD / UNIT) * (word.isalpha() and len(word) > 3) for word in new]
        return Lexicon(
            [*compress(self.words, kept), *new],
            np.append(self.rows[kept], self.size + np.arange(len(new), dtype=np.int32)),
            np.append(self.used[kept], np.array(rates, np.uint8)),
            np.append(self.disguised[kept], np.array(rates, np.uint8)),
        )
