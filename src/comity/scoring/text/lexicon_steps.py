"""The text steps that look words up in a lexicon."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

import numpy as np

from comity.scoring.arrays import Indices
from comity.scoring.text.base import TextStep
from comity.scoring.text.costs import SpellingCosts, SplittingCosts
from comity.scoring.text.draft import Draft
from comity.scoring.text.expansion import excess_punctuation
from comity.scoring.text.joined_words import JoinedWordSplitter
from comity.scoring.text.lexicon import Lexicon
from comity.scoring.text.markup.rules import remove_markup, rows_with_markup
from comity.scoring.text.names import NameSplitter
from comity.scoring.text.spelling import Speller
from comity.scoring.text.words import WordModel

_shared_word_model = lru_cache(maxsize=2)(WordModel)


@dataclass(frozen=True)
class _LexiconStep(TextStep, SplittingCosts):
    """A step that looks words up, and edits only the texts that need it."""

    lexicon: Lexicon

    @cached_property
    def _words(self) -> WordModel:
        costs = {field.name: getattr(self, field.name) for field in fields(SplittingCosts)}
        return _shared_word_model(self.lexicon, SplittingCosts(**costs))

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
    searches_per_character: float = 0.005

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
    @cached_property
    @abstractmethod
    def _splitter(self) -> NameSplitter | JoinedWordSplitter: ...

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

    type = "split-names"

    @cached_property
    def _splitter(self) -> NameSplitter:
        return NameSplitter(self._words)


class SplitJoinedWords(_SplittingStep):
    """Splits abuse such as "youareanidiot" in normalised text, for a model with no speller."""

    type = "split-joined-words"

    @cached_property
    def _splitter(self) -> JoinedWordSplitter:
        return JoinedWordSplitter(self._words)


@dataclass(frozen=True)
class CorrectSpelling(_LexiconStep, SpellingCosts):
    """Replaces misspelt and disguised words of normalised text with those most likely meant."""

    type = "correct-spelling"
    marks: int | None = None
    marks_per_character: float = 0.08
    """Together, how many punctuation marks are kept once the disguises are undone."""

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._words, self)

    def apply(self, texts: Sequence[str]) -> list[str]:
        return [self._thinned(Draft(self._speller.correct(text))).text for text in texts]

    def _edit(self, draft: Draft) -> None:
        self._speller.correct_draft(draft)
        self._thinned(draft)

    def _thinned(self, draft: Draft) -> Draft:
        if self.marks and len(draft.text) > self.marks:
            allowance = self.marks + int(self.marks_per_character * len(draft.text))
            draft.edit(excess_punctuation(draft.text, allowance))
        return draft
