"""The steps that turn text as it was sent into the text that a network reads.

A model's manifest lists its steps by `type`, with their fields as options. An option's default
never changes, since a stored model must go on reading text as it was trained to.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text import preparation
from comity.scoring.text.costs import SpellingCosts
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.normalise import normalise, normalise_with_origin
from comity.scoring.text.spelling import Speller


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


@dataclass(frozen=True)
class Normalise(TextStep):
    """Gives lower-case ASCII, with the disguises that need no word list undone."""

    type = "normalise"

    def apply(self, texts: Sequence[str]) -> list[str]:
        return normalise(texts)

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return normalise_with_origin(text)


@dataclass(frozen=True)
class CorrectSpelling(TextStep, SpellingCosts):
    """Replaces misspelt and disguised words of normalised text with those most likely meant."""

    type = "correct-spelling"
    lexicon: Lexicon

    @cached_property
    def _speller(self) -> Speller:
        return self.lexicon.speller(self)

    def apply(self, texts: Sequence[str]) -> list[str]:
        return list(map(self._speller.mend, texts))

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return self._speller.mend_with_origin(text, np.arange(len(text)))


@dataclass(frozen=True)
class _StudyArm(TextStep):
    keeps_origin = False
    _prepare: ClassVar[Callable[[str], str]]

    def apply(self, texts: Sequence[str]) -> list[str]:
        return list(map(self.__class__._prepare, texts))


class Raw(_StudyArm):
    """The study's "raw" arm: only links and extra spaces go."""

    type, _prepare = "raw", preparation.raw


class NoPreprocessing(_StudyArm):
    """The study's "no-pp" arm: lower case, with spaces for punctuation."""

    type, _prepare = "no-pp", preparation.no_pp


class Preprocessing(_StudyArm):
    """The study's "pp" arm: only the alphabetic words that are not stop words."""

    type, _prepare = "pp", preparation.pp


STEP_TYPES: dict[str, type[TextStep]] = {
    step.type: step for step in (Normalise, CorrectSpelling, Raw, NoPreprocessing, Preprocessing)
}

PREPARATIONS: dict[str, tuple[TextStep, ...]] = {
    "robust": (Normalise(),),
    "raw": (Raw(),),
    "no-pp": (NoPreprocessing(),),
    "pp": (Preprocessing(),),
}
"""The steps that a newly trained model gets, by the name that `comity train` takes."""


def apply_steps(steps: Sequence[TextStep], texts: Sequence[str]) -> list[str]:
    """Return the texts after each step in turn."""
    for step in steps:
        texts = step.apply(texts)
    return list(texts)


def apply_steps_with_origin(steps: Sequence[TextStep], text: str) -> tuple[str, Indices]:
    """Return the text after each step, and the index in `text` that each character came from."""
    origin = np.arange(len(text))
    for step in steps:
        text, earlier = step.apply_with_origin(text)
        origin = origin[earlier]
    return text, origin
