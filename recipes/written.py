"""The model-written, model-labelled rows: the kinds of comment that the sources have too few of."""

from pathlib import Path

import pandas as pd

from recipes import templates
from recipes.corpus import copy_key, reserved_keys
from recipes.settings import Recipe


def written_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the filled templates."""
    return recipe.table("written", lambda: _filled(recipe, "written", templates.FOLDER))


def freehand_rows(recipe: Recipe) -> pd.DataFrame:
    """Return the comments that were written one by one, each in a few spellings."""
    return recipe.table("freehand", lambda: _filled(recipe, "freehand", templates.FREEHAND))


def _filled(recipe: Recipe, source: str, folder: Path) -> pd.DataFrame:
    """Return a folder's sentences, less any that a test or validation set happens to hold."""
    rows = templates.sentences(recipe.settings["corpus"][source], recipe.seed, folder)
    barred = reserved_keys(recipe) | set(copy_key(written_validation().text))
    rows = rows[~copy_key(rows.text).isin(barred)]
    return rows.assign(source=source, split="train", excerpt=rows.text)


def written_validation() -> pd.DataFrame:
    """Return free-written comments to choose by: kind, label ("none" if harmless), text."""
    path = Path(templates.__file__).with_name("validation.tsv")
    return pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
