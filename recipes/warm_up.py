"""A first pass of the small encoder over the labels that the sources give."""

import random

import numpy as np
import pandas as pd
import torch

from augment import with_variants
from comity.scoring.tokenizers.pieces import PieceReader
from comity.training.loop import Schedule
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from frames import framed_rows
from sampling import jigsaw_sample
from settings import HATE_SOURCES, LABELS, STUDENT, TOKEN_LIMIT, WORK
from training_run import train


def student(weights: str | None = None) -> tuple[TransformerNetwork, PieceReader]:
    torch.manual_seed(0)
    encoder, reader = load_encoder(STUDENT, TOKEN_LIMIT)
    encoder.pooler = None
    network = TransformerNetwork(encoder, len(LABELS), head="mean-max", dropout=0.1, blames=True)
    if weights:
        network.load_state_dict(torch.load(WORK / f"{weights}.pt"))
    return network, reader


def epoch(number: int) -> pd.DataFrame:
    corpus = pd.read_parquet(WORK / "corpus.parquet").query("split == 'train'")
    hate = corpus[corpus.source.isin(HATE_SOURCES)]
    # Only hateful rows have `toxic`; alone, that would teach that their style is toxic.
    hate = hate.assign(text=hate.window, toxic=np.nan, threat=np.nan, weight=1.5)
    marked = corpus[corpus.spans.notna() & (corpus.text.str.len() < 300)].assign(toxic=np.nan)
    jigsaw = jigsaw_sample(corpus, 36_000, np.random.default_rng(number + 1))
    rows = pd.concat([jigsaw, hate, marked, framed_rows(14_000, random.Random(number))])
    return with_variants(rows, number, identities=2_000, burials=2_000)


if __name__ == "__main__":
    train("warm_up", *student(), epoch, Schedule(epochs=1, learning_rate=2e-4, batch_tokens=2400))
