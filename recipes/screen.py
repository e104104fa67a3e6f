"""Train the default model's first stage on the panel's soft labels."""

import pandas as pd

from comity.training.loop import Schedule
from comity.training.networks.gru import ScreenNetwork
from mending import lexicon_reader, mended
from mixture import labelled_rows
from recurrent import untrained
from targets import TEMPERATURE, epoch
from training_run import train


def rows(number: int) -> pd.DataFrame:
    sizes = {"clean": 80_000, "frames": 12_000, "burials": 4_000, "disguises": 2_500}
    return mended(epoch(500 + number, others=0.25, pieces=0.1, spans=0.4, yes=1.5, **sizes))


def learn_blame(network: ScreenNetwork) -> None:
    """Fit the blame to the finished network, which stays as it is."""
    marked = mended(labelled_rows().dropna(subset="spans").assign(weight=1.0))
    network.requires_grad_(False).blamer.requires_grad_(True)
    train("screen", network, lexicon_reader(), lambda _: marked, Schedule(3, 3e-3, batch_size=32))


def main() -> None:
    network = untrained(0, 0.2)
    schedule = Schedule(epochs=7, learning_rate=2.5e-3, batch_size=96, seed=500)
    train("screen", network, lexicon_reader(), rows, schedule, TEMPERATURE)
    network.table = network.table.folded()
    learn_blame(network)


if __name__ == "__main__":
    main()
