"""What every tokenizer does: turn prepared text into a network's inputs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from comity.scoring.arrays import Indices

Inputs = dict[str, NDArray[Any]]
"""A network's input arrays, by name."""
Batches = Iterator[tuple[int | slice | list[int], Inputs]]
"""Inputs, each with the rows of the texts that it is for. No row comes twice in one batch."""


class Tokenizer(ABC):
    """Turns prepared text into a network's inputs, the same for training and for scoring."""

    type: ClassVar[str]

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Inputs:
        """Return one batch, with a row of output a text. A long text may be truncated."""

    def scoring_batches(self, texts: Sequence[str]) -> Batches:
        """Yield batches that together hold all of every text."""
        yield slice(None), self.encode(texts)

    def length(self, text: str) -> int:
        """Return about how many tokens `encode` gives the text, for batching by length."""
        return len(text) // 5 + 1


class AlignedTokenizer(Tokenizer):
    """Also ties tokens to characters, for a network that says which tokens are to blame."""

    @abstractmethod
    def token_spans(self, text: str) -> Indices:
        """Return (tokens, 2): the start and end in the text of each token's word."""

    @abstractmethod
    def token_slices(self, inputs: Inputs) -> list[slice]:
        """Return where each text's own tokens are in a network's flat output for all tokens."""
