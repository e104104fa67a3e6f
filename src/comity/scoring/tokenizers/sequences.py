"""Tokenizers that give a sequence of token ids."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.tokenizers.base import Batches, Inputs, Tokenizer


@dataclass(frozen=True, eq=False, kw_only=True)
class SequenceTokenizer(Tokenizer):
    """Gives `ids` and `mask`, both (texts, tokens)."""

    limit: int
    """The most tokens of a text in one sequence."""
    prefix: Sequence[int] = ()
    suffix: Sequence[int] = ()
    """The special ids around each sequence, such as BERT's [CLS] and [SEP]."""

    def __post_init__(self) -> None:
        if not isinstance(self.limit, int) or self.limit < 1:
            raise ValueError(f"limit is {self.limit!r}, not a whole number from 1")

    @abstractmethod
    def ids(self, text: str) -> list[int]:
        """Return the ids of all the text's tokens."""

    def length(self, text: str) -> int:
        return min(len(self.ids(text)), self.limit) + len(self.prefix) + len(self.suffix)

    def encode(self, texts: Sequence[str]) -> Inputs:
        return self.padded([self.ids(text)[: self.limit] for text in texts])

    def scoring_batches(self, texts: Sequence[str]) -> Batches:
        # One sequence a batch: int8 products scale by their whole input, so in a larger batch a
        # text's neighbours would move its score.
        for row, sequence in self.sequences(texts):
            yield row, self.padded([sequence])

    def sequences(self, texts: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
        """Yield all of each text's ids, at most `limit` at a time, with the text's row."""
        for row, ids in enumerate(map(self.ids, texts)):
            for sequence in self.parts(ids):
                yield row, sequence

    def parts(self, ids: list[int]) -> list[list[int]]:
        return [ids[start : start + self.limit] for start in range(0, len(ids) or 1, self.limit)]

    def token_slices(self, inputs: Inputs) -> list[slice]:
        width = inputs["mask"].shape[1]
        return [
            slice(row * width + len(self.prefix), row * width + int(length) - len(self.suffix))
            for row, length in enumerate(inputs["mask"].sum(axis=1))
        ]

    def padded(self, sequences: list[list[int]]) -> Inputs:
        """Return one batch of sequences, each between the special ids."""
        # A network needs at least one token, so an empty sequence gets the padding id.
        complete = [[*self.prefix, *sequence, *self.suffix] or [0] for sequence in sequences]
        ids = np.zeros((len(complete), max(map(len, complete))), np.int64)
        mask = np.zeros(ids.shape, np.float32)
        for row, sequence in enumerate(complete):
            ids[row, : len(sequence)] = sequence
            mask[row, : len(sequence)] = 1
        return {"ids": ids, "mask": mask}
