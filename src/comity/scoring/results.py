"""What scoring returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat

import numpy as np

from comity.scoring.arrays import Floats, Mask


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one text."""

    scores: dict[str, float]
    """Each label's probability."""
    labels: tuple[str, ...]
    """The labels at or over their threshold."""
    flagged: bool
    """Whether any label is."""
    supported: bool
    """False if the model lacks the language, so that a low score does not mean a clean text."""
    language: str = "und"
    """A tag such as "en" or "hi-Latn"; "und" where there is too little to tell."""
    action: str = "review"
    """"allow", "review" or "block", by the policy."""
    rule: str | None = None
    """What decided the action, such as "block:threat" or "deny:goldseller"; None if nothing did."""

    def as_dict(self) -> dict[str, object]:
        """Return the fields, ready for JSON."""
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The verdicts on many texts, as columns with a row a text. Iterating gives `Result`s."""

    labels: tuple[str, ...]
    """The model's labels, which name the columns of `scores` and `fired`."""
    scores: Floats
    fired: Mask
    supported: Mask
    languages: list[str]
    actions: list[str]
    rules: list[str | None]

    @property
    def flagged(self) -> Mask:
        return np.asarray(self.fired.any(axis=1))

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[Result]:
        flagged = self.flagged
        labels: list[tuple[str, ...]] = [()] * len(self)
        rows = np.flatnonzero(flagged).tolist()
        for row, fired in zip(rows, self.fired[flagged].tolist(), strict=True):
            labels[row] = tuple(compress(self.labels, fired))
        scores = map(dict, map(zip, repeat(self.labels), self.scores.tolist()))
        flags = flagged.tolist(), self.supported.tolist()
        return map(
            Result, scores, labels, *flags, self.languages, self.actions, self.rules, strict=True
        )

    @classmethod
    def joined(cls, parts: Sequence[Verdicts]) -> Verdicts:
        """Return the rows of one or more parts, in order."""
        return cls(
            parts[0].labels,
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.fired for part in parts]),
            np.concatenate([part.supported for part in parts]),
            list(chain.from_iterable(part.languages for part in parts)),
            list(chain.from_iterable(part.actions for part in parts)),
            list(chain.from_iterable(part.rules for part in parts)),
        )


@dataclass(frozen=True, slots=True)
class Span:
    """Words to blame: `text` is the given text from `start` up to `end`."""

    start: int
    end: int
    text: str
