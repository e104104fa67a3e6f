"""A large list of words, with how often each is written and which are misspellings."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 1
"""The row of every word that the lexicon lacks. Row 0 is padding."""
UNIT = -0.125
"""Log-probabilities are stored in steps of this size."""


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
    def load(cls, path: Path) -> Lexicon:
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
    def row_of(self) -> dict[str, int]:
        """The row of every word. A misspelling has that of its usual spelling."""
        return dict(zip(self.words, abs(self.rows).tolist(), strict=True))

    @cached_property
    def misspellings(self) -> dict[str, str]:
        """The usual spelling of each word that is a misspelling."""
        wrong = np.flatnonzero(self.rows < 0)
        pairs = zip(wrong.tolist(), self.owners()[-self.rows[wrong]].tolist(), strict=True)
        return {self.words[index]: self.words[owner] for index, owner in pairs}

    @cached_property
    def log_probabilities(self) -> tuple[dict[str, float], dict[str, float]]:
        """`used` and `disguised` by word, for the words that have them."""
        words = np.array(self.words, object)
        used, disguised = (
            dict(zip(words[units > 0], (units[units > 0] * UNIT).tolist(), strict=True))
            for units in (self.used, self.disguised)
        )
        return used, disguised
