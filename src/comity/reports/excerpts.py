"""Quoting a comment of any length so that its blamed words are in view."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from comity.scoring.classifier import Classifier
from comity.scoring.results import Span

_SHORT = 500  # Characters. A comment, or a passage of one, is shown whole up to this.
_CONTEXT = 100  # Characters on either side of blamed words.
_PASSAGES = 3
_LONGEST_WHOLE = 20_000

Piece = tuple[Literal["plain", "blamed"], str] | tuple[Literal["gap"], int]
"""Some text, or the number of characters that are left out."""


@dataclass(frozen=True)
class Quote:
    """A comment as a report shows it. `whole` is there if the pieces have gaps, within reason."""

    score: float
    place: str | None
    pieces: list[Piece]
    whole: str | None


def quote(text: str, score: float, place: str | None, model: Classifier | None) -> Quote:
    """Quote a comment's worst passages or, if there is no model or nothing to blame, its start."""
    spans = model.explain(text) if model else []
    passages = _around(spans, len(text)) if spans and len(text) > _SHORT else [(0, _SHORT)]
    if model and len(passages) > _PASSAGES:
        scores = model.predict_proba([text[start:end] for start, end in passages]).max(axis=1)
        passages = [passages[n] for n in sorted(np.argsort(-scores, kind="stable")[:_PASSAGES])]
    pieces: list[Piece] = []
    done = 0
    for start, end in passages:
        pieces += [("gap", start - done), *_marked(text, start, end, spans)]
        done = min(end, len(text))
    pieces = [piece for piece in [*pieces, ("gap", len(text) - done)] if piece[1]]
    is_cut = any(kind == "gap" for kind, _ in pieces)
    return Quote(score, place, pieces, text if is_cut and len(text) <= _LONGEST_WHOLE else None)


def _around(spans: list[Span], length: int) -> list[tuple[int, int]]:
    """Return passages that do not overlap, and that hold the start of every span."""
    passages: list[tuple[int, int]] = []
    for span in spans:
        start = max(span.start - _CONTEXT, 0)
        end = min(span.end + _CONTEXT, start + _SHORT, length)
        if passages and start <= passages[-1][1]:
            is_room = end - passages[-1][0] <= _SHORT
            start = passages.pop()[0] if is_room else passages[-1][1]
        if start < end:
            passages.append((start, end))
    return passages


def _marked(text: str, start: int, end: int, spans: list[Span]) -> list[Piece]:
    pieces: list[Piece] = []
    for span in spans:
        if (first := max(span.start, start)) < (last := min(span.end, end)):
            pieces += [("plain", text[start:first]), ("blamed", text[first:last])]
            start = last
    return [*pieces, ("plain", text[start:end])]
