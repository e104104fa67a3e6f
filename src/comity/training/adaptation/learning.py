"""Learning a correction from labelled rows and a frozen model's scores for them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from comity.examples import Examples
from comity.metrics.curves import Array
from comity.scoring.arrays import Floats, Indices, logit, sigmoid
from comity.scoring.correction.layer import Correction
from comity.scoring.correction.ngrams import CharacterNgrams, Features, Hashes
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.steps import LimitExpansion, Normalise, RemoveMarkup, apply_steps
from comity.scoring.text.windows import Windows
from comity.training.adaptation.reference import read_anchors
from comity.training.adaptation.regression import Anchors, Matrix, fit_regression

USUAL_CUT = 0.35
"""The chance from which flagging usually gives the best F1. It is fitted to a label's threshold."""

_MOST_NGRAMS = 100_000
_FAMILIARITY_BIAS = -2.0  # Not learned, so that text with no known n-gram is unfamiliar.
_FAMILIARITY_PENALTY = 0.05
_ANCHOR_SHARE = 0.3  # What an anchor counts for against a row, in learning familiarity.
_ANCHOR_WEIGHT = 1.0
_GRAVE = {"threat": 0.85, "identity_hate": 0.85}  # From these scores, `toxic` cannot be lowered.


class Learner:
    """Holds the features of a community's rows, and fits corrections to any part of them."""

    def __init__(self, model: Manifest, rows: Examples, scores: Floats) -> None:
        self._model, self._rows, self._logits = model, rows, logit(scores).astype(np.float64)
        self._steps = [step for step in model.text_steps if isinstance(step, RemoveMarkup)]
        self._ngrams = CharacterNgrams([LimitExpansion(), Normalise(keep_triples=True)])
        texts = apply_steps(self._steps, rows.texts)
        # Longer text is read in parts, or harmless chatter could outweigh the abuse in it.
        self._windows = Windows(int(np.clip(np.quantile(list(map(len, texts)), 0.95), 60, 1000)))
        found = self._ngrams.features([text[: 4 * self._windows.size] for text in texts])
        self._hashes = _commonest(found.hashes)
        self._features = _matrix(found, self._hashes, len(rows))
        anchor_texts, self._anchor_kinds = read_anchors()
        found = self._ngrams.features(anchor_texts)
        self._anchors = _matrix(found, self._hashes, len(anchor_texts))

    def fit(self, chosen: Indices, penalties: Sequence[float]) -> list[Correction]:
        """Return a correction for each strength of L2 penalty, learned from the chosen rows."""
        own = self._features[chosen]
        used = np.unique(own.indices)
        own, anchors = own[:, used], self._anchors[:, used]
        both = sparse.vstack([own, anchors], format="csr")
        is_own = np.arange(both.shape[0]) < len(chosen)
        for_familiarity = fit_regression(
            both,
            _FAMILIARITY_BIAS,
            is_own,
            np.where(is_own, 1, _ANCHOR_SHARE),
            penalty=_FAMILIARITY_PENALTY,
        )
        familiarity = sigmoid(both @ for_familiarity + _FAMILIARITY_BIAS)
        # Naming an identity must stay harmless even in the community's own way of writing.
        familiarity[len(chosen) :][self._anchor_kinds == "identity"] = 1

        def correction(penalty: float) -> Correction:
            fits = [
                self._fit_label(label, chosen, both, familiarity, penalty)
                for label in self._rows.labels
            ]
            biases, mixing, by_ngram = map(np.array, zip(*fits, strict=True))
            return Correction(
                labels=self._rows.labels,
                text_steps=self._steps,
                windows=self._windows,
                ngrams=self._ngrams,
                hashes=self._hashes[used],
                ngram_weights=np.column_stack([for_familiarity, *by_ngram]).astype(np.float32),
                familiarity_bias=_FAMILIARITY_BIAS,
                biases=biases.tolist(),
                mixing=mixing.T.tolist(),
            )

        return [self._safeguarded(correction(penalty)) for penalty in penalties]

    def _fit_label(
        self, label: str, chosen: Indices, features: Matrix, familiarity: Floats, penalty: float
    ) -> tuple[float, Array, Array]:
        """Return a label's bias, its column of `mixing` and its n-grams' weights.

        `features` and `familiarity` have the chosen rows, and then the anchors.
        """
        count, logits = len(chosen), self._logits[chosen]
        truth = self._rows.targets[chosen, self._rows.labels.index(label)].astype(np.float64)
        weights = tempered(self._rows.weights[chosen]) * ~np.isnan(truth)
        truth = np.nan_to_num(truth)
        is_added = label not in self._model.labels
        if is_added:
            inputs, offsets = np.ones(logits.shape[1]), np.zeros(count)
            familiarity = np.ones_like(familiarity)
        else:
            column = self._model.labels.index(label)
            inputs = np.eye(logits.shape[1])[column]
            threshold, cut = logit(np.array([self._model.thresholds[column], USUAL_CUT]))
            offsets = logits[:, column] - threshold + cut

        # A larger feature needs a smaller coefficient, so these scales ease the penalty.
        dense_scales = np.append(3, inputs) * penalty**0.5
        scales = np.append(dense_scales, _informativeness(features[:count], truth, weights))
        dense = np.pad(logits, ((0, len(familiarity) - count), (0, 0)))  # Anchors are borderline.
        dense = np.column_stack([np.ones(len(dense)), dense]) * familiarity[:, None]
        gated = sparse.diags_array(familiarity**0.5) @ features
        design = sparse.hstack([dense, gated], format="csr") @ sparse.diags_array(scales)
        wrong = np.where(self._anchor_kinds == "abuse", -1, 1)
        anchors = None if is_added else Anchors(design[count:], wrong, _ANCHOR_WEIGHT)
        found = fit_regression(
            design[:count], offsets, truth, weights, penalty=penalty, anchors=anchors
        )
        (bias,), mixing, by_ngram = np.split(found * scales, [1, len(dense_scales)])
        return bias, mixing, by_ngram

    def _safeguarded(self, correction: Correction) -> Correction:
        """Say what a corrected `toxic` means for the labels that the rows lack."""
        known = self._model.labels
        if "toxic" not in known or "toxic" not in correction.labels:
            return correction
        grave = {label: score for label, score in _GRAVE.items() if label in known}
        follows = "insult" in known and "insult" not in correction.labels
        return replace(
            correction,
            protected={"toxic": grave} if grave else {},
            follows={"insult": "toxic"} if follows else {},
        )


