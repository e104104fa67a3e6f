"""The teacher fills in the labels that the other sources lack."""

import re

import numpy as np
import pandas as pd
import torch

from comity.scoring.pipeline import sigmoid
from comity.training.loop import predict
from frames import GRAMMAR
from settings import HATE_SOURCES, LABELS, WORK
from teacher import untrained

_ADJECTIVES = set(GRAMMAR["slots"]["identity"].split("|")) - {"old", "young"}
_NOUNS = {word for word in GRAMMAR["slots"]["group"].split("|") if word.isalpha()} | {"islam"}
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")
# How many rows of each kind the teacher reads, and their longest length.
QUOTAS = {"goemotions": (24_000, 200), "davidson": (7_000, 200), "wiki_context": (4_000, 260)}


def neutral(texts: pd.Series) -> pd.Series:
    """Take the identity words out, since the teacher has Jigsaw's prejudice against them."""
    for words, stand_in in ((_NOUNS, "people"), (_ADJECTIVES, "local")):
        texts = texts.str.replace(rf"\b({'|'.join(sorted(words))})\b", stand_in, regex=True)
    return texts


def unmarked_sentences(marked: pd.DataFrame) -> pd.DataFrame:
    """Return the sentences of toxic news comments that no rater blamed."""
    found = [
        (sentence[0].strip(), split)
        for text, spans, split in zip(marked.text, marked.spans, marked.split, strict=True)
        for sentence in _SENTENCE.finditer(text)
        if len(spans) and 25 < len(sentence[0]) < 240
        if not any(start < sentence.end() and end > sentence.start() for start, end in spans)
    ]
    rows = pd.DataFrame(found, columns=["text", "split"]).drop_duplicates("text")
    return rows.assign(source="news_sentences", window=rows.text, suspicion=0.02)


def chosen(corpus: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that are worth the teacher's time: the short and the uncertain first."""

    def draw(rows: pd.DataFrame, count: int, longest: int) -> pd.DataFrame:
        rows = rows[rows.text.str.len() <= longest]
        odds = (rows.suspicion * (1 - rows.suspicion)) ** 0.5
        keys = np.random.default_rng(0).exponential(size=len(rows)) / odds
        return rows.loc[keys.nsmallest(count).index]

    marked = corpus[corpus.spans.notna()]
    hate = corpus[corpus.source.isin(HATE_SOURCES)]
    parts = [draw(corpus[corpus.source == name], *quota) for name, quota in QUOTAS.items()]
    parts += [draw(hate[hate.identity_hate == 0], 26_000, 220), draw(marked, 5_000, 260)]
    parts += [draw(hate[hate.identity_hate == 1], 5_000, 140)]
    return pd.concat([*parts, unmarked_sentences(marked).head(9_000)])


def main() -> None:
    corpus = pd.read_parquet(WORK / "corpus.parquet")
    rows = chosen(corpus)
    network, reader = untrained()
    network.load_state_dict(torch.load(WORK / "teacher.pt"))
    hateful = rows.identity_hate == 1
    texts = rows.text.where(hateful, neutral(rows.text)).tolist()
    guesses = pd.DataFrame(sigmoid(predict(network, reader, texts)), rows.index, LABELS)
    # With the identity words gone, the teacher cannot have seen whether a text is hateful.
    guesses["identity_hate"] = guesses.identity_hate.where((rows.text == texts).to_numpy())
    rows[LABELS] = np.where(rows[LABELS].isna(), guesses, rows[LABELS]).astype(np.float32)
    rest = corpus.drop(rows.index[rows.source != "news_sentences"])
    filled = pd.concat([rest.assign(taught=False), rows.assign(taught=True)], ignore_index=True)
    filled.to_parquet(WORK / "labelled.parquet")


if __name__ == "__main__":
    main()
