"""What both bundled models learn from: given labels, the teacher's, frames and variants."""

import random
from functools import cache

import numpy as np
import pandas as pd

from augment import with_variants
from frames import framed_rows
from sampling import jigsaw_sample
from settings import HATE_SOURCES, WORK


@cache
def training_rows() -> pd.DataFrame:
    rows = pd.read_parquet(WORK / "labelled.parquet").query("split == 'train'")
    # Some hate is so veiled that Jigsaw's raters would have passed it.
    hateful = rows.source.isin(HATE_SOURCES) & (rows.identity_hate == 1)
    return rows.assign(toxic=rows.toxic.mask(hateful, 0.85))


def mixture(
    corpus: pd.DataFrame, seed: int, *, clean: int, frames: int, burials: int
) -> pd.DataFrame:
    """Return one epoch, with about `clean` of Jigsaw's unlabelled rows."""
    others = corpus[corpus.source != "jigsaw"]
    hate = others.source.isin(HATE_SOURCES)
    others = others[hate | others.taught | others.toxic.notna()]
    whole = others.text == others.window
    others = others.assign(text=others.window, spans=others.spans.where(whole, None), weight=1.0)
    jigsaw = jigsaw_sample(corpus, clean, np.random.default_rng(seed))
    rows = pd.concat([jigsaw, others, framed_rows(frames, random.Random(seed))])
    return with_variants(rows, seed, identities=frames // 6, burials=burials)
