"""Drawing comments with known chances, and the weights that undo those chances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comity.metrics.curves import Array

RANDOM_SHARE = 0.25
"""The share of draws that ignore the model, so that any comment may come up."""


@dataclass(frozen=True)
class Draw:
    """A comment's number, and the chance that it had of being drawn in its turn."""

    comment: int
    chance: float


def draw(copies: Array, doubt: Array, earlier: Sequence[Draw], rng: np.random.Generator) -> Draw:
    """Draw a new comment, favouring those in doubt and those that are often repeated."""
    left = copies.astype(np.float64)
    left[[each.comment for each in earlier]] = 0
    favoured = left * doubt
    chances = RANDOM_SHARE * left / left.sum() + (1 - RANDOM_SHARE) * favoured / favoured.sum()
    comment = int(rng.choice(len(chances), p=chances))
    return Draw(comment, float(chances[comment]))


def weights(copies: Array, draws: Sequence[Draw]) -> Array:
    """Return how many rows of the input each drawn comment stands for.

    A weighted sum over the draws is an unbiased estimate of the sum over all rows, however many
    were drawn, and although each turn's chances depend on the earlier labels. This is the
    levelled estimator (LURE) of Farquhar, Gal and Rainforth, 2021.
    """
    total, count = len(copies), len(draws)
    left = total - np.arange(count)  # Comments that could be drawn in each turn.
    chances = np.array([each.chance for each in draws])
    # The more of the input is drawn in the end, the less it matters who was favoured.
    undrawn_share = (total - count) / np.maximum(left - 1, 1)
    correction = 1 + undrawn_share * (1 / (left * chances) - 1)
    return np.asarray(copies[[each.comment for each in draws]] * correction * total / max(count, 1))
