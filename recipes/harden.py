"""Step 7: a last pass of the small encoder, heavy in disguised abuse."""

import random

import pandas as pd

from augment import disguised
from comity.training.loop import Schedule
from mixture import mixture, training_rows
from training_run import train
from warm_up import student


def disguised_abuse(rows: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Return short toxic rows in disguise. People seldom disguise a harmless word."""
    rows = rows[(rows.toxic > 0.7) & (rows.suspicion > 0.25) & (rows.text.str.len() < 150)]
    rows = rows.sample(count, replace=count > len(rows), random_state=seed).assign(weight=1.0)
    return disguised(rows, random.Random(seed)).query("text != ''")


def epoch(number: int) -> pd.DataFrame:
    rows = training_rows()
    usual = mixture(rows, 400, clean=50_000, frames=30_000, burials=5_000)
    usual = usual.sample(27_000, weights=1 + (usual.source == "jigsaw"), random_state=number)
    return pd.concat([usual, disguised_abuse(rows, 14_000, 400)])


if __name__ == "__main__":
    schedule = Schedule(epochs=1, learning_rate=6e-5, batch_tokens=2400, seed=400)
    train("hardened", *student("polished"), epoch, schedule)
