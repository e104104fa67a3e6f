"""The model-written, model-labelled rows: the kinds of comment that the sources have too few of."""

from pathlib import Path

import pandas as pd

from recipes import templates
from recipes.corpus import copy_key, reserved_keys
from recipes.settings import Recipe


def written_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the filled templates, less any that a test or validation set happens to hold."""

    def make() -> pd.DataFrame:
        rows = templates.sentences(recipe.settings["corpus"]["written"], recipe.seed)
        barred = reserved_keys(recipe) | set(copy_key(written_validation().text))
        rows = rows[~copy_key(rows.text).isin(barred)]
        return rows.assign(source="written", split="train", excerpt=rows.text)

    return recipe.table("written", make)


def written_validation() -> pd.DataFrame:
    """Return free-written comments to choose by: kind, label ("none" if harmless), text."""
    path = Path(templates.__file__).with_name("validation.tsv")
    return pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
