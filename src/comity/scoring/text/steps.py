"""The steps that turn text as it was sent into the text that a network reads.

A model's manifest lists its steps by `type`, with their fields as options. An option's default
never changes, since a stored model must go on reading text as it was trained to.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text import study_arms
from comity.scoring.text.any_script import tidy, tidy_with_origin
from comity.scoring.text.base import TextStep, apply_steps, apply_steps_with_origin
from comity.scoring.text.expansion import limit_expansion
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.lexicon_steps import (
    CorrectSpelling,
    RemoveMarkup,
    SplitJoinedWords,
    SplitNames,
)
from comity.scoring.text.normalise import Normaliser

__all__ = [
    "STEP_TYPES",
    "CorrectSpelling",
    "LimitExpansion",
    "Normalise",
    "Raw",
    "RemoveMarkup",
    "SplitJoinedWords",
    "SplitNames",
    "TextStep",
    "Tidy",
    "apply_steps",
    "apply_steps_with_origin",
    "reading_steps",
]


@dataclass(frozen=True)
class Normalise(TextStep, Normaliser):
    """Gives lower-case ASCII, with the disguises that need no word list undone."""

    type = "normalise"

    def apply(self, texts: Sequence[str]) -> list[str]:
        return self.normalise(texts)

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return self.normalise_with_origin(text)


@dataclass(frozen=True)
class Tidy(TextStep):
    """Gives lower case with disguise undone, like `Normalise`, but keeps the script and accents."""

    type = "tidy"

    def apply(self, texts: Sequence[str]) -> list[str]:
        return list(map(tidy, texts))

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return tidy_with_origin(text)


@dataclass(frozen=True)
class LimitExpansion(TextStep):
    """Keeps emoji and other wide characters from making a text much longer when it is folded."""

    type = "limit-expansion"
    allowance: int = 100
    allowance_per_character: float = 0.25
    """Together, how many letters a text's wide characters may fold to. Later ones are not read."""
    always_read: str = "🖕💩🤡🔪🔫💣🐒🐵🦍🐷🐖🐀🐍🍆🤮🤬🗑"

    def apply(self, texts: Sequence[str]) -> list[str]:
        return [text if text.isascii() else self._limited(text) for text in texts]

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return self.apply([text])[0], np.arange(len(text))

    def _limited(self, text: str) -> str:
        allowance = self.allowance + self.allowance_per_character * len(text)
        return limit_expansion(text, allowance, self.always_read)


@dataclass(frozen=True)
class _StudyArm(TextStep):
    keeps_origin = False
    _prepare: ClassVar[Callable[[str], str]]

    def apply(self, texts: Sequence[str]) -> list[str]:
        return list(map(self.__class__._prepare, texts))


class Raw(_StudyArm):
    """The study's "raw" arm: only links and extra spaces go."""

    type, _prepare = "raw", study_arms.raw


class NoPreprocessing(_StudyArm):
    """The study's "no-pp" arm: lower case, with spaces for punctuation."""

    type, _prepare = "no-pp", study_arms.no_pp


class Preprocessing(_StudyArm):
    """The study's "pp" arm: only the alphabetic words that are not stop words."""

    type, _prepare = "pp", study_arms.pp


STEP_TYPES: dict[str, type[TextStep]] = {
    step.type: step
    for step in (
        RemoveMarkup,
        SplitNames,
        LimitExpansion,
        Normalise,
        Tidy,
        SplitJoinedWords,
        CorrectSpelling,
        Raw,
        NoPreprocessing,
        Preprocessing,
    )
}


def reading_steps(lexicon: Lexicon, *, correct_spelling: bool) -> list[TextStep]:
    """Return the steps that read a comment as its reader sees it, as the bundled models do."""
    costs: dict[str, Any] = {
        "joined_words": 8.5,
        "missing_space": 0.5,
        "phrase": 7.0,
        "personal_word": 3.0,
    }
    last = (
        CorrectSpelling(
            lexicon,
            neighbouring_key=9.5,
            capitalised=4.0,
            longest_acronym=4,
            shortest_corrected=4,
            benefit_of_doubt=True,
            marks=50,
            **costs,
        )
        if correct_spelling
        else SplitJoinedWords(lexicon, **costs)
    )
    normalise = Normalise(
        remove_links=False,
        line_breaks_end_sentences=True,
        keep_triples=True,
        keep_capitals=correct_spelling,
    )
    names = SplitNames(lexicon, **costs)
    return [RemoveMarkup(lexicon, **costs), names, LimitExpansion(), normalise, last]
