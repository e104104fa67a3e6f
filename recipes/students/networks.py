"""Training each student, and exporting it."""

import copy

import numpy as np
import torch
from torch import nn

from comity.scoring.scorers import Network
from comity.scoring.tokenizers.grams import GramTokenizer
from comity.scoring.tokenizers.lexicon import LexiconTokenizer
from comity.training.builders import output_layer
from comity.training.export import export
from comity.training.fidelity import checked_export
from comity.training.networks.gru import GruNetwork
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from comity.training.networks.trigram import TrigramNetwork
from recipes.embeddings import NarrowedGlove, WordsAndGrams, folded
from recipes.fitting import train
from recipes.settings import LABELS, Recipe
from recipes.students.lessons import epochs
from recipes.teachers.previous import transformer_weights
from recipes.vocabulary.grams import gram_vectors
from recipes.vocabulary.lexicon import lexicon, row_vectors


def gru(recipe: Recipe) -> Network:
    settings = recipe.settings["students"]["gru"]
    torch.manual_seed(recipe.seed)
    tokenizer = LexiconTokenizer(lexicon(recipe), limit=settings["tokens"])
    network = GruNetwork(1, len(LABELS), **settings["shape"])
    table = NarrowedGlove(row_vectors(recipe), settings["shape"]["width"], settings["dropout"])
    network.table = table
    output_layer(network).bias.data.fill_(-3)
    epoch = epochs(recipe, "corrected", settings)
    train(recipe, "gru", network, tokenizer, epoch, settings["schedule"])
    network.table = folded(table)
    return export(_unsoftened(recipe, network), tokenizer)


def trigram(recipe: Recipe, features: int | None = None) -> Network:
    """Return the three-word network, perhaps with only its most needed `features`."""
    settings, vectors = recipe.settings["students"]["trigram"], gram_vectors(recipe)
    known = vectors.index.to_numpy(np.uint64)
    torch.manual_seed(recipe.seed)
    network = TrigramNetwork(1, len(LABELS), **settings["shape"])
    table = WordsAndGrams(np.pad(vectors.to_numpy(), ((1, 0), (0, 0))), settings["shape"]["width"])
    network.table = table
    output_layer(network).bias.data.fill_(-2)
    epoch = epochs(recipe, "uncorrected", settings)
    train(recipe, "trigram", network, GramTokenizer(known), epoch, settings["schedule"])
    known = known[:features]
    network.table = folded(table, len(known) + 1)
    return export(_unsoftened(recipe, network), GramTokenizer(known, whole_words=True))


def transformer(recipe: Recipe) -> Network:
    """Return the last release's transformer, trained further on the targets."""
    settings = recipe.settings["students"]["transformer"]
    torch.manual_seed(recipe.seed)
    encoder, tokenizer = load_encoder(settings["encoder"], settings["tokens"])
    encoder.pooler = None
    network = TransformerNetwork(encoder, len(LABELS), head="mean-max", dropout=0, blames=True)
    network.load_state_dict(transformer_weights(recipe))
    for parameter in output_layer(network).parameters():
        parameter.data /= recipe.settings["lessons"]["temperature"]
    done = 0
    for number, each in enumerate(settings["passes"], 1):
        before = copy.deepcopy(network.state_dict())
        epoch = epochs(recipe, "corrected", settings | each, done)
        train(recipe, f"transformer_{number}", network, tokenizer, epoch, each["schedule"])
        for name, weights in network.state_dict().items():
            weights.lerp_(before[name].to(weights.device), 1 - each["kept"])
        done += each["schedule"]["epochs"]
    return checked_export(_unsoftened(recipe, network), tokenizer, epoch(0).texts)


def _unsoftened(recipe: Recipe, network: nn.Module) -> nn.Module:
    """Undo the temperature, so that the network's logits are on the teachers' scale."""
    for parameter in output_layer(network).parameters():
        parameter.data *= recipe.settings["lessons"]["temperature"]
    return network
