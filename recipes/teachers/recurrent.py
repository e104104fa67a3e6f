"""A GRU over GloVe's vectors, trained on Jigsaw's given labels."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from comity.examples import Examples
from comity.scoring.arrays import Floats
from comity.scoring.tokenizers.lexicon import LexiconTokenizer
from comity.training.builders import output_layer
from comity.training.loop import predict
from comity.training.networks.gru import GruNetwork
from recipes.embeddings import NarrowedGlove, folded
from recipes.fitting import as_examples, train
from recipes.pool import pool, readings
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe
from recipes.vocabulary.lexicon import lexicon, row_vectors


def trained_gru(
    recipe: Recipe, name: str, settings: dict[str, Any], epoch: Callable[[int], Examples]
) -> tuple[GruNetwork, LexiconTokenizer]:
    """Return a GRU over the lexicon, trained on `epoch(number)`."""
    torch.manual_seed(recipe.seed)
    tokenizer = LexiconTokenizer(lexicon(recipe), limit=settings["tokens"])
    network = GruNetwork(1, len(LABELS), **settings["shape"])
    table = NarrowedGlove(row_vectors(recipe), settings["shape"]["width"], settings["dropout"])
    network.table = table
    output_layer(network).bias.data.fill_(-3)
    train(recipe, name, network, tokenizer, epoch, settings["schedule"])
    network.table = folded(table)
    return network, tokenizer


def recurrent_logits(recipe: Recipe) -> Floats:
    """Return logits for every row of the pool."""
    settings = recipe.settings["teachers"]["recurrent"]
    rows = pool(recipe).assign(text=readings(recipe).corrected, spans=None)
    jigsaw = rows.query("source == 'jigsaw' and split == 'train'")
    odds = np.sqrt(jigsaw.suspicion).clip(0.06, 0.4).mask(jigsaw[LABELS].any(axis=1), 1)

    def epoch(number: int) -> Examples:
        drawn = draw(jigsaw, odds, settings["rows"], recipe.seed + number)
        return as_examples(drawn.assign(weight=1 / drawn.chance), LABELS)

    return predict(*trained_gru(recipe, "recurrent_teacher", settings, epoch), rows.text.tolist())
