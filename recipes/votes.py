"""Step 10: fit the n-gram network's linear part, a regression on TF-IDF, and blend it in."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from comity.scoring.grams import GramReader, features
from comity.scoring.keys import split_words
from comity.training.builders import output_layer
from comity.training.gram_network import NORM_FLOOR, NORM_UNIT, VOTES, GramNetwork
from grams import SHAPE
from mixture import mixture, training_rows
from settings import LABELS, WORK

SHARE = 0.35


def counts(reader: GramReader, texts: Sequence[str]) -> sparse.csr_matrix:
    words = split_words(texts)
    distinct, places = np.unique(words.keys, return_inverse=True)
    grams = reader.table.find(features(distinct))
    at = np.nonzero(grams)
    of_texts = sparse.csr_matrix((np.ones(len(places)), places, words.bounds))
    shape = len(distinct), len(reader.table.known) + 1
    return of_texts @ sparse.csr_matrix((np.ones(len(at[0])), (at[0], grams[at])), shape)


def main() -> None:
    reader, corpus = GramReader(WORK / "features.npy"), training_rows()
    kept = (corpus.source == "jigsaw") | (np.random.default_rng(0).random(len(corpus)) < 0.08)
    rows = mixture(corpus[kept], 500, clean=60_000, frames=8_000, burials=2_000)
    found = counts(reader, rows.text.tolist())
    idf = np.log(len(rows) / (1 + np.bincount(found.indices, minlength=found.shape[1]))) + 1
    tfidf = sparse.diags((found @ idf**2 + NORM_FLOOR) ** -0.5) @ found @ sparse.diags(idf)
    network = GramNetwork(len(reader.table.known), len(LABELS), **SHAPE).requires_grad_(False)
    network.load_state_dict(torch.load(WORK / "fast.pt"))
    table, layer = network.linear.weight, output_layer(network)
    layer.weight *= 1 - SHARE
    layer.weight[:, -VOTES:] = SHARE * torch.eye(VOTES)
    for column, label in enumerate(LABELS):
        known = rows[label].notna().to_numpy()
        regression = LogisticRegression(
            C=1.5, solver="liblinear", dual=True, tol=0.1, random_state=0
        )
        regression.fit(tfidf[known], rows[label][known] >= 0.5, rows.weight.fillna(1)[known])
        table[:, column] = torch.from_numpy(regression.coef_[0] * idf)
        layer.bias[column] += SHARE * (regression.intercept_[0] - layer.bias[column])
    table[1:, -1] = torch.from_numpy(idf[1:] ** 2 / NORM_UNIT)
    torch.save(network.state_dict(), WORK / "votes.pt")


if __name__ == "__main__":
    main()
