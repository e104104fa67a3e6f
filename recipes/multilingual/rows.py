"""The real rows of every language."""

import zlib

import numpy as np
import pandas as pd

from comity.scoring.text.any_script import tidy
from recipes.corpus import corpus
from recipes.settings import LABELS, Recipe

_PROBABLY_HARMLESS = 0.1


def foreign_rows(recipe: Recipe) -> pd.DataFrame:
    """Return source, language, split, tidied text and labels. A translated `pair` has no labels."""

    def make() -> pd.DataFrame:
        settings = recipe.settings["multilingual"]
        rows = pd.read_parquet(recipe.data / "languages_train.parquet")
        rows = rows[rows.source != "ldnoobw"].astype(dict.fromkeys(LABELS, "float32"))
        pairs = rows.english.notna() & rows.toxic.isna()
        for source, share in settings["hate_among_toxic"].items():
            rows.loc[(rows.source == source) & (rows.toxic >= 0.5), "identity_hate"] = share
        # A pair goes by its English, so that no translation of a held-out line is trained on.
        chance = rows.english.fillna(rows.text).map(lambda text: zlib.crc32(text.encode()) / 2**32)
        held_out = (chance < settings["held_out"]) | rows.source.isin(settings["left_out"])
        split = np.where(held_out, "validation", "train")
        return rows.assign(text=rows.text.map(tidy), split=split, pair=pairs).query("text != ''")

    return recipe.table("multilingual_rows", make)


def english_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the English corpus, with an excerpt for each text."""
    rows = corpus(recipe)
    # With no harmless rows from the hate sources, their style would look toxic.
    mild = rows.source.isin(recipe.settings["corpus"]["hate_sources"]) & (rows.rudeness < 0.15)
    toxic = rows.toxic.mask(mild & rows.toxic.isna(), _PROBABLY_HARMLESS)
    return rows.assign(toxic=toxic, text=rows.excerpt, language="en", pair=False)
