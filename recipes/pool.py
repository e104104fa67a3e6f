"""The rows that the teachers label and the students learn from, and how each student reads them."""

from collections.abc import Sequence

import pandas as pd

from comity.scoring.text.steps import TextStep, apply_steps, reading_steps
from comity.scoring.text.words import splitting_lexicon
from recipes.corpus import copy_key, corpus, reserved_keys
from recipes.settings import Recipe
from recipes.unlabelled import unlabelled_rows
from recipes.vocabulary.lexicon import lexicon
from recipes.written import written_rows, written_validation

_TEXTS_AT_ONCE = 1000


def pool(recipe: Recipe) -> pd.DataFrame:
    """Return the corpus, the written rows, and the unlabelled rows that are made from both.

    A text that is longer than a window is replaced by its excerpt.
    """
    return recipe.table("pool", lambda: _pool(recipe))


def readings(recipe: Recipe) -> pd.DataFrame:
    """Return each row of the pool as the text steps give it, `corrected` and `uncorrected`."""
    return recipe.table("readings", lambda: read(recipe, pool(recipe).text))


def text_steps(recipe: Recipe) -> dict[str, Sequence[TextStep]]:
    """Return the steps with the speller, as `default` has them, and without, as `fast` has."""
    known = lexicon(recipe)
    return {
        "corrected": reading_steps(known, correct_spelling=True),
        "uncorrected": reading_steps(splitting_lexicon(known), correct_spelling=False),
    }


def read(recipe: Recipe, texts: pd.Series) -> pd.DataFrame:
    batches = [texts.iloc[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE)]
    columns = {
        name: [text for batch in batches for text in apply_steps(steps, batch.tolist())]
        for name, steps in text_steps(recipe).items()
    }
    return pd.DataFrame(columns, texts.index)


def _pool(recipe: Recipe) -> pd.DataFrame:
    rows = pd.concat([corpus(recipe), written_rows(recipe)], ignore_index=True)
    made = unlabelled_rows(recipe, rows[rows.split == "train"]).assign(split="train")
    settled = reserved_keys(recipe).union(copy_key(rows.text), copy_key(written_validation().text))
    keys = copy_key(made.text)
    rows = pd.concat([rows, made[~keys.isin(settled) & ~keys.duplicated()]], ignore_index=True)
    fits = rows.text.str.len() <= recipe.settings["pool"]["longest"]
    rows = rows.assign(text=rows.text.where(fits, rows.excerpt), spans=rows.spans.where(fits))
    return rows.drop(columns="excerpt")
