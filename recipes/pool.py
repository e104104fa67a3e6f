"""The rows that the teachers label and the students learn from, and how each student reads them."""

from collections.abc import Sequence

import pandas as pd

from comity.scoring.text.steps import TextStep, apply_steps, reading_steps
from comity.scoring.text.words import splitting_lexicon
from recipes.corpus import copy_key, corpus, reserved_keys
from recipes.sampling import draw, shortness
from recipes.settings import Recipe
from recipes.vocabulary.counts import word_counts
from recipes.vocabulary.lexicon import lexicon
from recipes.written import written_rows

_TEXTS_AT_ONCE = 1000


def pool(recipe: Recipe) -> pd.DataFrame:
    """Return all of Jigsaw, a draw of each other source, the written rows and lone words.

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
    rows = corpus(recipe)
    parts = [rows[rows.source == "jigsaw"]]
    for source, count in recipe.settings["pool"]["rows"].items():
        some = rows[(rows.source == source) & (rows.split == "train")]
        odds = shortness(some) * (some.suspicion**0.3).mask(some.toxic >= 0.5, 0.8)
        parts.append(draw(some, odds, count, recipe.seed).drop(columns="chance"))
    rows = pd.concat([*parts, written_rows(recipe), _lone_words(recipe)], ignore_index=True)
    fits = rows.text.str.len() <= recipe.settings["pool"]["longest"]
    return rows.assign(text=rows.text.where(fits, rows.excerpt), spans=rows.spans.where(fits))


def _lone_words(recipe: Recipe) -> pd.DataFrame:
    """Return words by themselves, as people send them in chat, and the sources seldom have."""
    words = word_counts(recipe).query("seen >= 6")
    words = words[words.index.str.isalpha()]
    need = words.used / 2 + 2 * (words.disguised - words.used)
    texts = need.nlargest(recipe.settings["pool"]["lone_words"]).index.to_series()
    settled = reserved_keys(recipe).union(copy_key(written_rows(recipe).text))
    texts = texts[~copy_key(texts).isin(settled)]
    return pd.DataFrame({"text": texts, "excerpt": texts, "source": "lone_words", "split": "train"})
