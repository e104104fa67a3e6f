"""The words and letter n-grams of the three-word network, and GloVe's vectors for the words."""

import numpy as np
import pandas as pd
from scipy import sparse

from comity.scoring.text.lexicon import UNIT
from comity.scoring.tokenizers.grams import features
from comity.scoring.tokenizers.keys import split_words
from recipes.pool import readings
from recipes.settings import Recipe
from recipes.vocabulary.lexicon import lexicon, row_vectors


def gram_vectors(recipe: Recipe) -> pd.DataFrame:
    """Return a GloVe vector by feature, the most needed first. An n-gram's is all zeros."""
    return recipe.table("gram_vectors", lambda: _gram_vectors(recipe))


def _gram_vectors(recipe: Recipe) -> pd.DataFrame:
    settings = recipe.settings["vocabulary"]
    seen = pd.Series(split_words(readings(recipe).uncorrected.tolist()).keys).value_counts()
    words = _word_vectors(recipe, seen).head(settings["gram_words"])
    # N-grams serve the words that are left, and are chosen by how many different words hold them.
    grams = pd.Series(features(seen.index.to_numpy())[:, 1:].ravel()).value_counts().drop(0)
    grams = grams.head(settings["grams"])
    ranks = np.concatenate([np.linspace(0, 1, len(words)), np.linspace(0, 1, len(grams))])
    known = np.concatenate([words.index, grams.index])[ranks.argsort(kind="stable")]
    return words.reindex(known).fillna(0).astype(np.float32).rename(columns=str)


def _word_vectors(recipe: Recipe, seen: pd.Series) -> pd.DataFrame:
    """Return, by key and the most needed first, the mean vector of the words that hold it."""
    known = lexicon(recipe)
    rows = abs(known.rows)
    used = np.where(known.used > 0, known.used * UNIT, -17)
    lift = np.where(known.disguised > 0, known.disguised * UNIT - used, 0)[known.owners()[rows]]
    split = split_words(known.words)
    word_of = np.repeat(np.arange(len(used)), np.diff(split.bounds))
    keys, places = np.unique(split.keys, return_inverse=True)
    weights = sparse.csr_matrix(
        (np.exp(used + lift)[word_of], (places, rows[word_of])), (len(keys), known.size)
    )
    totals = np.asarray(weights.sum(1))
    need = pd.Series(totals[:, 0] / totals.sum(), keys) + seen.reindex(keys).fillna(0) / seen.sum()
    vectors = pd.DataFrame(weights @ row_vectors(recipe) / totals, keys)
    return vectors.loc[need.sort_values(ascending=False, kind="stable").index]
