"""Step 8: train the n-gram network on the given labels and the student's, half and half."""

import numpy as np
import pandas as pd

from comity.training.loop import Schedule
from grams import untrained
from mixture import mixture, training_rows
from settings import LABELS, WORK
from training_run import train


def softened() -> pd.DataFrame:
    rows = training_rows()
    soft = pd.read_parquet(WORK / "soft.parquet").reindex(rows.index)
    targets = ((rows[LABELS] + soft) / 2).fillna(soft).fillna(rows[LABELS])
    rows = rows.assign(**targets, taught=rows.taught | soft.toxic.notna())
    return pd.concat([rows, pd.read_parquet(WORK / "pieces.parquet")], ignore_index=True)


def main() -> None:
    rows = softened()
    network, reader = untrained(rows.text.tolist(), seed=0)
    np.save(WORK / "features.npy", reader.table.known)
    train(
        "fast",
        network,
        reader,
        lambda number: mixture(rows, 200 + number, clean=150_000, frames=20_000, burials=8_000),
        # The table has most of the weights, and learns rows by heart if it goes as fast as the rest.
        Schedule(epochs=5, learning_rate=6e-3, batch_size=256, seed=200, boosts={"table": 0.25}),
    )


if __name__ == "__main__":
    main()
