"""Words in any script as 32-bit keys, for a whole batch in a few array operations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices, Mask

Bytes = NDArray[np.uint8]
Keys = NDArray[np.uint32]

# Each character is spelt as one byte, without its case or accent. The bytes come in this order.
SPACE, INVISIBLE, TEXT_START, DIGIT, FIRST_LATIN = range(5)
FIRST_NON_LATIN = FIRST_LATIN + 26
FIRST_UNSPACED = 248
"""From here on, a byte stands for a kind of letter that is written without spaces."""

LONGEST_WORD = 16
"""A key is made from a word's first eight letters and its last eight."""
AFFIX = 4
_LOW_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """The words of a batch, in order. Each text opens with a word that is only `TEXT_START`."""

    characters: NDArray[np.uint32]
    """The code points of the texts, joined."""
    spelling: Bytes
    """A byte for each of `characters`."""
    starts: Indices
    lengths: Indices
    firsts: Indices
    """For each text, the number of its opening word."""


def split_words(texts: Sequence[str], alphabet: Bytes) -> Words:
    """Split texts into words; `alphabet` gives the byte of each code point."""
    # The word lists spell the German sharp s as two letters.
    texts = [text.replace("ß", "ss") for text in texts]
    joined = "   ".join(["", *texts, " " * 8]).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(joined, "<u4")
    spelling = alphabet.take(characters, mode="clip")
    spelling[np.array([1, *(len(text) + 3 for text in texts[:-1])]).cumsum()] = TEXT_START
    if INVISIBLE in spelling.tobytes():
        visible = spelling != INVISIBLE
        characters, spelling = characters[visible], spelling[visible]
    in_word = spelling != SPACE
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0]
    starts = edges[::2] + 1
    firsts = (spelling.take(starts) == TEXT_START).nonzero()[0]
    return Words(characters, spelling, starts, edges[1::2] - edges[::2], firsts)


def holds(words: Words, characters: Mask) -> Mask:
    """Mark the words that hold a marked character, or have one before the next word."""
    held: Mask = np.logical_or.reduceat(characters, words.starts)
    return held


def word_keys(spelling: Bytes, starts: Indices, lengths: Indices, multiplier: np.uint64) -> Keys:
    """Hash each word. The table's `multiplier` is one under which no two of its words collide."""
    eights = _eight_bytes(spelling)
    packed = eights[starts] & _LOW_BYTES.take(lengths, mode="clip")
    long = (lengths > 8).nonzero()[0]
    if long.size:
        rest = lengths[long] - 8
        packed[long] += eights[starts[long] + rest] * _ODD_NUMBER * (2 * rest + 1).astype(np.uint64)
    return _hashed(packed, multiplier)


def affix_keys(spelling: Bytes, starts: Indices, lengths: Indices, multiplier: np.uint64) -> Keys:
    """Hash the first and the last letters of words longer than `AFFIX`, as (2, words)."""
    packed = (
        _eight_bytes(spelling)[np.array([starts, starts + lengths - AFFIX])] & _LOW_BYTES[AFFIX]
    )
    # No word holds a space before a letter, so these marks keep affixes apart from words.
    packed += np.array([[1 << 48], [2 << 48]], np.uint64)
    return _hashed(packed, multiplier)


def _eight_bytes(spelling: Bytes) -> NDArray[np.uint64]:
    """Return, without copying, the eight bytes from each position as one number."""
    return np.ndarray(len(spelling) - 7, "<u8", spelling, strides=(1,))


def _hashed(packed: NDArray[np.uint64], multiplier: np.uint64) -> Keys:
    return ((packed * multiplier) >> np.uint64(32)).astype(np.uint32)
