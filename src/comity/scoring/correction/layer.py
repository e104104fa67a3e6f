"""The correction that adaptation learns on top of a frozen model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from comity.scoring.arrays import Floats, Mask, logit, sigmoid
from comity.scoring.correction.ngrams import CharacterNgrams, Hashes
from comity.scoring.text.steps import TextStep, apply_steps
from comity.scoring.text.windows import Windows
from comity.scoring.tokenizers.keys import KeyTable

_WINDOWS_AT_ONCE = 512  # Bounds the memory that one huge text can take.


@dataclass(frozen=True, eq=False, kw_only=True)
class Correction:
    """Moves some labels' logits by what a community's labelled comments taught.

    In each window of a text, a label's logit moves by

        sqrt(familiarity) * (the sum of its n-grams' weighted values)
        + familiarity * (bias + the model's logits @ mixing)

    and the text takes its worst window. Familiarity, from 0 to 1, is a logistic regression's
    chance that the window is from the community, so other text is left nearly as it was. A label
    that the model lacks starts from a logit of 0, and takes every window as familiar.
    """

    type: ClassVar[str] = "ngram-correction"
    labels: Sequence[str]
    text_steps: Sequence[TextStep]
    windows: Windows
    ngrams: CharacterNgrams
    hashes: Hashes = field(repr=False)
    ngram_weights: Floats = field(repr=False)
    """(hashes, 1 + labels). The first column is familiarity's."""
    familiarity_bias: float
    biases: Sequence[float]
    mixing: Sequence[Sequence[float]]
    """(the model's labels, labels)"""
    pivots: Mapping[str, float] = field(default_factory=dict)
    """For a label, the score under which a rise is cut short, so harmless text still scores low."""
    steepness: float = 2.5
    """A rise that ends d logits under the pivot ends this many times d under it, or is undone."""
    protected: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """A label cannot fall where one of these others reaches its score. It fades in from half."""
    follows: Mapping[str, str] = field(default_factory=dict)
    """Labels that were not learned, but that fall when another is corrected to below them."""

    def __post_init__(self) -> None:
        count = len(self.labels)
        if self.ngram_weights.shape != (len(self.hashes), 1 + count):
            raise ValueError("ngram_weights must have a row a hash, and 1 + labels columns")
        if any(len(each) != count for each in (self.biases, *self.mixing)):
            raise ValueError(f"biases and each row of mixing must be {count} numbers")

    def labels_after(self, labels: Sequence[str]) -> list[str]:
        """Return a model's labels, followed by those that this adds."""
        after = list(dict.fromkeys([*labels, *self.labels]))
        named = {*self.follows, *self.follows.values(), *self.protected, *self.pivots}
        if len(self.mixing) != len(labels) or named.union(*self.protected.values()) - {*after}:
            raise ValueError(f"a correction does not fit the labels {', '.join(labels)}")
        return after

    def apply(self, texts: Sequence[str], scores: Floats, labels: Sequence[str]) -> Floats:
        """Return the corrected scores. The given ones are for the first of `labels`."""
        given, column = scores.shape[1], labels.index
        columns = np.array([column(label) for label in self.labels])
        logits = np.pad(logit(scores), ((0, 0), (0, max(columns.max() + 1 - given, 0))))
        moves = np.zeros_like(logits)
        moves[:, columns] = self._moves(texts, logits[:, :given], columns >= given)
        for label, pivot in self.pivots.items():
            move = moves[:, column(label)]
            short = logit(np.array(pivot)) - logits[:, column(label)] - move
            move -= np.minimum((self.steepness - 1) * short, move).clip(min=0)
        after = sigmoid(logits + moves)
        for label, limits in self.protected.items():
            reached = np.max([after[:, column(each)] / limits[each] for each in limits], axis=0)
            move = moves[:, column(label)]
            move -= np.minimum(move, 0) * (2 * reached - 1).clip(0, 1)
        for label, leader in self.follows.items():
            room = np.maximum(logits[:, column(leader)] - logits[:, column(label)], 0)
            moves[:, column(label)] = np.minimum(moves[:, column(leader)] + room, 0)
        corrected = sigmoid(logits + moves)
        np.copyto(corrected[:, :given], scores, where=moves[:, :given] == 0)
        corrected[~scores.any(axis=1)] = 0  # The model found nothing to read.
        return corrected

    def _moves(self, texts: Sequence[str], logits: Floats, is_added: Mask) -> Floats:
        windows, counts = self.windows.split_all(apply_steps(self.text_steps, texts))
        sums = np.empty((len(windows), 1 + len(self.labels)), np.float32)
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            some = slice(start, start + _WINDOWS_AT_ONCE)
            sums[some] = self._weight_sums(windows[some])
        familiarity = np.maximum(sigmoid(sums[:, :1] + self.familiarity_bias), is_added)
        shifts = (logits[:, :, None] * np.array(self.mixing)).sum(axis=1) + self.biases
        moves = familiarity**0.5 * sums[:, 1:] + familiarity * np.repeat(shifts, counts, axis=0)
        return self.windows.worst(moves.astype(np.float32), counts)

    def _weight_sums(self, windows: Sequence[str]) -> Floats:
        """Return (windows, 1 + labels)."""
        found = self.ngrams.features(windows)
        numbers = self._table.find(found.hashes.astype(np.uint64))
        known = np.flatnonzero(numbers)
        terms = self.ngram_weights[numbers[known] - 1] * found.values[known, None]
        sums = [np.bincount(found.rows[known], column, len(windows)) for column in terms.T]
        return np.array(sums, np.float32).T

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.hashes.astype(np.uint64))
