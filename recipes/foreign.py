"""Harmless rows that are not English, so that the networks take no strange word for abuse."""

import random
from functools import cache
from itertools import accumulate

import pandas as pd
import wordfreq

from comity.scoring.text.normalise import normalise
from languages import LARGE, SMALL
from settings import LABELS

CODES = [*LARGE, *SMALL, "ar", "bn", "fa", "he", "hi", "ja", "ko", "ta", "ur", "zh"]


@cache
def _words(code: str) -> tuple[list[str], list[float]]:
    listed = wordfreq.get_frequency_dict(code, "small")
    return list(listed), list(accumulate(listed.values()))


def foreign_rows(count: int, rng: random.Random) -> pd.DataFrame:
    """Return strings of words drawn at their usual rates, each from one language."""
    texts = []
    for code in rng.choices(CODES, k=count):
        words, totals = _words(code)
        texts.append(" ".join(rng.choices(words, cum_weights=totals, k=rng.randint(1, 18))))
    return pd.DataFrame(
        dict.fromkeys(LABELS, 0.0) | {"text": normalise(texts), "source": "foreign"}
    )
