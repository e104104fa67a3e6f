"""The small encoder's last passes, on the panel's soft labels and mended spelling."""

import random
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn

from comity.scoring.pipeline import sigmoid
from comity.scoring.tokenizers.reader import Reader
from comity.training.loop import Schedule, predict
from frames import framed_rows
from guide import graded
from mending import mended
from settings import LABELS, WORK
from targets import TEMPERATURE, epoch
from training_run import train
from warm_up import student

# It has to overrule the first stage on veiled hate and on harmless talk, so it is held further out.
BOUNDS = {"no": -5.0, "yes": 2.5}


def rows(network: nn.Module, reader: Reader, number: int) -> pd.DataFrame:
    """Return an epoch, with more of the frames that the network still gets wrong."""
    seed = 300 + number
    frames = mended(framed_rows(10_000, random.Random(-seed)).assign(spans=None))
    scores = sigmoid(TEMPERATURE * predict(network, reader, frames.text.tolist()))
    hard = frames.iloc[np.argsort(-np.nanmax(np.abs(scores - frames[LABELS]), axis=1))[:1_200]]
    sizes = {"clean": 30_000, "frames": 10_000, "burials": 3_500, "disguises": 2_500}
    usual = epoch(seed, others=0.33, spans=0.7, **BOUNDS, **sizes)
    return pd.concat([mended(usual), graded(hard, **BOUNDS)])


if __name__ == "__main__":
    network, reader = student("student")
    schedule = Schedule(epochs=3, learning_rate=1.1e-4, batch_tokens=2400, seed=300)
    train("distilled", network, reader, partial(rows, network, reader), schedule, TEMPERATURE)
    # Some of the weights that it began with keep what it knew of other communities.
    before = torch.load(WORK / "student.pt")
    mixed = {name: torch.lerp(now, before[name], 0.3) for name, now in network.state_dict().items()}
    torch.save(mixed, WORK / "distilled.pt")
