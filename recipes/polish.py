"""Step 6: a short last pass of the small encoder, heavy in the frames that it still gets wrong."""

import random

import numpy as np
import pandas as pd

from comity.scoring.model import sigmoid
from comity.training.loop import Schedule, predict
from frames import framed_rows
from mixture import mixture, training_rows
from settings import LABELS
from training_run import train
from warm_up import student


def main() -> None:
    network, reader = student("student")
    frames = framed_rows(24_000, random.Random(300))
    scores = sigmoid(predict(network, reader, frames.text.tolist()))
    hard = frames.iloc[np.argsort(-np.nanmax(np.abs(scores - frames[LABELS]), axis=1))[:2_500]]
    usual = mixture(training_rows(), 300, clean=60_000, frames=18_000, burials=3_500)
    rows = pd.concat([usual.sample(frac=0.1, random_state=0), hard])
    schedule = Schedule(epochs=1, learning_rate=3e-5, batch_tokens=2400, seed=300)
    train("polished", network, reader, lambda _: rows, schedule)


if __name__ == "__main__":
    main()
