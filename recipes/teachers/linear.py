"""Logistic regression over words and letter n-grams, which errs differently from the networks."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from comity.scoring.arrays import Floats
from recipes.pool import pool, readings
from recipes.settings import LABELS, Recipe

_FOLDS = 3


def linear_logits(recipe: Recipe) -> Floats:
    """Return logits for Jigsaw's rows, each from a fit that did not see it; NaN for the others."""
    rows = pool(recipe)
    logits = np.full((len(rows), len(LABELS)), np.nan, np.float32)
    rows = rows[rows.source == "jigsaw"]
    terms = _terms(readings(recipe).corrected[rows.index].tolist())
    folds, learnable = np.arange(len(rows)) % _FOLDS, (rows.split == "train").to_numpy()
    for fold in range(_FOLDS):
        known, asked = learnable & (folds != fold), folds == fold
        known_terms, asked_terms = terms[known], terms[asked]
        for column, label in enumerate(LABELS):
            regression = LogisticRegression(alpha=0.5, solver="newton-cg")
            regression.fit(known_terms, rows[label][known])
            logits[rows.index[asked], column] = regression.decision_function(asked_terms)
    return logits


def _terms(texts: list[str]) -> sparse.csr_matrix:
    counter = CountVectorizer(token_pattern=r"\w+|[!?*]", binary=True, dtype=np.float32)
    words = counter.fit_transform(texts)
    # Each distinct word is cut into n-grams once, and a product then counts them by text.
    cutter = CountVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32)
    grams = words @ cutter.fit_transform(counter.get_feature_names_out())
    parts = [TfidfTransformer(sublinear_tf=True).fit_transform(each) for each in (words, grams)]
    return sparse.hstack(parts, format="csr")
