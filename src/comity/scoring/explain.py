"""Finding the words to blame."""

import re
from collections.abc import Iterable
from operator import attrgetter

import numpy as np

from comity.scoring.arrays import Floats, Indices
from comity.scoring.pipeline import Pipeline, sigmoid
from comity.scoring.results import Span
from comity.scoring.text.normalise import normalise_with_origin
from comity.scoring.text.windows import window_bounds

SUSPECT = 0.1
"""A window is explained from this probability, or from the threshold if that is lower."""
_WORD = re.compile(r"\w(?:\S*\w)?|\S+")
_SHARE_OF_WORST = 0.5


def explain(model: Pipeline, thresholds: Floats, text: str) -> list[Span]:
    """Return the spans that the network blames or, failing that, those that the score rests on."""
    blames = model.stages[-1].blames and model.manifest.preparation == "robust"
    found = _blamed(model, np.minimum(thresholds, SUSPECT), text) if blames else []
    if not found and (model.probabilities([text]) >= thresholds).any():
        found = _by_removal(model, thresholds, text)
    return _joined(text, found)


def blame(model: Pipeline, window: str) -> tuple[Indices, Floats]:
    """Return the (start, end) of a window's words, and the stages' mean chance of blame."""
    opinions = []
    for stage in filter(attrgetter("blames"), model.stages):
        places, logits = stage.blame(window)
        by_character = np.zeros(len(window), np.float32)
        for (start, end), chance in zip(places.tolist(), sigmoid(logits), strict=True):
            by_character[start:end] = np.maximum(by_character[start:end], chance)
        opinions.append(by_character)
    return places, np.mean(opinions, axis=0)[places[:, 0]]


def _blamed(model: Pipeline, floors: Floats, text: str) -> list[tuple[int, int]]:
    clean, origin = normalise_with_origin(text)
    if model.speller:
        clean, origin = model.speller.mend_with_origin(clean, origin)
    bounds = window_bounds(clean, model.manifest.window)
    parts = [clean[start:end] for start, end in bounds]
    suspect = (model.calibrate(model.logits(parts)) >= floors).any(axis=1)
    words = {}
    for part in {parts[row] for row in np.flatnonzero(suspect)}:
        places, chances = blame(model, part)
        words[part] = places[chances >= model.manifest.blame_threshold].tolist()
    found = []
    for (offset, _), part in zip(bounds, parts, strict=True):
        for start, end in words.get(part, ()):
            stop = int(origin[offset + end - 1]) + 1
            # What normalisation dropped at the word's end, such as repeats, belongs to it.
            following = origin[offset + end] if offset + end < len(origin) else len(text)
            while stop < following and not text[stop].isspace():
                stop += 1
            found.append((int(origin[offset + start]), stop))
    return found


def _by_removal(model: Pipeline, thresholds: Floats, text: str) -> list[tuple[int, int]]:
    """Return the words of the worst window whose removal lowers its score the most."""
    bounds = window_bounds(text, model.manifest.window)
    logits = model.logits(model.prepare([text[start:end] for start, end in bounds]))
    row, label = np.unravel_index((model.calibrate(logits) / thresholds).argmax(), logits.shape)
    start, end = bounds[row]
    words = [word.span() for word in _WORD.finditer(text, start, end)]
    without = [text[start:begin] + text[stop:end] for begin, stop in words]
    if len(words) < 2:
        return words
    losses = logits[row, label] - model.logits(model.prepare(without))[:, label]
    least = min(losses.max(), _SHARE_OF_WORST * losses.max())
    return [word for word, loss in zip(words, losses, strict=True) if loss >= least]


def _joined(text: str, found: Iterable[tuple[int, int]]) -> list[Span]:
    """Merge spans that overlap or have only one space between them."""
    merged: list[list[int]] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1] + text.startswith(" ", merged[-1][1]):
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return [Span(start, end, text[start:end]) for start, end in merged]
