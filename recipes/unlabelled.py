"""Text that only the teachers label. It passes on more of what they know than the sources can."""

import random
import re

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from comity.scoring.text.lexicon import UNKNOWN
from recipes.sampling import draw
from recipes.settings import LABELS, Recipe
from recipes.vocabulary.counts import word_counts
from recipes.vocabulary.lexicon import lexicon, row_vectors

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_READER = r"(?i)\b(?:you|your|u|ur)\b"
_WORD = re.compile(r"(?<![\w'’])[a-z]{3,}(?![\w'’])")
_NEIGHBOURS = 300
_FUNCTION_WORDS = 120  # The commonest words hold a sentence together, and are never swapped.


def unlabelled_rows(recipe: Recipe, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the `source` and `text` of new rows that are made from the training `rows`."""
    parts = {
        "sentences": _sentences(recipe, rows),
        "swaps": _swaps(recipe, rows),
        "lone_words": _lone_words(recipe),
    }
    made = [pd.DataFrame({"source": name, "text": texts}) for name, texts in parts.items()]
    return pd.concat(made, ignore_index=True)


def _sentences(recipe: Recipe, rows: pd.DataFrame) -> list[str]:
    """Return single sentences of longer comments, above all those that address the reader."""
    rows = rows[rows.text.str.len() > 120]
    rows = rows.assign(text=rows.text.map(_SENTENCE_END.split)).explode("text", ignore_index=True)
    rows = rows[rows.text.str.len().between(12, 200)].drop_duplicates("text")
    odds = rows.suspicion.fillna(0).clip(0.01, 0.3) ** 0.6 * (1 + rows.text.str.contains(_READER))
    return list(draw(rows, odds, recipe.settings["pool"]["sentences"], recipe.seed).text)


def _swaps(recipe: Recipe, rows: pd.DataFrame) -> list[str]:
    """Return short rows with some words swapped for related ones, which may change their label."""
    rows = rows[rows.text.str.len().between(8, 130)]
    interest = rows[[*LABELS, "suspicion"]].max(axis=1).clip(0.05, 0.4)
    odds = interest * (1 + rows.text.str.contains(_READER))
    count, rng = recipe.settings["pool"]["swaps"], random.Random(recipe.seed)
    related = _related_words(recipe)

    def swapped(text: str) -> str:
        places = [word for word in _WORD.finditer(text) if word[0] in related]
        chosen = rng.sample(places, min(len(places), rng.randint(1, 1 + len(places) // 2)))
        for word in sorted(chosen, key=re.Match.start, reverse=True):
            others = related[word[0]]
            other = others[int(len(others) ** rng.random()) - 1]  # The nearest are the likeliest.
            text = text[: word.start()] + other + text[word.end() :]
        return text

    texts = rows.text.sample(count, weights=odds, replace=True, random_state=recipe.seed)
    return [swapped(text.lower()) for text in texts]


def _related_words(recipe: Recipe) -> dict[str, list[str]]:
    """Return each word's neighbours by GloVe, the nearest first."""
    known, vectors = lexicon(recipe), row_vectors(recipe)
    words = pd.Series(np.array(known.words, object)[known.owners()])[UNKNOWN + 1 :]
    common = word_counts(recipe).index[:_FUNCTION_WORDS]
    has_vector = (vectors[words.index] != vectors[UNKNOWN]).any(axis=1)
    words = words[has_vector & words.str.fullmatch("[a-z]{3,}") & ~words.isin(common)]
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(words) - 1), metric="cosine")
    nearest = search.fit(vectors[words.index] - vectors[UNKNOWN]).kneighbors(return_distance=False)
    return dict(zip(words, words.to_numpy(object)[nearest].tolist(), strict=True))


def _lone_words(recipe: Recipe) -> list[str]:
    """Return words by themselves, as people send them in chat, and the sources seldom have."""
    words = word_counts(recipe).query("seen >= 6")
    words = words[words.index.str.isalpha()]
    need = words.used / 2 + 2 * (words.disguised - words.used)
    return list(need.nlargest(recipe.settings["pool"]["lone_words"]).index)
