"""Tuning the small multilingual encoder that is bundled, on the teacher's targets."""

import pandas as pd
from scipy.special import expit
from transformers import AutoModel

from comity.examples import Examples
from comity.training.networks.transformer import TransformerNetwork
from recipes.fitting import as_examples, train
from recipes.multilingual import vocabulary
from recipes.multilingual.lessons import lessons
from recipes.multilingual.network import TunedVectors, untrained
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe


def trained_student(recipe: Recipe) -> TransformerNetwork:
    """Return the tuned network. Its logits are softened, which calibration undoes."""
    settings = recipe.settings["multilingual"]["student"]
    network, ids = untrained(recipe, settings), vocabulary.original_ids(recipe)
    larger = AutoModel.from_pretrained(recipe.settings["multilingual"]["teacher"]["encoder"])
    pretrained, borrowed = (
        model.get_input_embeddings().weight.detach()[ids] for model in (network.encoder, larger)
    )
    network.encoder.set_input_embeddings(
        TunedVectors(pretrained, borrowed, settings["own_numbers"])
    )
    rows = lessons(recipe).query("split == 'train'").reset_index(drop=True)
    odds = expit(rows.toxic).clip(0.02, 0.3) ** 0.4
    rows[LABELS] = expit(rows[LABELS].clip(-12, 8) / settings["temperature"])

    def epoch(number: int) -> Examples:
        parts = [
            draw(some, odds[some.index], settings["rows"][group], recipe.seed + number)
            for group, some in rows.groupby("group")
        ]
        return as_examples(pd.concat(parts), LABELS)

    tokenizer = vocabulary.tokenizer(recipe)
    train(recipe, "multilingual_student", network, tokenizer, epoch, settings["schedule"])
    return network
