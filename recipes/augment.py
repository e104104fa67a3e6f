"""Variants of training rows that must score as the originals do."""

import json
import random
import re

import numpy as np
import pandas as pd

from comity.scoring.text.normalise import normalise
from comity.training.disguise import disguise
from frames import fill
from settings import LABELS, WINDOW, WORK

PERSON = re.compile(
    r"\b(people|man|woman|men|women|guy|girl|friends?|person|kids|family|couple|wife|husband"
    r"|community|folks|parents|brother|sister|teacher|editors?|author|players?|lady|son)\b"
)


def harmless(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows.toxic < 0.02) & (rows[LABELS].max(axis=1) < 0.02) & (rows.suspicion < 0.03)]


def disguised(rows: pd.DataFrame, rng: random.Random) -> pd.DataFrame:
    """Return the rows with some words disguised, most often those that a filter would catch."""
    suspect = json.loads((WORK / "suspect_words.json").read_text())
    interest = {word: 1 + 2 * weight**1.5 for word, weight in suspect.items()}
    texts = normalise([disguise(text, rng, interest) for text in rows.text])
    return rows.assign(text=texts, spans=None)


def with_identities(rows: pd.DataFrame, count: int, rng: random.Random) -> pd.DataFrame:
    """Return harmless rows with an identity put before a word for a person."""
    rows = harmless(rows)
    rows = rows[rows.text.map(lambda text: len(text) < 160 and bool(PERSON.search(text)))]
    rows = rows.sample(count, replace=True, random_state=rng.getrandbits(31))
    texts = [PERSON.sub(fill("{identity}", rng) + r" \1", text, count=1) for text in rows.text]
    return rows.assign(text=texts, spans=None, weight=1.0)


def buried(rows: pd.DataFrame, filler: pd.DataFrame, rng: random.Random) -> pd.DataFrame:
    """Return short rows set among harmless sentences, so that padding neither hides nor adds."""
    polite = [text for text in harmless(filler).text if 20 < len(text) < 200]
    texts = []
    for text in rows.text:
        parts, room = [], rng.randint(WINDOW // 3, WINDOW) - len(text)
        sentence = rng.choice(polite)
        repeats = rng.random() < 0.25
        while (room := room - len(sentence) - 1) > 0:
            parts.append(sentence)
            sentence = sentence if repeats else rng.choice(polite)
        parts.insert(rng.randint(0, len(parts)), text if text[-1] in ".!?" else text + ".")
        texts.append(" ".join(parts))
    return rows.assign(text=texts, spans=None)


def with_variants(rows: pd.DataFrame, seed: int, *, identities: int, burials: int) -> pd.DataFrame:
    """Return one epoch: the rows, a share of them disguised, and the added variants."""
    rng = random.Random(seed)
    short = rows[rows.text.str.len().between(8, 110) & rows.toxic.notna()]
    # Threats and hate are rare, and the likeliest to be buried on purpose.
    odds = 1 + 12 * short.threat.fillna(0) + 2 * short.toxic
    short = short.sample(burials, weights=odds, replace=True, random_state=seed)
    added = [buried(short, rows, rng), with_identities(rows, identities, rng)]
    rows = pd.concat([rows, *added], ignore_index=True)
    share = np.where(rows[LABELS].max(axis=1) > 0.5, 0.27, 0.2) * rows.spans.isna()
    chosen = np.random.default_rng(seed).random(len(rows)) < share
    rows = pd.concat([rows[~chosen], disguised(rows[chosen], rng)], ignore_index=True)
    return rows[rows.text != ""]
