"""The n-gram network before training: its features, and GloVe's vectors as a start."""

from collections.abc import Sequence

import numpy as np
import torch

from comity.scoring.grams import GramReader, features
from comity.scoring.keys import split_words
from comity.training.builders import output_layer
from comity.training.gram_network import GramNetwork
from comity.training.vectors import read_vectors
from settings import DATA, LABELS

FEATURES = 79_000
SHAPE = {"width": 48, "channels": 96}


def commonest_features(texts: Sequence[str]) -> GramReader:
    keys, counts = np.unique(split_words(texts).keys, return_counts=True)
    found, places = np.unique(features(keys), return_inverse=True)
    totals = np.bincount(places.ravel(), np.repeat(counts, places.shape[1]))
    totals[found == 0] = 0
    reader = GramReader(found[np.argsort(-totals, kind="stable")[: FEATURES * 21 // 20]])
    known = reader.table.known
    return GramReader(known[reader.table.find(known) > 0][:FEATURES])


def untrained(texts: Sequence[str], seed: int) -> tuple[GramNetwork, GramReader]:
    torch.manual_seed(seed)
    reader = commonest_features(texts)
    network = GramNetwork(len(reader.table.known), len(LABELS), **SHAPE)
    output_layer(network).bias.data = torch.tensor([-1.5, -4, -2.5, -4, -2.5, -3])  # Rough shares.
    words = {word for text in texts for word in text.split() if word.isalpha()}
    glove = read_vectors(DATA / "glove.840B.300d.top25k.txt.gz", words, "glove-cc")
    vectors = torch.from_numpy(np.array(list(glove.values())))
    vectors -= vectors.mean(0)
    narrow = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[: SHAPE["width"]].T
    # A word's features learn to add up to its vector, so a misspelling starts out near it too.
    split = split_words(list(glove))
    grams = torch.from_numpy(reader.table.find(features(split.keys)))
    wanted = (narrow / narrow.std() * 0.6)[split.word_of]
    optimiser = torch.optim.Adam(network.table.parameters(), 0.02, fused=True)
    for _ in range(60):
        ((network.word_vectors(grams) - wanted) ** 2).sum().backward()
        optimiser.step()
        optimiser.zero_grad()
    return network, reader
