"""The words to blame under a policy, and starring them out."""

import re
from collections.abc import Iterable

import numpy as np

from comity.scoring.arrays import Floats
from comity.scoring.explain import explain, merge_spans
from comity.scoring.pipeline import Pipeline
from comity.scoring.policy.screening import Findings
from comity.scoring.policy.shown import shown_origin
from comity.scoring.results import Span

_BARE_TAG = re.compile(r"[<\[]/?([A-Za-z]++)[>\]]")


def blamed_spans(
    model: Pipeline, thresholds: Floats, text: str, found: Findings, language: str | None
) -> list[Span]:
    """Return the denied terms, and the words that the model blames in the text that counts."""
    places = [(start, end) for start, end, _ in found.denied]
    origin = found.counted_origin(text)
    for span in explain(model, thresholds, found.counted(text), language):
        # A span may bridge an allowed term, which must stay out of it.
        given = origin[span.start : span.end]
        given = given[given >= 0]
        for part in np.split(given, np.flatnonzero(np.diff(given) > 1) + 1):
            shown = [place for place in part.tolist() if not text[place].isspace()]
            places += [(shown[0], shown[-1] + 1)] if shown else []
    return merge_spans(text, places)


def starred(text: str, spans: Iterable[Span]) -> str:
    """Return the text with a star for each character of the spans but their spaces and tags."""
    masked = list(text)
    for span in spans:
        masked[span.start : span.end] = re.sub(r"\S", "*", span.text)
    # Starring a tag, as in "<b>id</b>iot", would leave its partner open.
    if tags := list(_BARE_TAG.finditer(text)):
        shown = set(shown_origin(text).tolist())
        for tag in tags:
            if shown.isdisjoint(range(*tag.span(1))):
                masked[tag.start() : tag.end()] = tag[0]
    return "".join(masked)
