"""What scoring returns."""

from dataclasses import dataclass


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
    """False when the text is not English, so that a low score does not mean that it is clean."""


@dataclass(frozen=True, slots=True)
class Span:
    """Words to blame: `text` is the given text from `start` up to `end`."""

    start: int
    end: int
    text: str
