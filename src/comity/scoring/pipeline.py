"""From text to probabilities: prepare, cut into windows, screen, blend, calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats
from comity.scoring.stage import Stage
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.language import is_english
from comity.scoring.text.normalise import normalise
from comity.scoring.text.preparation import PREPARATIONS
from comity.scoring.text.windows import padded_sentences, sentences, windows

_GATE_RAMP = 4.0
_DOUBTFUL = -3.5, 3.0


def sigmoid(logits: NDArray[Any]) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.maximum(logits, -80), dtype=np.float32))
    return probabilities


@dataclass(frozen=True)
class Assessment:
    """What a model makes of a batch, with a row a text."""

    scores: Floats
    languages: list[str]
    supported: NDArray[np.bool_]


class Pipeline:
    """One stage, or one or two cheap ones that screen windows for a dearer last stage."""

    def __init__(self, manifest: Manifest, stages: Sequence[Stage]) -> None:
        if len(stages) != 1 + bool(manifest.vote) + bool(manifest.blend):
            raise ValueError("a model has one stage, and one more for each of a vote and a blend")
        if any(stage.width != len(manifest.labels) for stage in stages):
            raise ValueError(f"they do not give {len(manifest.labels)} labels")
        self.manifest, self.stages = manifest, stages
        self.speller = stages[0].reader.speller
        self._slopes = np.array(manifest.slopes, np.float32)
        self._intercepts = np.array(manifest.intercepts, np.float32)
        place = manifest.labels.index
        self._ceilings = [place(manifest.at_most.get(label, label)) for label in manifest.labels]

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that the model knows; none if it takes every text as supported."""
        return ("en",) if self.manifest.english else ()

    @property
    def is_costly(self) -> bool:
        """Whether even a few comments are worth sharing between threads."""
        return bool(self.manifest.blend)

    def assess(self, texts: Sequence[str], language: str | None = None) -> Assessment:
        """Score texts and name their languages; `language` is the caller's hint."""
        prepared = self.prepare(texts)
        # A speller would make other languages look like English.
        same = self.manifest.preparation == "robust" and not self.speller
        english = is_english(texts, prepared if same else normalise(texts))
        languages = [language or ("en" if each else "und") for each in english.tolist()]
        supported = english | (not self.manifest.english)
        return Assessment(self.calibrate(self.logits(prepared)), languages, supported)

    def prepare(self, texts: Sequence[str]) -> list[str]:
        prepared = PREPARATIONS[self.manifest.preparation](texts)
        return list(map(self.speller.mend, prepared)) if self.speller else prepared

    def logits(self, prepared: Sequence[str]) -> Floats:
        """Return the logits (texts, labels) of each text's worst window; -inf if it is empty."""
        size = self.manifest.window
        distinct: dict[str, int] = {}
        rows: list[int] = []
        firsts = []
        for text in prepared:
            firsts.append(len(rows))
            alone = padded_sentences(text, size) if self.manifest.sentences else []
            for window in windows(text, size) + alone:
                rows.append(distinct.setdefault(window, len(distinct)))
            if not text:
                rows.append(-1)
        nothing = np.full((1, len(self._slopes)), -np.inf, np.float32)
        logits = np.concatenate([self.window_logits(list(distinct)), nothing])[rows]
        if len(rows) == len(firsts):
            return logits
        worst: Floats = np.maximum.reduceat(logits, firsts)
        # Every window is one more chance of a stray high score, but a sure one is left alone.
        counts = np.minimum(np.diff([*firsts, len(rows)]), 4).astype(np.float32)
        worst -= self.manifest.length_cost * np.log2(counts)[:, None] * sigmoid(-worst)
        return worst

    def window_logits(self, texts: Sequence[str]) -> Floats:
        logits = self._blended(texts, self._screened(texts))
        if self.manifest.sentence_cost is not None:
            self._unbury(texts, logits, self.manifest.sentence_cost)
        return logits

    def _screened(self, texts: Sequence[str]) -> Floats:
        logits = self.stages[0].logits(texts)
        if self.manifest.vote:
            logits += self.manifest.vote * (self.stages[1].logits(texts) - logits)
        return logits

    def _blended(self, texts: Sequence[str], logits: Floats) -> Floats:
        """Blend the last stage's logits into the screen's, for the texts that pass the gate."""
        if self.manifest.blend:
            # A short window is cheap to read, so less suspicion is enough to pass it on.
            suspicion = sigmoid(logits.max(axis=1)) / [len(text) for text in texts]
            rows = np.flatnonzero(suspicion > self.manifest.gate)
            last = self.stages[-1].logits([texts[row] for row in rows.tolist()])
            # Its share fades in, so that rounding at the gate cannot make a score jump.
            past = np.log(suspicion[rows] / max(self.manifest.gate, 1e-30)) / np.log(_GATE_RAMP)
            share = np.minimum(past, 1)[:, None] * self.manifest.blend
            logits[rows] += share * (last - logits[rows])
        return logits

    def _unbury(self, texts: Sequence[str], logits: Floats, cost: float) -> None:
        """Raise a doubtful window towards any sentence of it that is plainly abusive alone."""
        top = logits.max(axis=1)
        found = [
            (row, sentence)
            for row in np.flatnonzero((top > _DOUBTFUL[0]) & (top < _DOUBTFUL[1])).tolist()
            for sentence in sentences(texts[row])
        ]
        if not found:
            return
        rows, alone = np.array([row for row, _ in found]), [sentence for _, sentence in found]
        first = self._screened(alone)
        telling = np.flatnonzero((first > np.maximum(logits[rows] + cost, 0)).any(axis=1))
        rows, own = rows[telling], self._blended([alone[n] for n in telling], first[telling])
        # The gain fades in and out at each limit, so that no score jumps there.
        inside = np.minimum(top[rows] - _DOUBTFUL[0], _DOUBTFUL[1] - top[rows]).clip(max=1)
        gain = (own - cost - logits[rows]) * own.clip(0, 1) * inside[:, None]
        np.maximum.at(logits, rows, logits[rows] + gain)

    def calibrate(self, logits: Floats) -> Floats:
        probabilities = sigmoid(logits * self._slopes + self._intercepts) * np.isfinite(logits)
        capped: Floats = np.minimum(probabilities, probabilities[:, self._ceilings])
        return capped

    def probabilities(self, texts: Sequence[str]) -> Floats:
        return self.calibrate(self.logits(self.prepare(texts)))
