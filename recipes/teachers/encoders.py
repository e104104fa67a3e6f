"""The transformer teachers: pretrained encoders, tuned on the given labels of every community.

Wikipedia's raters passed much mild and veiled abuse that other sources' raters marked. So each
teacher gives the three labels on which they differ twice: as Wikipedia's would, and `broad`.
"""

import numpy as np
import pandas as pd
import torch

from comity.examples import Examples
from comity.scoring.tokenizers.base import Tokenizer
from comity.training.builders import output_layer
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from recipes.corpus import corpus
from recipes.fitting import as_examples, train
from recipes.sampling import draw, shortness
from recipes.settings import LABELS, Recipe

BROAD = {label: f"broad_{label}" for label in ("toxic", "insult", "identity_hate")}
OUTPUTS = [*LABELS, *BROAD.values()]
_PROBABLY_HARMLESS = 0.1


def plain(rows: pd.DataFrame) -> pd.Series:
    """Return what the teacher reads. Some sources are all lower case, which must not show."""
    return rows.excerpt.str.lower().str.split().str.join(" ")


def with_broad_labels(recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with each given label under the outputs that it speaks for."""
    settings = recipe.settings["corpus"]
    jigsaw, harmless = rows.source == "jigsaw", rows.source.isin(settings["harmless_sources"])
    # With no harmless rows from the hate sources, their style would look toxic.
    mild = rows.source.isin(settings["hate_sources"]) & (rows.rudeness < 0.15)
    rows = rows.assign(toxic=rows.toxic.mask(mild & rows.toxic.isna(), _PROBABLY_HARMLESS))
    for label, broad in BROAD.items():
        disputed = jigsaw & (rows[label] == 0) & (rows.suspicion > 0.1) & (rows.toxic == 0)
        rows[broad] = rows[label].mask(disputed)
        rows[label] = rows[label].where(jigsaw | harmless)
    return rows


def _training_rows(recipe: Recipe, row_factor: float) -> pd.DataFrame:
    rows = corpus(recipe).query("split == 'train'")
    parts = []
    for source, count in recipe.settings["teachers"]["rows"].items():
        some = rows[rows.source == source]
        abusive = some[LABELS].max(axis=1) >= 0.5
        # Abuse and the harmless rows that look like it teach the most, as do the rare labels.
        odds = (
            (some.suspicion**0.6).clip(lower=0.02 if source == "jigsaw" else 0.2).mask(abusive, 0.6)
        )
        if source == "jigsaw":
            odds *= 1 + 3 * some[["threat", "identity_hate"]].max(axis=1)
        drawn = draw(some, odds * shortness(some), round(count * row_factor), recipe.seed)
        # Weights undo some of the tilt towards suspect rows; a cap keeps one from swaying a batch.
        parts.append(drawn.assign(weight=(0.6 / odds).clip(0.6, 3) ** 0.7))
    rows = with_broad_labels(recipe, pd.concat(parts)).sample(frac=1, random_state=recipe.seed)
    return rows.assign(text=plain(rows), spans=None)


def trained(recipe: Recipe, size: str) -> tuple[TransformerNetwork, Tokenizer]:
    """Return the `large` or the `small` teacher."""
    settings = recipe.settings["teachers"][size]
    torch.manual_seed(recipe.seed)
    encoder, tokenizer = load_encoder(settings["encoder"], settings["tokens"])
    encoder.pooler = None
    network = TransformerNetwork(encoder, len(OUTPUTS), head="mean-max", dropout=0.1)
    if "frozen_layers" in settings:
        network.freeze(settings["frozen_layers"])
    output_layer(network).bias.data.fill_(-1.5)

    def epoch(number: int) -> Examples:
        rows = _training_rows(recipe, settings["row_factor"])
        part = np.arange(len(rows)) % settings["schedule"]["epochs"]
        return as_examples(rows[part == number], OUTPUTS)

    train(recipe, f"{size}_teacher", network, tokenizer, epoch, settings["schedule"])
    return network, tokenizer
