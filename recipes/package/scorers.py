"""Each bundled model's tree of scorers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from comity.scoring.scorers import BySentence, Cascade, Scorer
from comity.scoring.storage.manifest import Manifest
from recipes.package.validation import Validation
from recipes.settings import LABELS, Recipe

_WEIGHTS = (0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class DefaultParts:
    gru: Scorer
    trigram: Scorer
    transformer: Scorer


def by_sentence(recipe: Recipe, name: str, scorer: Scorer) -> BySentence:
    return BySentence(scorer, **recipe.settings["package"][name]["by_sentence"])


def screen(recipe: Recipe, parts: DefaultParts) -> Scorer:
    """Return the scorer that chooses the windows for the transformer."""
    return Cascade(parts.trigram, parts.gru, **recipe.settings["package"]["default"]["gru"])


def fit_cascade(
    recipe: Recipe, parts: DefaultParts, manifest: Manifest, held: Validation
) -> Callable[[DefaultParts], Scorer]:
    """Return what builds `default`: its threshold set by the time to spend, its weights by AUC."""
    jigsaw = [held.prepared[row] for row in held.rows.index[held.rows.group == "jigsaw"]]
    windows = manifest.windows.split_all(jigsaw)[0]
    settings = recipe.settings["package"]["default"]

    def cascade(parts: DefaultParts, weights: list[float], threshold: float) -> Cascade:
        cheap, power = screen(recipe, parts), settings["length_power"]
        return Cascade(cheap, parts.transformer, weights, threshold, length_power=power)

    ungated = cascade(parts, [0] * len(LABELS), 0)
    suspicion = ungated.suspicion(windows, ungated.estimate(windows))
    screened_out, lengths = 1 - settings["costly_share"], list(map(len, windows))
    threshold = float(np.quantile(suspicion, screened_out, weights=lengths, method="inverted_cdf"))

    def tree(parts: DefaultParts, weights: list[float]) -> Scorer:
        return by_sentence(recipe, "default", cascade(parts, weights, threshold))

    def errors(weight: float) -> pd.Series:
        scorer = tree(parts, [weight] * len(LABELS))
        aucs = held.aucs(held.logits(replace(manifest, scorer=scorer)))
        # A tenth fewer misranked pairs counts the same on Jigsaw as on all the other groups.
        wrong = np.log(1.0001 - aucs)
        return wrong.loc["jigsaw"].fillna(0) + wrong.drop("jigsaw").mean().fillna(0)

    found = pd.DataFrame({weight: errors(weight) for weight in _WEIGHTS})
    # The rare labels have too few rows to choose alone, so each also answers to the mean.
    weights = (found + found.mean()).idxmin(axis=1).tolist()
    return lambda parts: tree(parts, weights)
