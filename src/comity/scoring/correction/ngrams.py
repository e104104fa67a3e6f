"""Text in any script as a set of hashed character n-grams."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats, Indices
from comity.scoring.text.steps import TextStep, apply_steps

Hashes = NDArray[np.uint32]

_ASCII = re.compile("[\0-\x7f]+")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@dataclass(frozen=True)
class Features:
    """A sparse matrix with an entry for each distinct n-gram of each text, in order of text."""

    rows: Indices
    hashes: Hashes
    values: Floats


@dataclass(frozen=True)
class CharacterNgrams:
    """Reads a text twice: folded to ASCII, which undoes disguises, and in its own script."""

    type: ClassVar[str] = "character-ngrams"
    text_steps: Sequence[TextStep]
    """The steps that fold it."""
    folded_sizes: Sequence[int] = (2, 3, 4, 5)
    script_sizes: Sequence[int] = (1, 2, 3)
    """For the characters outside ASCII, of which one may be a whole word."""
    smoothing: float = 30.0
    """A text of n n-grams gives each the value 1 / sqrt(n + smoothing)."""

    def features(self, texts: Sequence[str]) -> Features:
        folded, own = apply_steps(self.text_steps, texts), list(map(_own_script, texts))
        found = [*_keys(folded, self.folded_sizes, 1), *_keys(own, self.script_sizes, 2)]
        keys = np.sort(np.concatenate(found))
        keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
        rows = (keys >> _HALF).astype(np.intp)
        values = (np.bincount(rows) + self.smoothing).astype(np.float32) ** -0.5
        return Features(rows, keys.astype(np.uint32), values[rows])


def _own_script(text: str) -> str:
    if text.isascii():
        return ""
    return _ASCII.sub(" ", unicodedata.normalize("NFC", text).casefold())


def _keys(texts: list[str], sizes: Sequence[int], seed: int) -> Iterator[NDArray[np.uint64]]:
    """For each size, yield a key an n-gram: its text's row, above 32 bits of its hash."""
    padded = [text and f" {text} " for text in texts]
    joined = "".join(padded).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(joined, "<u4").astype(np.uint64)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), list(map(len, padded)))
    hashes = np.full(len(codes) + 1, seed, np.uint64)
    for size in range(1, max(sizes) + 1):
        # Item i becomes the hash of the `size` characters from i, by taking in the last of them.
        hashes = (hashes[:-1] + codes[size - 1 :]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        if size in sizes:
            first = rows[: len(hashes)]
            yield (first << _HALF | hashes >> _HALF)[first == rows[size - 1 :]]
