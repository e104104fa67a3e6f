"""How often each word is written, and how much more often in abuse."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
import wordfreq

from comity.scoring.text.steps import Normalise
from comity.scoring.tokenizers.lexicon import tokens
from recipes.corpus import corpus
from recipes.settings import LABELS, Recipe
from recipes.written import written_rows

_NORMALISE = Normalise(keep_triples=True)
_WRITTEN_COUNT = 12  # The templates repeat their words, so they count for at most this many rows.


def word_counts(recipe: Recipe) -> pd.DataFrame:
    """Return, by word and the commonest first, the rows that it is `seen` in and two ratings.

    `used` is its log-probability of being written, and `disguised` of being the word meant by a
    disguised one.
    """
    return recipe.table("word_counts", lambda: _word_counts(recipe))


def _rows_with(token_sets: Iterable[set[str]]) -> pd.Series:
    return pd.Series(Counter(word for found in token_sets for word in found), dtype=float)


def _token_sets(texts: pd.Series) -> pd.Series:
    normalised = _NORMALISE.apply(texts.tolist())
    return pd.Series([set(tokens(text)) for text in normalised], texts.index, dtype=object)


def _word_counts(recipe: Recipe) -> pd.DataFrame:
    rows = corpus(recipe).query("split == 'train'")
    found = _token_sets(rows.excerpt)
    # By the hate sources' labels every name of a group would be an abusive word.
    worst = (
        rows[LABELS].max(axis=1).mask(rows.source.isin(recipe.settings["corpus"]["hate_sources"]))
    )
    abusive = (worst >= 0.5) | (worst.isna() & (rows.suspicion > 0.95))
    harmless = (worst < 0.3) | (worst.isna() & (rows.suspicion < 0.3))
    written = _rows_with(_token_sets(written_rows(recipe).text)).clip(upper=_WRITTEN_COUNT)
    columns = {
        "seen": _rows_with(found).add(written, fill_value=0),
        "listed": pd.Series(
            wordfreq.get_frequency_dict("en", recipe.settings["vocabulary"]["list"])
        ),
        "abusive": _rows_with(found[abusive]),
        "harmless": _rows_with(found[harmless]),
    }
    words = pd.DataFrame(columns).fillna(0)
    normalised = _NORMALISE.apply(words.index.tolist())
    words = words[
        [tokens(same) == [word] for word, same in zip(words.index, normalised, strict=True)]
    ]
    used = np.log((words.listed + words.seen / words.seen.sum()) / 2)
    # People hide the words that abuse is made of: those that it holds more often than chance.
    odds = words.abusive.sum() / words.harmless.sum()
    lift = np.log((words.abusive / odds + 3) / (words.harmless + 3))
    words = words.assign(used=used, disguised=used + (1.6 * lift).clip(0, 4))
    return words.sort_index().sort_values("used", ascending=False, kind="stable")
