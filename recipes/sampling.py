"""Drawing rows from the corpus, where there is no time for all of them."""

import numpy as np
import pandas as pd


def draw(rows: pd.DataFrame, odds: pd.Series, count: int, seed: int) -> pd.DataFrame:
    """Return about `count` different rows, with each one's `chance` in proportion to its odds."""
    chance = pd.Series(1.0, rows.index)
    if count < len(rows):
        chance = odds * count / odds.sum()
        for _ in range(20):  # What a certain row has to spare goes to the others.
            chance = (chance * count / chance.sum()).clip(upper=1)
    return rows.assign(chance=chance)[np.random.default_rng(seed).random(len(rows)) < chance]


def shortness(rows: pd.DataFrame) -> pd.Series:
    """Return odds that favour short rows, which cost less and teach nearly as much."""
    return (120 / rows.excerpt.str.len()).clip(upper=1)
