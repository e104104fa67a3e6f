"""Train the `fast` network on the panel's soft labels."""

import numpy as np
import pandas as pd
import torch

from comity.training.loop import Schedule
from grams import untrained
from settings import FAST_WINDOW, WORK
from targets import TEMPERATURE, epoch, softened
from training_run import train


def rows(number: int) -> pd.DataFrame:
    # So small a network cannot serve every source; with all their rows it does worse on Jigsaw's.
    shares = {"others": 0.1, "pieces": 0.1, "spans": 0.4}
    sizes = {"clean": 120_000, "frames": 13_000, "burials": 5_000, "disguises": 5_000}
    return epoch(200 + number, yes=1.5, window=FAST_WINDOW, **shares, **sizes)


def main() -> None:
    network, reader = untrained(softened().text.tolist(), seed=0)
    np.save(WORK / "features.npy", reader.table.known)
    schedule = Schedule(12, 4e-3, batch_size=192, seed=200, boosts={"table": 0.6})
    train("fast", network, reader, rows, schedule, TEMPERATURE)
    network.table = network.table.folded()
    torch.save(network.state_dict(), WORK / "fast.pt")


if __name__ == "__main__":
    main()
