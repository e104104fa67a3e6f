"""The steps that turn text as it was sent into the text that a network reads.

A model's manifest lists its steps by `type`, with their fields as options. An option's default
never changes, since a stored model must go on reading text as it was trained to.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.cancellation import checkpoint
from comity.scoring.text import study_arms
from comity.scoring.text.costs import SpellingCosts, SplittingCosts
from comity.scoring.text.draft import Draft
from comity.scoring.text.expansion import limit_expansion
from comity.scoring.text.joined_words import JoinedWordSplitter
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.markup.rules import remove_markup, rows_with_markup
from comity.scoring.text.names import NameSplitter
from comity.scoring.text.normalise import Normaliser
from comity.scoring.text.spelling import Speller
from comity.scoring.text.words import WordModel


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
class Normalise(TextStep, Normaliser):
    """Gives lower-case ASCII, with the disguises that need no word list undone."""

    type = "normalise"

    def apply(self, texts: Sequence[str]) -> list[str]:
        return self.normalise(texts)

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        return self.normalise_with_origin(text)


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
class _LexiconStep(TextStep, SplittingCosts):
    """A step that looks words up, and edits only the texts that need it."""

    lexicon: Lexicon

    @cached_property
    def _words(self) -> WordModel:
        return WordModel(self.lexicon, self)

    @abstractmethod
    def _edit(self, draft: Draft) -> None: ...

    def apply_with_origin(self, text: str) -> tuple[str, Indices]:
        draft = Draft(text, np.arange(len(text)))
        self._edit(draft)
        assert draft.origin is not None
        return draft.text, draft.origin


@dataclass(frozen=True)
class _SearchingStep(_LexiconStep):
    """A step whose searches are slow enough to need a limit that grows with the text's length."""

    searches: int = 8
    searches_per_character: float = 0.01

    def _limit(self, text: str) -> int:
        return self.searches + int(self.searches_per_character * len(text))


@dataclass(frozen=True)
class RemoveMarkup(_SearchingStep):
    """Removes markup, colour codes and links, but keeps any abuse that is hidden in them."""

    type = "remove-markup"

    def apply(self, texts: Sequence[str]) -> list[str]:
        texts = list(texts)
        for row in rows_with_markup(texts):
            self._edit(draft := Draft(texts[row]))
            texts[row] = draft.text
        return texts

    def _edit(self, draft: Draft) -> None:
        remove_markup(draft, self._words, self._limit(draft.text))


@dataclass(frozen=True)
class _SplittingStep(_SearchingStep):
    _splitter_type: ClassVar[Any]

    @cached_property
    def _splitter(self) -> NameSplitter | JoinedWordSplitter:
        return self._splitter_type(self._words)  # type: ignore[no-any-return]

    def apply(self, texts: Sequence[str]) -> list[str]:
        changed = list(texts)
        for row, edits in self._splitter.edits(texts, self._limit):
            (draft := Draft(texts[row])).edit(edits)
            changed[row] = draft.text
        return changed

    def _edit(self, draft: Draft) -> None:
        for _, edits in self._splitter.edits([draft.text], self._limit):
            draft.edit(edits)


class SplitNames(_SplittingStep):
    """Splits names such as "BigFan_99" and drops ids. It needs the text in its own case."""

    type, _splitter_type = "split-names", NameSplitter


class SplitJoinedWords(_SplittingStep):
    """Splits abuse such as "youareanidiot" in normalised text, for a model with no speller."""

    type, _splitter_type = "split-joined-words", JoinedWordSplitter


@dataclass(frozen=True)
class CorrectSpelling(_LexiconStep, SpellingCosts):
    """Replaces misspelt and disguised words of normalised text with those most likely meant."""

    type = "correct-spelling"

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._words, self)

    def apply(self, texts: Sequence[str]) -> list[str]:
        return list(map(self._speller.correct, texts))

    def _edit(self, draft: Draft) -> None:
        self._speller.correct_draft(draft)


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
        SplitJoinedWords,
        CorrectSpelling,
        Raw,
        NoPreprocessing,
        Preprocessing,
    )
}

PREPARATIONS: dict[str, tuple[TextStep, ...]] = {
    "robust": (Normalise(),),
    "raw": (Raw(),),
    "no-pp": (NoPreprocessing(),),
    "pp": (Preprocessing(),),
}
"""The steps that a newly trained model gets, by the name that `comity train` takes."""


def reading_steps(lexicon: Lexicon, *, correct_spelling: bool) -> list[TextStep]:
    """Return the steps that read a comment as its reader sees it, as the bundled models do."""
    costs: dict[str, Any] = {"joined_words": 6.0, "missing_space": 1.5, "phrase": 7.0}
    last = (
        CorrectSpelling(
            lexicon,
            neighbouring_key=9.5,
            capitalised=4.0,
            longest_acronym=4,
            shortest_corrected=4,
            benefit_of_doubt=True,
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
