"""The logits that the students aim at: the teachers' mean, moved towards the given labels."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from comity.metrics.calibration import fit_sigmoid
from recipes.pool import pool
from recipes.settings import LABELS, Recipe
from recipes.teachers.encoder import BROAD, OUTPUTS, encoder_logits
from recipes.teachers.linear import linear_logits
from recipes.teachers.recurrent import recurrent_logits

_TEACHERS = {"linear": linear_logits, "recurrent": recurrent_logits, "encoder": encoder_logits}
_MOST_IF_HARMLESS, _MOST_IF_OTHER_ABUSE = -4.5, -2.0


def targets(recipe: Recipe) -> pd.DataFrame:
    """Return a logit a label for each row of the pool."""
    return recipe.table("targets", lambda: _targets(recipe))


def opinion(recipe: Recipe, teacher: str) -> pd.DataFrame:
    """Return a teacher's logits for the pool, with NaN for those that it does not give."""

    def make() -> pd.DataFrame:
        logits = _TEACHERS[teacher](recipe)
        return pd.DataFrame(logits, columns=OUTPUTS[: logits.shape[1]])

    return recipe.table(f"{teacher}_logits", make).reindex(columns=OUTPUTS)


def _calibrated(rows: pd.DataFrame, logits: pd.DataFrame) -> pd.DataFrame:
    """Put a teacher's six labels on the scale of Wikipedia's raters."""
    held = (rows.split == "validation") & (rows.source == "jigsaw")
    logits = logits.copy()
    for label in LABELS:
        truth, column = rows[label][held].to_numpy(), logits[label][held].to_numpy()
        slope, intercept = fit_sigmoid(truth, column, np.ones_like(truth))
        logits[label] = slope * logits[label] + intercept
    return logits


def _mean(opinions: dict[str, pd.DataFrame], weights: dict[str, float]) -> pd.DataFrame:
    """Return the weighted mean of those teachers that gave each logit."""
    known = {name: opinions[name].notna() * weight for name, weight in weights.items()}
    return sum(opinions[name].fillna(0) * known[name] for name in known) / sum(known.values())


def _targets(recipe: Recipe) -> pd.DataFrame:
    rows, settings = pool(recipe), recipe.settings["targets"]
    opinions = {name: _calibrated(rows, opinion(recipe, name)) for name in _TEACHERS}
    parts = []
    kinds = rows.source.where(rows.source.isin(settings), "others")
    for name in settings:
        some = kinds == name
        mean = _mean(opinions, settings[name]["weights"])[some]
        logits = mean[LABELS].copy()
        for label, broad in BROAD.items():
            logits[label] += settings[name]["broad"] * (mean[broad] - mean[label]).fillna(0)
        given = rows[LABELS][some].where(rows.split == "train", axis=0)
        parts.append(logits + settings[name]["given"] * (given - expit(logits)).fillna(0))
    logits = _within_certain_labels(recipe, rows, pd.concat(parts).sort_index())
    subtypes = logits[["threat", "insult", "identity_hate"]].max(axis=1)
    return logits.assign(toxic=np.maximum(logits.toxic, subtypes)).astype(np.float32)


def _within_certain_labels(
    recipe: Recipe, rows: pd.DataFrame, logits: pd.DataFrame
) -> pd.DataFrame:
    """Overrule the teachers on rows that are harmless by origin, or written to have a label."""
    certain = rows.source.isin([*recipe.settings["corpus"]["harmless_sources"], "written"])
    given = rows[LABELS].where(certain, axis=0)
    stated = logit(given.clip(1e-4, 0.98))
    ceiling = np.where(given.max(axis=1) < 0.5, _MOST_IF_HARMLESS, _MOST_IF_OTHER_ABUSE)
    lower, upper = stated.where(given >= 0.2), stated.clip(lower=ceiling, axis=0).where(given < 0.5)
    return logits.clip(lower=lower.fillna(-np.inf), upper=upper.fillna(np.inf))
