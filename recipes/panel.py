"""Soft labels: the average opinion of four kinds of model, which is better than any one's."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from comity.scoring.text.windows import windows
from comity.training.loop import predict
from mending import lexicon_reader
from mixture import labelled_rows
from recurrent import trained_on_jigsaw
from settings import LABELS, WINDOW, WORK

SHARES = {"recurrent": 0.3, "linear": 0.17, "teacher": 0.33, "student": 0.2}


def recurrent(rows: pd.DataFrame) -> pd.DataFrame:
    """Train a wide GRU on Jigsaw, and return its logits for every window of every row."""
    network, reader = trained_on_jigsaw("wide", 1, width=200), lexicon_reader()
    parts = rows.text.map(lambda text: windows(text, WINDOW)).explode()
    logits = predict(network, reader, list(map(reader.speller.mend, parts)))
    return pd.DataFrame(logits, pd.MultiIndex.from_arrays([parts.index, parts]), LABELS)


def linear(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a regression's logits for Jigsaw's rows, each from a fit that left it out."""
    rows = rows[rows.source == "jigsaw"]
    kinds = [{"ngram_range": (1, 2)}, {"ngram_range": (2, 5), "analyzer": "char_wb"}]
    terms = sparse.hstack(
        [
            TfidfVectorizer(min_df=4, sublinear_tf=True, **k).fit_transform(rows.window)
            for k in kinds
        ],
        format="csr",
    )
    regression = LogisticRegression(C=3, solver="liblinear", dual=True, tol=0.5, random_state=0)
    return rows[LABELS].apply(
        lambda truth: cross_val_predict(regression, terms, truth, cv=4, method="decision_function")
    )


def main() -> None:
    rows = labelled_rows().query("source in ['jigsaw', 'wiki_context']")
    by_window = recurrent(rows)
    student = pd.read_parquet(WORK / "soft.parquet").clip(1e-6, 1 - 1e-6)
    own = pd.MultiIndex.from_arrays([rows.index, rows.window])
    opinions = {
        "recurrent": by_window[~by_window.index.duplicated()].loc[own].droplevel(1),
        "linear": linear(rows),
        "teacher": pd.read_parquet(WORK / "reread.parquet"),
        "student": logit(student),
    }
    logits = np.array([opinions[name].reindex(rows.index) for name in SHARES])
    shares = np.array(list(SHARES.values()))[:, None, None] * ~np.isnan(logits)
    scores = pd.DataFrame(expit(np.nansum(logits * shares, 0) / shares.sum(0)), rows.index, LABELS)
    scores["suspicion"] = expit(np.nanmax(logits, (0, 2)))
    # A harmless comment scores as its worst window does, which is seldom the one chosen so far.
    worst = by_window.max(axis=1).groupby(level=0).idxmax()
    scores["other_window"] = worst.map(lambda place: place[1])
    scores.to_parquet(WORK / "panel.parquet")


if __name__ == "__main__":
    main()
