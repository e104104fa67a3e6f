"""The main teacher: a large pretrained encoder, tuned on the given labels of every community.

Wikipedia's raters passed much mild and veiled abuse that other sources' raters marked. So it
gives the three labels on which they differ twice: as Wikipedia's would, and `broad`.
"""

from functools import partial

import pandas as pd
import torch

from comity.examples import Examples
from comity.scoring.arrays import Floats
from comity.training.builders import output_layer
from comity.training.loop import predict
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from recipes.fitting import as_examples, train
from recipes.pool import pool
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe

BROAD = {label: f"broad_{label}" for label in ("toxic", "insult", "identity_hate")}
OUTPUTS = [*LABELS, *BROAD.values()]
_PROBABLY_HARMLESS = 0.1


def plain(rows: pd.DataFrame) -> pd.Series:
    """Return what the teacher reads. Some sources are all lower case, which must not show."""
    return rows.text.str.lower().str.split().str.join(" ")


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


def _epoch(recipe: Recipe, rows: pd.DataFrame, number: int) -> Examples:
    """Return every labelled row, but only a draw of the sources that would drown the others."""
    parts, counts = [], recipe.settings["teachers"]["encoder"]["rows"]
    for source, some in rows.groupby("source"):
        # Abuse and the harmless rows that look like it teach the most.
        odds = (some.suspicion.fillna(1) ** 0.5).clip(0.08, 0.6)
        odds = odds.mask(some[LABELS].max(axis=1) >= 0.5, 0.6)
        drawn = draw(some, odds, counts.get(source, len(some)), recipe.seed + number)
        # Weights undo some of the tilt towards suspect rows.
        parts.append(drawn.assign(weight=(drawn.chance.max() / drawn.chance) ** 0.6))
    rows = with_broad_labels(recipe, pd.concat(parts))
    return as_examples(rows.assign(text=plain(rows), spans=None), OUTPUTS)


def encoder_logits(recipe: Recipe) -> Floats:
    """Return the logits of `OUTPUTS` for every row of the pool."""
    settings, rows = recipe.settings["teachers"]["encoder"], pool(recipe)
    torch.manual_seed(recipe.seed)
    encoder, tokenizer = load_encoder(settings["name"], settings["tokens"])
    encoder.pooler = None
    network = TransformerNetwork(encoder, len(OUTPUTS), head="mean-max", dropout=0.1)
    network.freeze(settings["frozen_layers"])
    output_layer(network).bias.data.fill_(-1.5)
    labelled = rows[(rows.split == "train") & rows[LABELS].notna().any(axis=1)]
    epoch = partial(_epoch, recipe, labelled)
    train(recipe, "encoder_teacher", network, tokenizer, epoch, settings["schedule"])
    return predict(network, tokenizer, plain(rows).tolist())
