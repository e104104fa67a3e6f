"""Reading each word as its letter n-grams, which survive misspelling and joining."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats, Indices
from comity.scoring.tokenizers.keys import WIDTH, Keys, KeyTable, Words, split_words
from comity.scoring.tokenizers.reader import Feed, Reader

BLOCK = 8
"""Texts are padded to a multiple of this many words, so that one flat array holds a batch."""

_BYTE = np.uint64(8)
# Each column is an n-gram: its bytes within the key, and how many of them are the word's start.
_STARTS = np.array([0, *range(WIDTH - 1), 0, *range(WIDTH - 2)], np.uint64) * _BYTE
_SIZES = [2] + [3] * (WIDTH - 1) + [3] + [4] * (WIDTH - 2)
_MASKS = np.array([2 ** (8 * size) - 1 for size in _SIZES], np.uint64)
# An n-gram may run one byte past the word's end, so its last byte but one must be a letter.
_LEAST = np.array([2 ** (8 * (size - 2)) for size in _SIZES], np.uint64)
# ASCII leaves each byte's top bit free to tell kinds of feature apart.
_TAGS = np.array([0x80] + [0x8000] * (WIDTH - 1) + [0x8080] + [0x800000] * (WIDTH - 2), np.uint64)
_LETTER_SET = np.array([1 << (c - 97) if 97 <= c <= 122 else 0 for c in range(256)], np.uint64)
_LETTER_SET_TAG = np.uint64(1 << 63)


def features(keys: Keys) -> Keys:
    """Return (keys, 17): each word's 3-grams and 4-grams, itself and its set of letters; or 0."""
    found = np.empty((len(keys), len(_SIZES) + 2), np.uint64)
    grams = (keys[:, None] >> _STARTS) & _MASKS
    np.multiply(grams | _TAGS, grams >= _LEAST, out=found[:, 2:])
    found[:, 0] = keys
    # With the first letter, the set is the same for a word stretched, squeezed or shuffled.
    letters = np.bitwise_or.reduce(_LETTER_SET.take(keys.view(np.uint8).reshape(-1, WIDTH).T))
    found[:, 1] = (letters << _BYTE | keys & np.uint64(0xFF) | _LETTER_SET_TAG) * (keys > 0)
    return found


def _blocks(words: Words) -> tuple[Indices, Indices]:
    """Return each text's first block and its number of blocks. Block 0 is all padding."""
    counts = (words.bounds[1:] - words.bounds[:-1]) // BLOCK + 1
    return np.cumsum(counts) - counts + 1, counts


class GramReader(Reader):
    """Gives `grams` (distinct words, 17), `words` (3, tokens) and `blocks` (texts, most blocks).

    `words` holds each token's row of `grams`, between those of its two neighbours. With
    `whole_words`, the network reads no n-grams of a word that it knows, so scoring skips them.
    """

    kind = "grams"

    def __init__(self, known: Path | Keys, *, whole_words: bool = False) -> None:
        self.whole_words = whole_words
        self.table = KeyTable(np.load(known) if isinstance(known, Path) else known)

    def calls(self, texts: Sequence[str]) -> list[tuple[int | slice, Feed]]:
        return [(slice(None), self.feed(texts, skip_known=self.whole_words))]

    def feed(self, texts: Sequence[str], *, skip_known: bool = False) -> Feed:
        words = split_words(texts)
        firsts, counts = _blocks(words)
        sizes = words.bounds[1:] - words.bounds[:-1]
        distinct, rows = np.unique(words.keys, return_inverse=True)
        flat = np.zeros((firsts[-1] + counts[-1]) * BLOCK + 2, np.int32)
        shifts = np.repeat(firsts * BLOCK + 1 - words.bounds[:-1], sizes)
        flat[np.arange(len(rows)) + shifts] = rows + 1
        steps = np.arange(counts.max())
        return {
            "grams": self._grams(np.concatenate([np.zeros(1, np.uint64), distinct]), skip_known),
            "words": np.array([flat[:-2], flat[1:-1], flat[2:]]),
            "blocks": (firsts[:, None] + steps) * (steps < counts[:, None]),
            "sizes": sizes.astype(np.float32)[:, None],
        }

    def places(self, text: str) -> Indices:
        words = split_words([text])
        return words.spans[words.word_of]

    def starts(self, texts: Sequence[str]) -> Indices:
        return _blocks(split_words(texts))[0] * BLOCK

    def blame(self, outputs: list[Floats], count: int) -> Floats:
        return outputs[0][BLOCK : BLOCK + count]

    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        path = stem.with_suffix(".grams.npy")
        np.save(path, self.table.known)
        return path, {"whole_words": self.whole_words}

    def _grams(self, keys: Keys, skip_known: bool) -> NDArray[np.int32]:
        if not skip_known:
            return self.table.find(features(keys))
        grams = np.zeros((len(keys), len(_SIZES) + 2), np.int32)
        grams[:, 0] = self.table.find(keys)
        unknown = np.flatnonzero(grams[:, 0] == 0)
        grams[unknown] = self.table.find(features(keys[unknown]))
        return grams
