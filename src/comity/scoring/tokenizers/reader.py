"""What every reader does: turn prepared text into a network's inputs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats
from comity.scoring.text.spelling import Speller

Feed = dict[str, NDArray[Any]]


class Reader(ABC):
    """Turns prepared text into named arrays, the same for training and for scoring."""

    kind: ClassVar[str]
    limit: int | None = None
    """The most tokens of a text that one row holds."""
    speller: Speller | None = None
    """A first stage's speller mends the text for every stage."""

    @abstractmethod
    def feed(self, texts: Sequence[str]) -> Feed:
        """Return the inputs for a batch, with a row of output a text."""

    @abstractmethod
    def save(self, stem: Path) -> tuple[Path, dict[str, object]]:
        """Write the reader's file; return it with the options that open it again."""

    def calls(self, texts: Sequence[str]) -> list[tuple[int | slice, Feed]]:
        """Return the network calls that read the texts whole, each with the rows it is for."""
        return [(slice(None), self.feed(texts))]

    def length(self, text: str) -> int:
        """Return about how many tokens the text has, for batching by length."""
        return len(text) // 5 + 1

    def places(self, text: str) -> NDArray[np.intp]:
        """Return (start, end) in the text for each token, for networks that blame tokens."""
        raise NotImplementedError

    def starts(self, texts: Sequence[str]) -> NDArray[np.intp]:
        """Return where each text's tokens start in the blame output for `feed(texts)`."""
        raise NotImplementedError

    def blame(self, outputs: list[Floats], count: int) -> Floats:
        """Return a network's blame for a text's `count` tokens, from the outputs of its calls."""
        raise NotImplementedError
