"""Training each student, and exporting it."""

import numpy as np
import torch
from torch import nn

from comity.scoring.scorers import Network
from comity.scoring.tokenizers.grams import GramTokenizer
from comity.training.builders import output_layer
from comity.training.export import export
from comity.training.fidelity import checked_export
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from comity.training.networks.trigram import TrigramNetwork
from recipes.embeddings import WordsAndGrams, folded
from recipes.fitting import train
from recipes.settings import LABELS, Recipe
from recipes.students.lessons import epochs
from recipes.teachers import encoders
from recipes.teachers.encoders import BROAD, OUTPUTS
from recipes.teachers.recurrent import trained_gru
from recipes.vocabulary.grams import gram_vectors


def gru(recipe: Recipe) -> Network:
    settings = recipe.settings["students"]["gru"]
    network, tokenizer = trained_gru(recipe, "gru", settings, epochs(recipe, "corrected", settings))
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
    """Return the small teacher, trained further on the targets."""
    settings = recipe.settings["students"]["transformer"]
    teacher, _ = encoders.trained(recipe, "small")
    epoch = epochs(recipe, "corrected", settings)
    texts = epoch(0).texts
    _, tokenizer = load_encoder(recipe.settings["teachers"]["small"]["encoder"], settings["tokens"])
    torch.manual_seed(recipe.seed)
    network = TransformerNetwork(
        teacher.encoder, len(LABELS), head="mean-max", dropout=0, blames=True
    )
    # Each label starts half-way between the teacher's two views of it.
    broad = [OUTPUTS.index(BROAD.get(label, label)) for label in LABELS]
    heads = zip(output_layer(network).parameters(), output_layer(teacher).parameters(), strict=True)
    for own, taught in heads:
        mean = (taught.data[: len(LABELS)] + taught.data[broad]) / 2
        own.data = mean / recipe.settings["lessons"]["temperature"]
    train(recipe, "transformer", network, tokenizer, epoch, settings["schedule"])
    last = settings | settings["last_pass"]
    further = epochs(recipe, "corrected", last, done=settings["schedule"]["epochs"])
    train(recipe, "transformer_last_pass", network, tokenizer, further, last["schedule"])
    return checked_export(_unsoftened(recipe, network), tokenizer, texts)


def _unsoftened(recipe: Recipe, network: nn.Module) -> nn.Module:
    """Undo the temperature, so that the network's logits are on the teachers' scale."""
    for parameter in output_layer(network).parameters():
        parameter.data *= recipe.settings["lessons"]["temperature"]
    return network
