"""Splitting words that were run together, at a small share of a speller's cost.

Array operations find the few long words that are uncommon and have the start of a telling word
inside them. Only those are looked at one by one.
"""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices
from comity.scoring.text.batch import Batch, Bytes, eight_bytes_at, within
from comity.scoring.text.draft import Edit
from comity.scoring.text.words import WordModel

_SHORTEST, _LONGEST = 6, 64
_LETTERS = re.compile(rf"[a-z]{{1,{_LONGEST}}}")
_SLOT_BITS = 18
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: the top bits mix all the others.


def _long_words(data: Bytes) -> tuple[Indices, Indices, NDArray[np.uint64]]:
    """Return the start, end and hash of each run of at least six letters."""
    letter = within(data, "a", "z")
    two = letter[:-1] & letter[1:]
    six = two[:-4] & two[2:-2] & two[4:]
    edges = np.flatnonzero(six[1:] != six[:-1])
    starts, ends = edges[::2] + 1, edges[1::2] + _SHORTEST
    # The first six letters and the last six; a shift drops the other two of eight bytes.
    first, last = eight_bytes_at(data, starts) << 16, eight_bytes_at(data, ends - 8) >> 16
    hashes = (first + (last * _MULTIPLIER) + (ends - starts).view(np.uint64)) * _MULTIPLIER
    return starts, ends, hashes


def _four_letters(data: Bytes, starts: Indices) -> Indices:
    """Return the four characters from each start as a number of 20 bits, five for each."""
    number = np.zeros(len(starts), np.intp)
    for offset in range(4):
        number = number << 5 | data[starts + offset] & 31
    return number


class JoinedWordSplitter:
    """Splits the unknown words of normalised text that have a telling word inside them."""

    def __init__(self, words: WordModel) -> None:
        self._words = words
        # A common word that loses its slot to a commoner one is only looked at needlessly.
        hashes = _long_words(Batch(sorted(words.used, key=words.used.__getitem__)).data)[2]
        self._common = np.zeros(2**_SLOT_BITS, np.uint64)
        self._common[hashes >> 64 - _SLOT_BITS] = hashes
        starts_telling = np.zeros((32,) * 4, np.bool_)
        for word in words.telling_parts:
            starts_telling[tuple(letter & 31 for letter in word[:4].encode())] = True
        self._starts_telling = starts_telling.ravel()

    def edits(
        self, texts: Sequence[str], limit: Callable[[str], int]
    ) -> Iterator[tuple[int, list[Edit]]]:
        """Yield the rows that change, with their edits. `limit` caps the words looked at."""
        batch = Batch(texts)
        starts, ends, hashes = _long_words(batch.data)
        uncommon = self._common.take((hashes >> 64 - _SLOT_BITS).view(np.intp)) != hashes
        if not uncommon.any():
            return
        starts, counts = starts[uncommon], (ends - starts)[uncommon] - 2
        firsts = np.cumsum(counts) - counts
        inside = np.repeat(starts - firsts, counts) + np.arange(counts.sum())
        telling = self._starts_telling.take(_four_letters(batch.data, inside))
        for row, indices in batch.by_text(starts[np.logical_or.reduceat(telling, firsts)]):
            edits = []
            for start in indices[: limit(texts[row])]:
                written = _LETTERS.match(texts[row], start)[0]  # type: ignore[index]
                if (split := self._words.split_if_telling(written)) != written:
                    edits.append((start, start + len(written), split))
            if edits:
                yield row, edits
