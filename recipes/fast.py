"""Step 9: train the n-gram network on the given labels and the student's, half and half."""

import numpy as np
import pandas as pd

from comity.training.loop import Schedule
from grams import untrained
from harden import disguised_abuse
from mixture import mixture, training_rows
from settings import LABELS, WORK
from training_run import train


def softened() -> pd.DataFrame:
    rows = training_rows()
    soft = pd.read_parquet(WORK / "soft.parquet").reindex(rows.index)
    targets = ((rows[LABELS] + soft) / 2).fillna(soft).fillna(rows[LABELS])
    rows = rows.assign(**targets, taught=rows.taught | soft.toxic.notna())
    return pd.concat([rows, pd.read_parquet(WORK / "pieces.parquet")], ignore_index=True)


def epoch(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    # So small a network cannot serve every source; with all their rows it does worse on Jigsaw's.
    kept = (rows.source == "jigsaw") | (np.random.default_rng(seed).random(len(rows)) < 0.25)
    usual = mixture(rows[kept], seed, clean=150_000, frames=10_000, burials=4_000)
    return pd.concat([usual, disguised_abuse(rows, 4_000, seed)])


def main() -> None:
    rows = softened()
    network, reader = untrained(rows.text.tolist(), seed=0)
    np.save(WORK / "features.npy", reader.table.known)
    train(
        "fast",
        network,
        reader,
        lambda number: epoch(rows, 200 + number),
        # The table has most of the weights, and at the full rate it learns rows by heart.
        Schedule(epochs=4, learning_rate=6e-3, batch_size=256, seed=200, boosts={"table": 0.25}),
    )


if __name__ == "__main__":
    main()
