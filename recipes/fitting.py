"""Running Comity's training loop with a progress bar, a checkpoint and saved weights."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from tqdm import tqdm

from comity.examples import Examples
from comity.scoring.tokenizers.base import Tokenizer
from comity.training.loop import Schedule, fit
from recipes.settings import Recipe


def as_examples(rows: pd.DataFrame, labels: Sequence[str]) -> Examples:
    """Return a table's `text`, labels, and `weight` and `spans` where it has them."""
    rows = rows.reindex(columns=["text", "weight", "spans", *labels])
    spans = [list(each) if isinstance(each, list | np.ndarray) else None for each in rows.spans]
    targets = rows[list(labels)].to_numpy(np.float32, copy=True)
    weights = rows.weight.fillna(1).to_numpy(np.float32, copy=True)
    return Examples(rows.text.tolist(), tuple(labels), targets, weights, spans)


def train(
    recipe: Recipe,
    name: str,
    network: torch.nn.Module,
    tokenizer: Tokenizer,
    epoch: Callable[[int], Examples],
    schedule: dict[str, Any],
) -> None:
    """Give the network its trained weights: those saved under `name`, or else new ones."""
    checkpoint = recipe.work / f"{name}.checkpoint"

    def write(path: Path) -> None:
        shape = "{l_bar}{elapsed}<{remaining}"
        with tqdm(desc=name, total=1.0, mininterval=30, bar_format=shape) as bar:

            def report(share: float) -> None:
                bar.update(share - bar.n)

            fit(
                network,
                tokenizer,
                epoch,
                Schedule(seed=recipe.seed, **schedule),
                checkpoint=checkpoint,
                report=report,
            )
        with path.open("wb") as file:
            torch.save(network.state_dict(), file)

    network.load_state_dict(torch.load(recipe.file(f"{name}.pt", write), map_location="cpu"))
    network.eval()
    checkpoint.unlink(missing_ok=True)
