"""What both bundled models learn from: given labels, the teacher's, frames and variants."""

import random
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from augment import with_variants
from frames import framed_rows
from sampling import jigsaw_sample
from settings import HATE_SOURCES, WORK

VEILED = 0.85
"""A hateful row's `toxic`: some hate is so veiled that Jigsaw's raters would have passed it."""


@cache
def labelled_rows() -> pd.DataFrame:
    rows = pd.read_parquet(WORK / "labelled.parquet").query("split == 'train'")
    hateful = rows.source.isin(HATE_SOURCES) & (rows.identity_hate == 1)
    return rows.assign(toxic=rows.toxic.mask(hateful, VEILED))


def mixture(
    corpus: pd.DataFrame,
    seed: int,
    *,
    clean: int,
    frames: int,
    burials: int,
    grade: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
) -> pd.DataFrame:
    """Return one epoch, with about `clean` of Jigsaw's unlabelled rows. `grade` gets the rest."""
    others = corpus[corpus.source != "jigsaw"]
    hate = others.source.isin(HATE_SOURCES)
    others = others[hate | others.taught | others.toxic.notna()]
    whole = others.text == others.window
    others = others.assign(text=others.window, spans=others.spans.where(whole, None), weight=1.0)
    jigsaw = jigsaw_sample(corpus, clean, np.random.default_rng(seed))
    others = pd.concat([others, framed_rows(frames, random.Random(seed))], ignore_index=True)
    rows = pd.concat([jigsaw, grade(others)])
    return with_variants(rows, seed, identities=frames // 6, burials=burials)
