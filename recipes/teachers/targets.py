"""The logits that the students aim at: the teachers' mean, moved towards the given labels."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from comity.metrics.calibration import fit_sigmoid
from comity.scoring.arrays import Floats
from comity.training.loop import predict
from recipes.pool import pool
from recipes.sampling import draw, shortness
from recipes.settings import LABELS, Recipe
from recipes.teachers import encoders
from recipes.teachers.encoders import BROAD, OUTPUTS
from recipes.teachers.linear import linear_logits
from recipes.teachers.recurrent import recurrent_logits

_ROWS_AT_ONCE = 20_000  # Each such part is saved, so that a stopped run loses little.
_MOST_IF_HARMLESS, _MOST_IF_OTHER_ABUSE = -4.5, -2.0


def targets(recipe: Recipe) -> pd.DataFrame:
    """Return a logit a label for each row of the pool."""
    return recipe.table("targets", lambda: _targets(recipe))


def opinion(recipe: Recipe, teacher: str) -> pd.DataFrame:
    """Return a teacher's logits for the pool, with NaN in the rows that it did not read."""

    def every_row(logits: Callable[[Recipe], Floats]) -> pd.DataFrame:
        return pd.DataFrame(logits(recipe), columns=LABELS)

    makers = {
        "linear": lambda: every_row(linear_logits),
        "recurrent": lambda: every_row(recurrent_logits),
        "small": lambda: _encoder_logits(recipe, "small", _for_small(recipe)),
        "large": lambda: _encoder_logits(recipe, "large", _for_large(recipe)),
    }
    logits = recipe.table(f"{teacher}_logits", makers[teacher])
    return logits.reindex(index=pool(recipe).index, columns=OUTPUTS)


def _for_small(recipe: Recipe) -> pd.DataFrame:
    """Return every row but Jigsaw's plainly harmless ones, and those harmless by origin."""
    rows = pool(recipe)
    plain = (rows.source == "jigsaw") & (rows.suspicion < 0.04) & ~rows[LABELS].any(axis=1)
    return rows[~plain & ~rows.source.isin(recipe.settings["corpus"]["harmless_sources"])]


def _for_large(recipe: Recipe) -> pd.DataFrame:
    """Return the rows that the small teacher is least sure of."""
    small = opinion(recipe, "small").dropna()
    rows = pool(recipe).loc[small.index]
    jigsaw = rows.source == "jigsaw"
    chance = expit(small.toxic.where(jigsaw, small.broad_toxic))
    rare = expit(small[["threat", "identity_hate"]].max(axis=1)) * jigsaw
    odds = (np.sqrt(chance * (1 - chance)) + rare / 2) * shortness(rows)
    # A given label is worth more than a teacher's, and the written rows all have one.
    odds = odds.where(rows.toxic.isna() | jigsaw, odds / 2).mask(rows.source == "written", 0)
    counts = recipe.settings["teachers"]["large"]["labels"]
    parts = {"jigsaw": jigsaw, "others": ~jigsaw}
    return pd.concat(
        draw(rows[some], odds[some], counts[name], recipe.seed) for name, some in parts.items()
    )


def _encoder_logits(recipe: Recipe, size: str, rows: pd.DataFrame) -> pd.DataFrame:
    network, tokenizer = encoders.trained(recipe, size)

    def part(start: int) -> pd.DataFrame:
        texts = encoders.plain(rows.iloc[start : start + _ROWS_AT_ONCE])
        return recipe.table(
            f"{size}_logits_{start}",
            lambda: pd.DataFrame(predict(network, tokenizer, texts.tolist()), texts.index, OUTPUTS),
        )

    return pd.concat(map(part, range(0, len(rows), _ROWS_AT_ONCE)))


def _calibrated(rows: pd.DataFrame, logits: pd.DataFrame) -> pd.DataFrame:
    """Put a teacher's six labels on the scale of Wikipedia's raters."""
    held = (rows.split == "validation") & logits.toxic.notna()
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
    opinions = {
        name: _calibrated(rows, opinion(recipe, name)) for name in settings["jigsaw"]["weights"]
    }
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
