"""Running the training loop with a progress bar and a checkpoint."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import torch
from scipy.special import expit, logit
from tqdm import tqdm

from comity.examples import Examples
from comity.scoring.tokenizers.reader import Reader
from comity.training.builders import output_layer
from comity.training.loop import Schedule, fit
from sampling import as_examples
from settings import WORK

_SUREST = -12, 5


def train(
    name: str,
    network: torch.nn.Module,
    reader: Reader,
    epoch: Callable[[int], pd.DataFrame],
    schedule: Schedule,
    temperature: float = 1.0,
) -> None:
    """Train on `epoch(number)` and save the weights as NAME.pt.

    A `temperature` over 1 draws the targets towards a half while the network learns them, so that
    1% and 0.1% differ enough to be told apart.
    """

    def examples(number: int) -> Examples:
        rows = as_examples(epoch(number))
        if temperature == 1:
            return rows
        logits = logit(rows.targets).clip(*_SUREST)
        return replace(rows, targets=expit(logits / temperature))

    def scale(factor: float) -> None:
        for parameter in output_layer(network).parameters():
            parameter.data *= factor

    scale(1 / temperature)
    checkpoint = WORK / f"{name}.checkpoint"
    with tqdm(
        desc=name, total=1.0, mininterval=30, bar_format="{l_bar}{elapsed}<{remaining}"
    ) as bar:
        fit(
            network,
            reader,
            examples,
            schedule,
            checkpoint=checkpoint,
            report=lambda share: bar.update(share - bar.n),
        )
    scale(temperature)
    torch.save(network.state_dict(), WORK / f"{name}.pt")
    checkpoint.unlink(missing_ok=True)
