"""Normalised words as 64-bit keys, which arrays can sort and look up far faster than strings.

A key is a word's ASCII bytes read as one little-endian number, so the first letter is the lowest
byte, and the bytes past the word's end are zero:

    "idiot"  ->  69 64 69 6f 74 00 00 00  ->  0x000000746f696469

A word of more than eight letters gets several keys, for overlapping slices of it:

    "misunderstanding"  ->  "misunder", "derstand", "standing"
"""

import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices
from comity.scoring.text.normalise import membership

WordKeys = NDArray[np.uint64]

WIDTH = 8
"""The bytes in a key."""
_STRIDE = 5  # How far apart the slices of a long word start.
_FIRST_BYTES = np.array([2 ** (8 * length) - 1 for length in range(WIDTH + 1)], np.uint64)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: Fibonacci hashing.
_SHARED_SLOT = -1
_is_word = membership(string.ascii_lowercase + string.digits + "*'@$#%")


@dataclass(frozen=True)
class Words:
    """The keys of a batch of texts, in order. Text `n` has `keys[bounds[n]:bounds[n + 1]]`."""

    keys: WordKeys
    bounds: Indices
    spans: Indices
    """(words, 2): where each whole word lies in the texts, joined by spaces."""
    word_of: Indices
    """The row of `spans` that each key is from."""


def split_words(texts: Sequence[str]) -> Words:
    """Split normalised texts into words."""
    joined = " ".join(["", *texts, " " * WIDTH]).encode("ascii")
    in_word = _is_word(np.frombuffer(joined, np.uint8))
    spans = np.flatnonzero(in_word[1:] != in_word[:-1]).reshape(-1, 2)
    lengths = spans[:, 1] - spans[:, 0]
    excess = np.maximum(lengths - WIDTH, 0)
    key_counts = (excess + 2 * _STRIDE - 1) // _STRIDE
    first_keys = np.cumsum(key_counts) - key_counts
    word_of = np.repeat(np.arange(len(spans)), key_counts)
    # The last slice ends with the word, so "hitchcock" never yields a short word of its own.
    offsets = np.minimum((np.arange(len(word_of)) - first_keys[word_of]) * _STRIDE, excess[word_of])
    starts = spans[:, 0][word_of] + offsets
    # A view with a stride of one byte: item n is the eight bytes from position n, as a number.
    at_every_byte: WordKeys = np.ndarray(len(joined) - WIDTH, "<u8", joined, offset=1, strides=(1,))
    keys = at_every_byte[starts] & _FIRST_BYTES[np.minimum(lengths, WIDTH)][word_of]
    text_starts = np.zeros(len(texts) + 1, np.intp)
    np.cumsum(np.fromiter(map(len, texts), np.intp, len(texts)) + 1, out=text_starts[1:])
    return Words(keys, np.searchsorted(starts, text_starts), spans, word_of)


class KeyTable:
    """A hash table from each known key to its number in `known`, from 1; any other key gets 0.

    Most keys have a slot to themselves. The few that share one are found by binary search or,
    with `drop_collisions`, only the earliest of them is found.
    """

    def __init__(self, known: WordKeys, *, drop_collisions: bool = False) -> None:
        self._keys = np.concatenate([np.zeros(1, np.uint64), known])
        bits = (8 * len(known)).bit_length() or 1
        self._shift = np.uint64(64 - bits)
        self._numbers = np.zeros(2**bits, np.int32)
        slots = self._slots(known)
        self._numbers[slots[::-1]] = np.arange(len(known), 0, -1)
        if not drop_collisions:
            self._numbers[slots[self._keys[self._numbers[slots]] != known]] = _SHARED_SLOT
        sharing = np.flatnonzero(self._numbers[slots] == _SHARED_SLOT)
        self._sharing_keys, firsts = np.unique(known[sharing], return_index=True)
        self._sharing_numbers = sharing[firsts] + 1

    def find(self, keys: WordKeys) -> NDArray[np.int32]:
        numbers = self._numbers.take(self._slots(keys))
        if len(self._sharing_keys):
            shared = np.flatnonzero(numbers == _SHARED_SLOT)
            nearest = np.searchsorted(self._sharing_keys, keys.take(shared))
            numbers.put(shared, self._sharing_numbers.take(nearest, mode="clip"))
        numbers *= self._keys.take(numbers) == keys
        return numbers

    def _slots(self, keys: WordKeys) -> NDArray[np.int64]:
        return ((keys * _HASH_MULTIPLIER) >> self._shift).view(np.int64)
