"""The `fast` network before training: its words and n-grams, and GloVe's vectors for the words."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from comity.scoring.text.lexicon import UNIT
from comity.scoring.tokenizers.grams import GramReader, features
from comity.scoring.tokenizers.keys import split_words
from comity.training.builders import output_layer
from comity.training.networks.trigram import TrigramNetwork
from mending import lexicon_reader
from settings import LABELS, PRIORS, WORK

WORDS, GRAMS = 66_000, 34_000
SHAPE = {"width": 32, "filters": 64}


class WordsAndGrams(nn.Module):
    """A word's vector is learned from GloVe's, which serves unseen words too, plus its own."""

    def __init__(self, glove: np.ndarray, width: int) -> None:
        super().__init__()
        self.glove = torch.from_numpy(glove)
        self.narrow = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(glove.shape[1], 256), nn.GELU(), nn.Linear(256, width)
        )
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(glove), width), False, 0)

    def forward(self, rows: Tensor) -> Tensor:
        if rows.dim() > 1:  # Only n-grams come in groups.
            return 0.3 * self.own(rows)
        glove = self.glove[rows]
        is_word = glove.any(1, keepdim=True)
        return self.narrow(glove) * is_word + torch.where(is_word, 0.1, 0.3) * self.own(rows)

    @torch.no_grad()
    def folded(self) -> nn.Embedding:
        return nn.Embedding.from_pretrained(self.eval()(torch.arange(len(self.glove))), False, 0)


def word_vectors(seen: "pd.Series[int]") -> pd.DataFrame:
    """Return a GloVe vector for the keys most needed: the mean of the words that hold each."""
    lexicon, table = lexicon_reader().lexicon, np.load(WORK / "glove.npy")
    owners = lexicon.owners()[abs(lexicon.rows)]
    used = np.where(lexicon.used > 0, lexicon.used * UNIT, -17)
    lift = np.where(lexicon.disguised > 0, lexicon.disguised * UNIT - used, 0)[owners]
    split = split_words(lexicon.words)
    word_of = np.repeat(np.arange(len(used)), np.diff(split.bounds))
    keys, places = np.unique(split.keys, return_inverse=True)
    weights = sparse.csr_matrix(
        (np.exp(used + lift)[word_of], (places, abs(lexicon.rows)[word_of]))
    )
    totals = np.asarray(weights.sum(1))
    need = pd.Series(totals[:, 0] / totals.sum(), keys) + seen.reindex(keys).fillna(0) / seen.sum()
    return pd.DataFrame(weights @ table / totals, keys).loc[need.nlargest(WORDS).index]


def untrained(texts: list[str], seed: int) -> tuple[TrigramNetwork, GramReader]:
    torch.manual_seed(seed)
    seen = pd.Series(split_words(texts).keys).value_counts()
    words = word_vectors(seen)
    # N-grams serve the words that are left, and are chosen by how many different words hold them.
    grams = pd.Series(features(seen.index.to_numpy())[:, 1:].ravel()).value_counts().drop(0)
    known = np.concatenate([words.index, grams.index[:GRAMS]])
    order = np.concatenate([np.arange(WORDS) / WORDS, np.arange(GRAMS) / GRAMS]).argsort()
    reader = GramReader(known[order])
    reader = GramReader(reader.table.known[reader.table.find(reader.table.known) > 0])
    glove = np.pad(
        words.reindex(reader.table.known).fillna(0).to_numpy(np.float32), ((1, 0), (0, 0))
    )
    network = TrigramNetwork(1, len(LABELS), **SHAPE)
    network.table = WordsAndGrams(glove, SHAPE["width"] - 1)
    output_layer(network).bias.data = torch.tensor(PRIORS)
    return network, reader
