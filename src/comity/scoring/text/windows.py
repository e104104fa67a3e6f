"""Cutting text into overlapping windows, so that all of it is read, and into sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from comity.scoring.arrays import Floats, Indices, sigmoid

_BETWEEN_CLAUSES = re.compile(r"[,;:] | [-|/*~]{1,3} ")


def split_sentences(text: str) -> list[str]:
    """Split at each line break, and at the space after each full stop, "!" or "?"."""
    return text.replace(". ", ".\n").replace("! ", "!\n").replace("? ", "?\n").split("\n")


def split_clauses(sentence: str) -> list[str]:
    """Split at the commas, semicolons, dashes and the like between words, which are dropped."""
    return _BETWEEN_CLAUSES.split(sentence)


@dataclass(frozen=True)
class Windows:
    """Overlapping windows, of which each label takes the worst."""

    type: ClassVar[str] = "sliding"
    size: int
    """The most characters in a window."""
    overlap: float = 1 / 6
    """About how much of a window its neighbour shares, so that a short sentence is whole in one."""
    length_penalty: float = 0.0
    """How far an unsure logit falls each time that a text's windows double in number."""
    most_penalised: int = 4
    """The number of windows past which the penalty stops growing."""

    def __post_init__(self) -> None:
        if not isinstance(self.size, int) or self.size < 12:
            raise ValueError(f"a window's size is {self.size!r}, not a whole number from 12")
        if not (0 <= self.overlap <= 0.25 and 0 <= self.length_penalty <= 2):
            raise ValueError("overlap must be from 0 to 0.25, and length_penalty from 0 to 2")
        if not self.most_penalised >= 1:
            raise ValueError("most_penalised must be at least 1")

    def bounds(self, text: str) -> list[tuple[int, int]]:
        """Return each window's (start, end), cut at spaces if possible."""
        size, shared = self.size, int(self.size * self.overlap)
        bounds, start = [], 0
        while len(text) - start > size:
            end = text.rfind(" ", start + size - shared, start + size)
            end = start + size if end < 0 else end
            bounds.append((start, end))
            start = text.rfind(" ", end - 2 * shared, end - shared) + 1 or end - shared
        bounds.append((start, len(text)))
        return bounds

    def split(self, text: str) -> list[str]:
        if len(text) <= self.size:
            return [text]
        return [text[start:end] for start, end in self.bounds(text)]

    def split_all(self, texts: list[str]) -> tuple[list[str], Indices]:
        """Return all the texts' windows in order, and how many each text has."""
        windows, counts, done = [], np.ones(len(texts), np.intp), 0
        for row in self._rows_to_split(texts):
            parts = self.split(texts[row])
            windows += texts[done:row] + parts
            counts[row], done = len(parts), row + 1
        return windows + texts[done:], counts

    def worst(self, logits: Floats, counts: Indices) -> Floats:
        """Reduce the logits (windows, labels) of `split_all`'s windows to (texts, labels)."""
        if len(logits) == len(counts):
            return logits
        worst: Floats = np.maximum.reduceat(logits, np.cumsum(counts) - counts)
        # Every window is one more chance of a stray high score, but a sure one is left alone.
        doublings = np.log2(np.minimum(counts, self.most_penalised), dtype=np.float32)
        worst -= self.length_penalty * doublings[:, None] * sigmoid(-worst)
        return worst

    def _rows_to_split(self, texts: list[str]) -> Sequence[int]:
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        return np.flatnonzero(lengths > self.size).tolist()


@dataclass(frozen=True)
class WindowsAndSentences(Windows):
    """Also takes each sentence as a window, in a text that is very long or repeats itself."""

    type = "sliding-and-sentences"
    very_long: int = 2500
    repeats: int = 2

    def split(self, text: str) -> list[str]:
        *earlier, last = split_sentences(text)
        found = [*(sentence.removesuffix(".") for sentence in earlier), last]
        distinct = dict.fromkeys(found)
        padded = len(text) >= self.very_long or len(found) - len(distinct) >= self.repeats
        if not (earlier and padded):
            return super().split(text)
        return super().split(text) + [each for each in distinct if 0 < len(each) <= self.size]

    def _rows_to_split(self, texts: list[str]) -> Sequence[int]:
        return range(len(texts))
