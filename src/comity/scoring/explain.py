"""Finding the words to blame."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress

import numpy as np

from comity.scoring.arrays import Floats, Indices, logit, sigmoid
from comity.scoring.lone_words import abusive_alone
from comity.scoring.pipeline import Pipeline
from comity.scoring.results import Span
from comity.scoring.text.any_script import UNSPACED
from comity.scoring.text.steps import apply_steps_with_origin
from comity.scoring.text.windows import Windows
from comity.scoring.tokenizers.pieces import WORD_OR_MARK

SUSPECT = 0.1
"""A window is explained from this probability, or from the threshold if that is lower."""
_Bounds = list[tuple[int, int]]
_LETTER, _OTHER = rf"(?!{UNSPACED})[\w\u0900-\u0963]", rf"(?:(?!{UNSPACED})\S)"
# Not compiled here, which would slow every start.
_WORD = rf"{UNSPACED}{{1,2}}|{_LETTER}(?:{_OTHER}*{_LETTER})?|{_OTHER}+"
_SHARE_OF_WORST = 0.5
# The rest of a word: up to a space or to markup, though a repeat, as in "f***", is no markup.
_REST_OF_WORD = re.compile(r"(?:[^\s<\[\]*_~|`§&^{]|(?<=\*)\*)*+")


def explain(
    model: Pipeline, thresholds: Floats, text: str, language: str | None = None
) -> list[Span]:
    """Return the spans that the networks blame or, failing that, those that the score rests on."""
    own = thresholds[: model.manifest.scorer.label_count]  # Less the labels that adapting added.
    found = [
        (offset + start, offset + end)
        for routed, some in model.route([text], language)
        for _, offset, stop in some
        for start, end in _by_one_scorer(routed, own, text[offset:stop], routed is model)
    ]
    if model.manifest.corrections:
        found = _as_corrected(model, thresholds, text, language, found)
    return merge_spans(text, found)


def _by_one_scorer(model: Pipeline, thresholds: Floats, text: str, is_own: bool) -> _Bounds:
    def scores(texts: list[str]) -> Floats:
        return model.calibrate(model.logits(model.prepare(texts)))

    found = []
    traceable = all(step.keeps_origin for step in model.manifest.text_steps)
    if traceable and any(network.has_blame for network in model.networks):
        found = _blamed(model, np.minimum(thresholds, SUSPECT), text, partial(_by_blame, model))
    elif traceable and not is_own:
        found = _blamed(model, thresholds, text, partial(abusive_alone, model, thresholds))
    if not found and (scores([text]) >= thresholds).any():
        found = _by_removal(scores, model.manifest.windows, thresholds, text)
    return found


def blame(model: Pipeline, window: str) -> tuple[Indices, Floats]:
    """Return the (start, end) of a window's words, and the networks' mean chance of blame."""
    spans = np.array([word.span() for word in WORD_OR_MARK.finditer(window)], np.intp)
    spans = spans.reshape(-1, 2)
    logits = [network.blame_logits(window) for network in model.networks if network.has_blame]
    chances = sigmoid(np.array(logits)[:, spans[:, 0]])
    return spans, np.average(chances, axis=0, weights=model.manifest.blame_weights or None)


def _by_blame(model: Pipeline, window: str) -> _Bounds:
    spans, chances = blame(model, window)
    return [
        (start, end) for start, end in spans[chances >= model.manifest.blame_threshold].tolist()
    ]


def _blamed(model: Pipeline, floors: Floats, text: str, pick: Callable[[str], _Bounds]) -> _Bounds:
    clean, origin = apply_steps_with_origin(model.manifest.text_steps, text)
    bounds = model.manifest.windows.bounds(clean)
    parts = [clean[start:end] for start, end in bounds]
    suspect = (model.calibrate(model.logits(parts)) >= floors).any(axis=1)
    words = {part: pick(part) for part in {parts[row] for row in np.flatnonzero(suspect)}}
    found = []
    for (offset, _), part in zip(bounds, parts, strict=True):
        for start, end in words.get(part, ()):
            stop = int(origin[offset + end - 1]) + 1
            # What normalisation dropped at the word's end, such as repeats, belongs to it.
            following = origin[offset + end] if offset + end < len(origin) else len(text)
            rest = _REST_OF_WORD.match(text, stop, max(stop, int(following)))
            found.append((int(origin[offset + start]), rest.end() if rest else stop))
    return found


def _as_corrected(
    model: Pipeline, thresholds: Floats, text: str, language: str | None, blamed: _Bounds
) -> _Bounds:
    """Add the words that only an adapted model flags alone, and drop those that it has cleared."""
    score = partial(model.probabilities, language=language)
    if not (score([text]) >= thresholds).any():
        return []
    words = [word.span() for word in re.finditer(_WORD, text)]
    distinct = list(dict.fromkeys(text[start:end] for start, end in [*words, *blamed]))
    uncorrected = model.uncorrected(distinct, language)
    corrected = model.correct(distinct, uncorrected, model.manifest.corrections)
    before = (uncorrected >= thresholds[: uncorrected.shape[1]]).any(axis=1)
    after = (corrected >= thresholds).any(axis=1)
    learned, cleared = ({*compress(distinct, rows)} for rows in (after > before, after < before))
    found = [(start, end) for start, end in words if text[start:end] in learned]
    found += [(start, end) for start, end in blamed if text[start:end] not in cleared]
    return found or _by_removal(score, model.manifest.windows, thresholds, text)


def _by_removal(
    score: Callable[[list[str]], Floats], windows: Windows, thresholds: Floats, text: str
) -> _Bounds:
    """Return the words of the worst window whose removal lowers its score the most."""
    bounds = windows.bounds(text)
    scores = score([text[start:end] for start, end in bounds])
    row, label = np.unravel_index((scores / thresholds).argmax(), scores.shape)
    start, end = bounds[row]
    words = [word.span() for word in re.compile(_WORD).finditer(text, start, end)]
    without = [text[start:begin] + text[stop:end] for begin, stop in words]
    if len(words) < 2:
        return words
    losses = logit(scores[row, label]) - logit(score(without)[:, label])
    least = min(losses.max(), _SHARE_OF_WORST * losses.max())
    return [word for word, loss in zip(words, losses, strict=True) if loss >= least]


def merge_spans(text: str, found: Iterable[tuple[int, int]]) -> list[Span]:
    """Merge spans that overlap or have only one space between them."""
    merged: list[list[int]] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1] + text.startswith(" ", merged[-1][1]):
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return [Span(start, end, text[start:end]) for start, end in merged]
