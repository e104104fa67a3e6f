"""The student scores rows, lone words and sentences for the other networks to learn from."""

import numpy as np
import pandas as pd

from comity.scoring.pipeline import sigmoid
from comity.training.loop import predict
from mixture import labelled_rows
from settings import LABELS, WORK
from warm_up import student

# Plainly clean Jigsaw rows would all get nearly 0, which they have already.
LEAST_SUSPICION = 0.02


def pieces(rows: pd.DataFrame) -> pd.DataFrame:
    """Return texts that are new to the student: lone words, and sentences of suspect comments."""
    words = rows.text.str.findall(r"[a-z]{3,}").explode().value_counts().index[:30_000]
    before = np.random.default_rng(0).choice(["", "you ", "you are ", "what a "], len(words))
    suspect = rows[(rows.source == "jigsaw") & (rows.suspicion > 0.1)]
    sentences = suspect.text.str.split(r"(?<=[.!?]) ").map(
        lambda parts: parts[:8] * (len(parts) > 1)
    )
    sentences = sentences.explode().dropna().drop_duplicates()
    sentences = sentences[sentences.str.len().between(12, 160)].head(30_000)
    texts = [*map("".join, zip(before, words, strict=True)), *sentences]
    return pd.DataFrame({"text": texts, "window": texts, "source": "pieces", "taught": True})


def main() -> None:
    rows, network = labelled_rows(), student("student")
    new = pieces(rows)
    new[LABELS] = sigmoid(predict(*network, new.text.tolist()))
    new.to_parquet(WORK / "pieces.parquet")
    unread = ~rows.taught & (rows.window.str.len() < 200)
    rows = rows[np.where(rows.source == "jigsaw", rows.suspicion > LEAST_SUSPICION, unread)]
    scores = sigmoid(predict(*network, rows.window.tolist()))
    pd.DataFrame(scores, rows.index, LABELS).to_parquet(WORK / "soft.parquet")


if __name__ == "__main__":
    main()
