"""A large list of words, with how often each is written and which are misspellings."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.spelling import Speller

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
    """The speller's log-probabilities, in units; 0 for a word that it does not rate."""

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
        """Return, for each row, the place of the first word that has it."""
        owners = np.zeros(self.size, np.intp)
        places = np.flatnonzero(self.rows > 0)[::-1]
        owners[self.rows[places]] = places
        return owners

    def speller(self, costs: SpellingCosts | None = None) -> Speller:
        words = np.array(self.words, object)
        usual = np.where(self.rows < 0, words[self.owners()[abs(self.rows)]], words)
        used, disguised = (
            dict(zip(words[units > 0], (units[units > 0] * UNIT).tolist(), strict=True))
            for units in (self.used, self.disguised)
        )
        return Speller(
            dict(zip(self.words, usual.tolist(), strict=True)),
            used,
            disguised,
            costs or SpellingCosts(),
        )

    def without_own_row(self, wanted: Iterable[str]) -> list[str]:
        """Return the wanted words that are unknown, or share another word's row."""
        settled = {*self.owners()[UNKNOWN + 1 :].tolist(), *np.flatnonzero(self.rows < 0).tolist()}
        skipped = {self.words[place] for place in settled}
        return [word for word in wanted if word not in skipped]

    def extended(self, new: list[str]) -> "Lexicon":
        """Return the lexicon with a further row for each word, which the speller may then guess."""
        moved = set(new)
        kept = np.array([word not in moved for word in self.words])
        rates = [round(_NEW_WORD / UNIT) * (word.isalpha() and len(word) > 3) for word in new]
        return Lexicon(
            [*compress(self.words, kept), *new],
            np.append(self.rows[kept], self.size + np.arange(len(new), dtype=np.int32)),
            np.append(self.used[kept], np.array(rates, np.uint8)),
            np.append(self.disguised[kept], np.array(rates, np.uint8)),
        )