def tempered(weights: Array) -> Array:
    """Return weights of mean 1 to learn with. At full strength a few rows would drown the rest."""
    roots = np.sqrt(weights, dtype=np.float64)
    return np.asarray(roots / roots.mean())


def _informativeness(features: Matrix, truth: Array, weights: Array) -> Array:
    """Rate each n-gram, about 1 on average, by its naive Bayes log-count ratio."""
    present = features.sign()
    share = (weights @ truth + 1) / (weights.sum() + 2)
    positive = (weights * truth) @ present / share + 2
    negative = (weights * (1 - truth)) @ present / (1 - share) + 2
    ratios = np.abs(np.log(positive / negative))
    return np.asarray(0.3 + 0.7 * ratios / max(ratios.sum() / max(len(ratios), 1), 1e-9))


def _commonest(hashes: Hashes) -> Hashes:
    distinct, counts = np.unique(hashes, return_counts=True)
    return np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_NGRAMS]])


def _matrix(found: Features, hashes: Hashes, rows: int) -> Matrix:
    """Return (rows, hashes), without the n-grams that are not among the sorted `hashes`."""
    columns = np.searchsorted(hashes, found.hashes)
    known = np.append(hashes, np.int64(-1))[columns] == found.hashes
    cells = found.values[known].astype(np.float64), (found.rows[known], columns[known])
    return sparse.csr_array(cells, shape=(rows, len(hashes)))
