"""What a text step is, and running several in turn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.cancellation import checkpoint


@dataclass(frozen=True)
class TextStep(ABC):
    """One change to a text. Its fields are JSON values or a `Lexicon`."""

    type: ClassVar[str]
    keeps_origin: ClassVar[bool] = True
    """Whether the step has `apply_with_origin`."""

    @abstractmethod
    def apply(self, texts: Sequence[str]) -> list[str]:
        """Return the changed texts. A text's result does not depend on the rest of the batch."""

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        """Return the changed text, and the index in `text` that each character came from."""
        raise NotImplementedError(f"the {self.type} step does not track where text came from")


def apply_steps(steps: Sequence[TextStep], texts: Sequence[str]) -> list[str]:
    """Return the texts after each step in turn."""
    for step in steps:
        checkpoint()
        texts = step.apply(texts)
    return list(texts)


def apply_steps_with_origin(steps: Sequence[TextStep], text: str) -> tuple[str, Indices]:
    """Return the text after each step, and the index in `text` that each character came from."""
    origin = np.arange(len(text))
    for step in steps:
        checkpoint()
        text, earlier = step.apply_with_origin(text)
        origin = origin[earlier]
    return text, origin
