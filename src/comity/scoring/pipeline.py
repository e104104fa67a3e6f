"""From text to probabilities: name the language, prepare, cut into windows, score, calibrate.

An adapted model then corrects the scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.scoring.arrays import Floats, Mask
from comity.scoring.correction.layer import Correction
from comity.scoring.routing import OWN, Reading, Route, readings
from comity.scoring.scorers import Network
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.language import Detection, detect, detect_languages
from comity.scoring.text.steps import apply_steps
from comity.scoring.tokenizers.sequences import SequenceTokenizer


@dataclass(frozen=True)
class Assessment:
    """What a model makes of a batch, with a row a text."""

    scores: Floats
    languages: list[str]
    supported: Mask


class Pipeline:
    """Runs the model that a manifest declares."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.networks = [each for each in manifest.scorer.walk() if isinstance(each, Network)]
        self._routed = [name for entry in manifest.language_scorers for name in entry.languages]
        self._by_route: dict[Route, Pipeline] = {}

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that the model knows; none if it takes every text as supported."""
        own = self.manifest.languages
        return tuple(dict.fromkeys([*own, *self._routed])) if own else ()

    @property
    def is_costly(self) -> bool:
        """Whether even a few comments are worth sharing between threads."""
        return any(isinstance(each.tokenizer, SequenceTokenizer) for each in self.networks)

    def assess(self, texts: Sequence[str], language: str | None = None) -> Assessment:
        """Score texts and name their languages. A caller who knows their `language` may give it."""
        found = detect(texts) if self._routed else None
        if language:
            languages = [language] * len(texts)
        else:
            languages = found.languages if found else detect_languages(texts)
        supported = np.ones(len(texts), np.bool_)
        if self.languages:
            supported = np.fromiter(map({*self.languages}.__contains__, languages), np.bool_)
        return Assessment(self.probabilities(texts, language, found), languages, supported)

    def probabilities(
        self, texts: Sequence[str], language: str | None = None, found: Detection | None = None
    ) -> Floats:
        """Return (texts, labels)."""
        scores = self.uncorrected(texts, language, found)
        return self.correct(texts, scores, self.manifest.corrections)

    def uncorrected(
        self, texts: Sequence[str], language: str | None = None, found: Detection | None = None
    ) -> Floats:
        """Return each text's worst calibrated scores in the languages that it may be in."""
        if not self._routed:
            return self.calibrate(self.logits(self.prepare(texts)))
        scores = np.zeros((len(texts), self.manifest.scorer.label_count), np.float32)
        for model, some in self.route(texts, language, found):
            prepared = model.prepare([texts[row][start:end] for row, start, end in some])
            rows = [row for row, _, _ in some]
            np.maximum.at(scores, rows, model.calibrate(model.logits(prepared)))
        return scores

    def route(
        self, texts: Sequence[str], language: str | None = None, found: Detection | None = None
    ) -> list[tuple[Pipeline, list[Reading]]]:
        """Return each pipeline whose steps below must read some of the texts, and what it reads."""
        if not self._routed:
            return [(self, [(row, 0, len(text)) for row, text in enumerate(texts)])]
        chosen = readings(texts, found or detect(texts), {*self._routed}, language)
        for route in chosen.keys() - self._by_route.keys() - {OWN}:
            manifest = self.manifest.for_language(route.language, in_doubt=route.in_doubt)
            self._by_route[route] = Pipeline(manifest)
        return [(self._by_route.get(route, self), some) for route, some in chosen.items()]

    def prepare(self, texts: Sequence[str]) -> list[str]:
        """Return the texts as the networks read them."""
        return apply_steps(self.manifest.text_steps, texts)

    def logits(self, prepared: Sequence[str]) -> Floats:
        """Return the logits (texts, labels) of each text's worst window; -inf if it is empty."""
        windows, counts = self.manifest.windows.split_all(list(prepared))
        distinct = list(dict.fromkeys(filter(None, windows)))
        logits = self.manifest.scorer.logits(distinct)
        if len(distinct) < len(windows):
            row_of = dict(zip([*distinct, ""], range(len(distinct) + 1), strict=True))
            logits = np.pad(logits, ((0, 1), (0, 0)), constant_values=-np.inf)
            logits = logits[list(map(row_of.__getitem__, windows))]
        return self.manifest.windows.worst(logits, counts)

    def calibrate(self, logits: Floats) -> Floats:
        """Turn logits into probabilities. An empty text gets 0."""
        scores = self.manifest.calibration.probabilities(logits) * np.isfinite(logits)
        column = self.manifest.labels.index
        for label, kinds in self.manifest.at_least.items():
            scores[:, column(label)] = scores[:, list(map(column, [label, *kinds]))].max(axis=1)
        return self._capped(scores)

    def correct(
        self, texts: Sequence[str], scores: Floats, corrections: Sequence[Correction]
    ) -> Floats:
        """Return the texts' scores after each correction in turn."""
        for correction in corrections:
            scores = self._capped(correction.apply(texts, scores, self.manifest.labels))
        return scores

    def _capped(self, probabilities: Floats) -> Floats:
        column = self.manifest.labels.index
        for label, ceiling in self.manifest.at_most.items():
            capped = probabilities[:, column(label)]
            np.minimum(capped, probabilities[:, column(ceiling)], out=capped)
        return probabilities
