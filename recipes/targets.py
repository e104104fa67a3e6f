"""The rows that the bundled networks learn from, with the panel's and the student's opinions."""

import random
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from augment import disguised
from foreign import foreign_rows
from guide import graded
from mixture import labelled_rows, mixture
from settings import LABELS, WINDOW, WORK

NUDGE = 3.0
"""How far, in logits, a given label moves a panel that it flatly contradicts."""
TEMPERATURE = 2.0


@cache
def softened() -> pd.DataFrame:
    rows = labelled_rows()
    student = pd.read_parquet(WORK / "soft.parquet").reindex(rows.index)
    panel = pd.read_parquet(WORK / "panel.parquet").reindex(rows.index)
    given, opinion = rows[LABELS], panel[LABELS]
    surprise = (given - opinion).mul(rows.source == "jigsaw", axis=0).fillna(0)
    targets = expit(logit(opinion) + NUDGE * surprise).fillna(given).fillna(student)
    return rows.assign(
        **targets,
        taught=targets.toxic.notna(),
        labelled=rows[LABELS].max(axis=1) >= 0.5,
        suspicion=panel.suspicion.fillna(rows.suspicion),
        other_window=panel.other_window,
    )


def disguised_abuse(rows: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Return short toxic rows in disguise. People seldom disguise a harmless word."""
    rows = rows[
        (rows.source == "jigsaw")
        & (rows.toxic > 0.7)
        & (rows.suspicion > 0.25)
        & (rows.text.str.len() < 150)
    ]
    rows = rows.sample(count, replace=count > len(rows), random_state=seed).assign(weight=1.0)
    return disguised(rows, random.Random(seed)).query("text != ''")


def epoch(
    seed: int,
    *,
    others: float,
    spans: float,
    disguises: int,
    yes: float,
    pieces: float = 0.0,
    window: int = WINDOW,
    no: float = -3.0,
    **sizes: int,
) -> pd.DataFrame:
    """Return one epoch, with shares of the other sources' rows and of the student's pieces."""
    rows, rng = softened(), np.random.default_rng(seed)
    chance = np.where(rows.source == "wiki_context", rows.suspicion**0.5, others)
    chance = np.where(rows.spans.notna(), spans, chance)
    rows = rows[(rows.source == "jigsaw") | (rng.random(len(rows)) < chance)]
    swapped = (rows.toxic < 0.1) & rows.other_window.notna() & (rng.random(len(rows)) < 0.6)
    part = rows.window.mask(swapped, rows.other_window)
    rows = rows.assign(window=rows.text.mask(rows.text.str.len() > window, part))
    lone = pd.read_parquet(WORK / "pieces.parquet").sample(frac=pieces, random_state=seed)
    grade = partial(graded, no=no, yes=yes)
    usual = mixture(pd.concat([rows, lone], ignore_index=True), seed, grade=grade, **sizes)
    foreign = graded(foreign_rows(1_500, random.Random(seed)), no=-6, yes=yes)
    added = [disguised_abuse(rows, disguises, seed), foreign]
    return pd.concat([usual, *added], ignore_index=True).query("text != ''")
