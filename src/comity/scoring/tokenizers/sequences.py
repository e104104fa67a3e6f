"""Readers that give a sequence of token ids."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats
from comity.scoring.tokenizers.reader import Feed, Reader


class SequenceReader(Reader):
    """Gives `ids` and `mask`, both (texts, tokens), with at most `limit` tokens of a text."""

    limit: int

    def __init__(self, *, limit: int, prefix: Sequence[int] = (), suffix: Sequence[int] = ()):
        self.limit, self.prefix, self.suffix = limit, list(prefix), list(suffix)

    @abstractmethod
    def ids(self, text: str) -> list[int]:
        """Return the ids of all the text's tokens."""

    def length(self, text: str) -> int:
        return min(len(self.ids(text)), self.limit) + len(self.prefix) + len(self.suffix)

    def feed(self, texts: Sequence[str]) -> Feed:
        return self._padded([self.ids(text)[: self.limit] for text in texts])

    def calls(self, texts: Sequence[str]) -> list[tuple[int | slice, Feed]]:
        # A call a text: int8 networks scale by the whole input, so neighbours would move a score.
        return [
            (row, self._padded([ids[start : start + self.limit]]))
            for row, ids in enumerate(map(self.ids, texts))
            for start in range(0, len(ids) or 1, self.limit)
        ]

    def starts(self, texts: Sequence[str]) -> NDArray[np.intp]:
        return np.arange(len(texts)) * max(map(self.length, texts)) + len(self.prefix)

    def blame(self, outputs: list[Floats], count: int) -> Floats:
        inner = slice(len(self.prefix), -len(self.suffix) or None)
        return np.concatenate([output[inner] for output in outputs])[:count]

    def _padded(self, sequences: list[list[int]]) -> Feed:
        framed = [self.prefix + sequence + self.suffix or [0] for sequence in sequences]
        ids = np.zeros((len(framed), max(map(len, framed))), np.int64)
        mask = np.zeros(ids.shape, np.float32)
        for row, sequence in enumerate(framed):
            ids[row, : len(sequence)] = sequence
            mask[row, : len(sequence)] = 1
        return {"ids": ids, "mask": mask}
