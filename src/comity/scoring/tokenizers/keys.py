"""Normalised words as 64-bit numbers, which arrays can sort and look up far faster than strings."""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices
from comity.scoring.text.normalise import membership

Keys = NDArray[np.uint64]

WIDTH = 8
"""The bytes in a key. A longer word is read as overlapping stretches of this many."""
_STRIDE = 5
_MASKS = np.array([2 ** (8 * length) - 1 for length in range(WIDTH + 1)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_is_word = membership(string.ascii_lowercase + string.digits + "*'@$#%")


@dataclass(frozen=True)
class Words:
    """The keys of a batch of texts, in order. Text `n` has `keys[bounds[n]:bounds[n + 1]]`."""

    keys: Keys
    bounds: Indices
    spans: Indices
    """(words, 2): where each whole word lies in the texts, joined by spaces."""
    word_of: Indices
    """The row of `spans` that each key is from."""


def split_words(texts: Sequence[str]) -> Words:
    """Split normalised texts into words."""
    joined = " ".join(["", *texts, " " * WIDTH]).encode("ascii")
    word = _is_word(np.frombuffer(joined, np.uint8))
    spans = np.flatnonzero(word[1:] != word[:-1]).reshape(-1, 2)
    lengths = spans[:, 1] - spans[:, 0]
    spare = np.maximum(lengths - WIDTH, 0)
    counts = (spare + 2 * _STRIDE - 1) // _STRIDE
    firsts = np.cumsum(counts) - counts
    word_of = np.repeat(np.arange(len(spans)), counts)
    # The last stretch ends with the word, so "hitchcock" never yields a short word of its own.
    offsets = np.minimum((np.arange(len(word_of)) - firsts[word_of]) * _STRIDE, spare[word_of])
    starts = spans[:, 0][word_of] + offsets
    at_every_byte: Keys = np.ndarray(len(joined) - WIDTH, "<u8", joined, offset=1, strides=(1,))
    keys = at_every_byte[starts] & _MASKS[np.minimum(lengths, WIDTH)][word_of]
    edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    return Words(keys, np.searchsorted(starts, edges), spans, word_of)


class KeyTable:
    """Finds a key's place among known keys, from 1; an unknown key gets 0.

    There is one probe a key. Where two known keys share a slot the earlier wins, so list the
    commonest first.
    """

    def __init__(self, known: Keys) -> None:
        self.known = known
        self._keys = np.concatenate([np.zeros(1, np.uint64), known])
        bits = (8 * len(known)).bit_length() or 1
        self._shift = np.uint64(64 - bits)
        self._slots = np.zeros(2**bits, np.int32)
        self._slots[self._slot(known)[::-1]] = np.arange(len(known), 0, -1)

    def find(self, keys: Keys) -> NDArray[np.int32]:
        places = self._slots.take(self._slot(keys))
        places *= self._keys.take(places) == keys
        return places

    def _slot(self, keys: Keys) -> NDArray[np.int64]:
        return ((keys * _GOLDEN) >> self._shift).view(np.int64)
