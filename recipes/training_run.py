"""Running the training loop with a progress bar and a checkpoint."""

from collections.abc import Callable

import pandas as pd
import torch
from tqdm import tqdm

from comity.scoring.reader import Reader
from comity.training.loop import Schedule, fit
from sampling import as_examples
from settings import WORK


def train(
    name: str,
    network: torch.nn.Module,
    reader: Reader,
    epoch: Callable[[int], pd.DataFrame],
    schedule: Schedule,
) -> None:
    """Train on `epoch(number)` and save the weights as NAME.pt."""
    checkpoint = WORK / f"{name}.checkpoint"
    with tqdm(
        desc=name, total=1.0, mininterval=30, bar_format="{l_bar}{elapsed}<{remaining}"
    ) as bar:
        fit(
            network,
            reader,
            lambda number: as_examples(epoch(number)),
            schedule,
            checkpoint=checkpoint,
            report=lambda share: bar.update(share - bar.n),
        )
    torch.save(network.state_dict(), WORK / f"{name}.pt")
    checkpoint.unlink(missing_ok=True)
