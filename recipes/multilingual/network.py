"""Tuning a small multilingual encoder. It is aligned across languages, so what it learns in one
carries over to the others."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from transformers import AutoModel

from comity.examples import Examples
from comity.training.builders import output_layer
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from recipes.fitting import as_examples, train
from recipes.multilingual import vocabulary
from recipes.multilingual.rows import training_rows
from recipes.multilingual.written import written_rows
from recipes.settings import LABELS, Recipe


class TunedVectors(nn.Module):
    """Each piece's pretrained vector, plus two corrections that are cheap to train.

    One is a projection of a larger encoder's vector for the piece, which knows more slang. The
    other is a few numbers of the piece's own.
    """

    pretrained: Tensor
    borrowed: Tensor

    def __init__(self, pretrained: Tensor, borrowed: Tensor, own_numbers: int) -> None:
        super().__init__()
        borrowed = borrowed - borrowed.mean(0)
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.register_buffer("borrowed", borrowed * pretrained.std() / borrowed.std(), False)
        self.from_borrowed = nn.Linear(borrowed.shape[1], pretrained.shape[1], bias=False)
        self.own = nn.Embedding(len(pretrained), own_numbers)
        self.from_own = nn.Linear(own_numbers, pretrained.shape[1], bias=False)
        nn.init.zeros_(self.from_borrowed.weight)
        nn.init.zeros_(self.own.weight)
        nn.init.normal_(self.from_own.weight, std=own_numbers**-0.5)

    def forward(self, ids: Tensor) -> Tensor:
        correction: Tensor = self.from_borrowed(self.borrowed[ids]) + self.from_own(self.own(ids))
        return self.pretrained[ids] + correction


class KindsOfToxic(nn.Module):
    """Makes each later label's chance that of `toxic` times its own chance given `toxic`.

    Most sources give only `toxic`. This way, what they teach carries over to the other labels.
    """

    def forward(self, logits: Tensor) -> Tensor:
        toxic, given = logits[:, :1], logits[:, 1:]
        terms = torch.stack([-toxic.expand_as(given), -given, -toxic - given])
        return torch.cat([toxic, -terms.logsumexp(0)], 1)


def untrained(recipe: Recipe) -> TransformerNetwork:
    """Return the network as it is before tuning."""
    settings = recipe.settings["multilingual"]
    torch.manual_seed(recipe.seed)
    encoder, _ = load_encoder(settings["encoder"], settings["tokens"])
    encoder.pooler = None
    network = TransformerNetwork(encoder, len(LABELS), head="mean-max", dropout=0.1)
    network.freeze(settings["frozen_layers"])
    output_layer(network).bias.data = torch.tensor([-0.5, -3, -0.5, -2.5, 0, -1])
    network.head.append(KindsOfToxic())
    ids = vocabulary.original_ids(recipe)
    pretrained, borrowed = (
        model.get_input_embeddings().weight.detach()[ids]
        for model in (encoder, AutoModel.from_pretrained(settings["borrowed_vectors"]))
    )
    encoder.set_input_embeddings(TunedVectors(pretrained, borrowed, settings["own_numbers"]))
    return network


def trained(recipe: Recipe) -> TransformerNetwork:
    """Return the tuned network. It makes one pass, in `epochs` parts with a checkpoint each."""
    settings = recipe.settings["multilingual"]
    network, schedule = untrained(recipe), settings["schedule"]

    def epoch(number: int) -> Examples:
        part = settings["parts"][number]
        rows = training_rows(recipe).iloc[number :: schedule["epochs"]]
        share = np.where(rows.language == "en", part["english"], part["foreign"])
        rows = rows[np.linspace(0, 1, len(rows), endpoint=False) < share]
        written = written_rows(recipe, part["written"], recipe.seed + number)
        return as_examples(pd.concat([rows, written]), LABELS)

    train(recipe, "multilingual", network, vocabulary.tokenizer(recipe), epoch, schedule)
    return network
