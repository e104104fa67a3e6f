"""Tokenizing each word as its letter n-grams, which survive misspelling and joining.

An n-gram is cut from a word's key (see `keys`) by a shift and a mask. ASCII leaves the top bit of
each byte free, so setting some of those bits tags the kind of n-gram. With ^ and $ for a word's
start and end, "idiot" (0x746f696469) gives:

    n-gram   shift  mask        tag        feature
    ^id      0      0xffff      0x80       0x000064e9
    idi      0      0xffffff    0x8000     0x0069e469
    dio      8      0xffffff    0x8000     0x006fe964
    iot      16     0xffffff    0x8000     0x0074ef69
    ot$      24     0xffffff    0x8000     0x0000f46f
    ^idi     0      0xffffff    0x8080     0x0069e4e9
    idio     0      0xffffffff  0x800000   0x6fe96469
    diot     8      0xffffffff  0x800000   0x74ef6964
    iot$     16     0xffffffff  0x800000   0x00f46f69
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Indices
from comity.scoring.tokenizers.base import AlignedTokenizer, Batches, Inputs
from comity.scoring.tokenizers.keys import WIDTH, KeyTable, WordKeys, split_words

BLOCK = 8
"""Texts are padded to a multiple of this many words, so that one flat array holds a batch."""

_BYTE = np.uint64(8)
# A column for each n-gram of a key, in the order of the example above.
_SHIFTS = np.array([0, *range(WIDTH - 1), 0, *range(WIDTH - 2)], np.uint64) * _BYTE
_SIZES = [2] + [3] * (WIDTH - 1) + [3] + [4] * (WIDTH - 2)
_MASKS = np.array([2 ** (8 * size) - 1 for size in _SIZES], np.uint64)
_TAGS = np.array([0x80] + [0x8000] * (WIDTH - 1) + [0x8080] + [0x800000] * (WIDTH - 2), np.uint64)
# An n-gram may run one byte past the word's end. One that runs further is below this value.
_LEAST = np.array([2 ** (8 * (size - 2)) for size in _SIZES], np.uint64)
_LETTER_BITS = np.array([1 << (c - 97) if 97 <= c <= 122 else 0 for c in range(256)], np.uint64)
_LETTER_SET_TAG = np.uint64(1 << 63)


def features(keys: WordKeys) -> WordKeys:
    """Return (keys, 17): each word itself, its set of letters, then its n-grams; 0 for none."""
    found = np.empty((len(keys), len(_SIZES) + 2), np.uint64)
    grams = (keys[:, None] >> _SHIFTS) & _MASKS
    np.multiply(grams | _TAGS, grams >= _LEAST, out=found[:, 2:])
    found[:, 0] = keys
    # A bit for each of the 26 letters, above the first letter's byte. It is the same for a word
    # stretched, squeezed or shuffled.
    letters = np.bitwise_or.reduce(_LETTER_BITS.take(keys.view(np.uint8).reshape(-1, WIDTH).T))
    found[:, 1] = (letters << _BYTE | keys & np.uint64(0xFF) | _LETTER_SET_TAG) * (keys > 0)
    return found


@dataclass(frozen=True, eq=False)
class GramTokenizer(AlignedTokenizer):
    """Lays a batch's words end to end, each text padded to whole blocks. Block 0 is all padding.

    It gives:
        grams (distinct words, 17): each feature's number in `grams`; row 0 is padding.
        words (3, tokens): the row of `grams` for the token before, the token, and the one after.
        blocks (texts, most blocks): the blocks that hold each text.
        sizes (texts, 1): each text's number of tokens.
    """

    type = "grams"
    grams: WordKeys
    """The features that the network knows."""
    whole_words: bool = False
    """Whether the network ignores the n-grams of a word that it knows, so scoring can skip them."""
    drop_collisions: bool = False
    """Whether the network was trained without the features that lose their hash slot."""

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.grams, drop_collisions=self.drop_collisions)

    def encode(self, texts: Sequence[str]) -> Inputs:
        return self._inputs(texts, skip_known=False)

    def scoring_batches(self, texts: Sequence[str]) -> Batches:
        yield slice(None), self._inputs(texts, skip_known=self.whole_words)

    def token_spans(self, text: str) -> Indices:
        words = split_words([text])
        return words.spans[words.word_of]

    def token_slices(self, inputs: Inputs) -> list[slice]:
        starts = inputs["blocks"][:, 0] * BLOCK
        return list(map(slice, starts, starts + inputs["sizes"][:, 0].astype(np.intp), strict=True))

    def _inputs(self, texts: Sequence[str], *, skip_known: bool) -> Inputs:
        words = split_words(texts)
        sizes = words.bounds[1:] - words.bounds[:-1]
        block_counts = sizes // BLOCK + 1
        first_blocks = np.cumsum(block_counts) - block_counts + 1
        distinct, rows = np.unique(words.keys, return_inverse=True)
        # One more token at each end, so that the first and last have neighbours.
        flat = np.zeros((first_blocks[-1] + block_counts[-1]) * BLOCK + 2, np.int32)
        shifts = np.repeat(first_blocks * BLOCK + 1 - words.bounds[:-1], sizes)
        flat[np.arange(len(rows)) + shifts] = rows + 1
        steps = np.arange(block_counts.max())
        return {
            "grams": self._numbers(np.concatenate([np.zeros(1, np.uint64), distinct]), skip_known),
            "words": np.array([flat[:-2], flat[1:-1], flat[2:]]),
            "blocks": (first_blocks[:, None] + steps) * (steps < block_counts[:, None]),
            "sizes": sizes.astype(np.float32)[:, None],
        }

    def _numbers(self, keys: WordKeys, skip_known: bool) -> NDArray[np.int32]:
        if not skip_known:
            return self.table.find(features(keys))
        numbers = np.zeros((len(keys), len(_SIZES) + 2), np.int32)
        numbers[:, 0] = self.table.find(keys)
        unknown = np.flatnonzero(numbers[:, 0] == 0)
        numbers[unknown] = self.table.find(features(keys[unknown]))
        return numbers
