"""GRUs over GloVe's vectors: the default model's first stage, the guide and the panel's."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from comity.training.builders import output_layer
from comity.training.loop import Schedule
from comity.training.networks.gru import ScreenNetwork
from mending import lexicon_reader, mended
from mixture import labelled_rows
from sampling import jigsaw_sample
from settings import LABELS, PRIORS, WORK
from training_run import train

SHAPE = {"width": 96, "hidden": 128}


class NarrowedGlove(nn.Module):
    """Learns how to narrow GloVe's vectors, which serves unseen words too, and each word's own."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.glove = torch.from_numpy(np.load(WORK / "glove.npy"))
        self.narrow = nn.Linear(self.glove.shape[1], width, bias=False)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(self.glove), width), False, 0)
        self.dropout = nn.Dropout1d(dropout)

    def forward(self, ids: Tensor) -> Tensor:
        # The same parts of a vector are dropped all through a text.
        kept = self.dropout(torch.ones(len(ids), self.glove.shape[1], 1)).mT
        return self.narrow(nn.functional.embedding(ids, self.glove) * kept) + 0.1 * self.own(ids)

    @torch.no_grad()
    def folded(self) -> nn.Embedding:
        every = torch.arange(len(self.glove)).unsqueeze(0)
        return nn.Embedding.from_pretrained(self.eval()(every)[0], False, 0)


def untrained(seed: int, dropout: float, **shape: int) -> ScreenNetwork:
    torch.manual_seed(seed)
    network = ScreenNetwork(1, len(LABELS), **SHAPE | shape)
    network.table = NarrowedGlove(network.recur.input_size, dropout)
    output_layer(network).bias.data = torch.tensor(PRIORS)
    return network


def trained_on_jigsaw(name: str, seed: int, **shape: int) -> ScreenNetwork:
    """Train a GRU on Jigsaw's given labels alone, and save it as NAME.pt."""

    def rows(number: int) -> pd.DataFrame:
        rng = np.random.default_rng(10 * seed + number)
        return mended(jigsaw_sample(labelled_rows(), 60_000, rng))

    network = untrained(seed, 0.25, **shape)
    schedule = Schedule(epochs=3, learning_rate=2.5e-3, batch_size=96, seed=seed)
    train(name, network, lexicon_reader(), rows, schedule)
    return network
