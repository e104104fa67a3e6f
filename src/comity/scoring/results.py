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

    def as_dict(self) -> dict[str, object]:
        """Return the fields, ready for JSON."""
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Span:
    """Words to blame: `text` is the given text from `start` up to `end`."""

    start: int
    end: int
    text: str
