"""Training rows as the default model's networks read them: with their spelling mended."""

from functools import cache

import numpy as np
import pandas as pd

from comity.scoring.tokenizers.lexicon import LexiconReader
from settings import TOKEN_LIMIT, WORK


@cache
def lexicon_reader() -> LexiconReader:
    return LexiconReader(WORK / "lexicon.npz", limit=TOKEN_LIMIT)


def _moved(text: str, spans: object) -> list[list[int]] | None:
    if spans is None or isinstance(spans, float):
        return None
    _, origin = lexicon_reader().speller.mend_with_origin(text, np.arange(len(text)))
    return [np.searchsorted(origin, span).tolist() for span in spans]


def mended(rows: pd.DataFrame) -> pd.DataFrame:
    spans = pd.Series(list(map(_moved, rows.text, rows.spans)), rows.index, object)
    return rows.assign(text=list(map(lexicon_reader().speller.mend, rows.text)), spans=spans)
