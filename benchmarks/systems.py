"""Comity's models and their peers, behind one interface."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from comity import Classifier
from comity.scoring.cpus import available_cpus

DATA = Path(os.environ.get("COMITY_DATA", "../shared/data"))
LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]
NAMES = ["default", "fast", "toxic-bert", "alt-profanity-check", "fastText"]


@dataclass(frozen=True)
class System:
    name: str
    scores: Callable[[Sequence[str]], np.ndarray]
    """Gives (texts, six labels)."""
    thresholds: dict[str, float]
    classifier: Classifier | None = None

    def fired(self, scores: np.ndarray) -> np.ndarray:
        return scores >= np.array(list(self.thresholds.values()))


def load(name: str, *, bf16: bool = False) -> System:
    """Return a peer by name, or any Comity model."""
    halves = dict.fromkeys(LABELS, 0.5)
    if name == "toxic-bert":
        return System(name, _toxic_bert(bf16), halves)
    if name == "alt-profanity-check":
        from profanity_check import predict_prob

        return System(name, lambda texts: np.repeat(predict_prob(texts)[:, None], 6, 1), halves)
    if name == "fastText":
        return System(name, _fasttext(), halves)
    model = Classifier(name)
    return System(name, model.predict_proba, model.thresholds, model)


def real_comments(count: int, seed: int = 0) -> list[str]:
    """Return Jigsaw comments in their natural mix, about a tenth of them toxic."""
    texts = pd.read_parquet(DATA / "jigsaw_train.parquet").comment_text
    return texts.sample(count, replace=count > len(texts), random_state=seed).tolist()


def _fasttext() -> Callable[[Sequence[str]], np.ndarray]:
    """Train a classifier of word pairs on Jigsaw, as corpus filters such as Dolma's are."""
    import fasttext

    def lines(texts: Sequence[str]) -> list[str]:
        return [text.lower().replace("\n", " ") for text in texts]

    rows = pd.read_parquet(DATA / "jigsaw_train.parquet").query("split == 'train'")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        pairs = zip(rows.toxic, lines(rows.comment_text), strict=True)
        path.write_text("".join(f"__label__{toxic} {text}\n" for toxic, text in pairs), "utf-8")
        model = fasttext.train_supervised(
            str(path), dim=16, lr=0.5, wordNgrams=2, thread=1, verbose=0
        )

    def scores(texts: Sequence[str]) -> np.ndarray:
        labels, chances = model.predict(lines(texts))
        toxic, chances = np.array(labels) == "__label__1", np.array(chances)
        return np.repeat(np.where(toxic, chances, 1 - chances), 6, 1)

    return scores


def _toxic_bert(bf16: bool) -> Callable[[Sequence[str]], np.ndarray]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(available_cpus())
    tokenizer = AutoTokenizer.from_pretrained("unitary/toxic-bert")
    network = AutoModelForSequenceClassification.from_pretrained("unitary/toxic-bert").eval()
    network.to(torch.bfloat16 if bf16 else torch.float32)

    @torch.inference_mode()
    def scores(texts: Sequence[str]) -> np.ndarray:
        # Sorted by length, so that padding does not count against it.
        order = np.argsort([len(ids) for ids in tokenizer(list(texts), truncation=True).input_ids])
        parts = []
        for start in range(0, len(order), 16):
            batch = [texts[row] for row in order[start : start + 16]]
            feed = tokenizer(batch, truncation=True, padding=True, return_tensors="pt")
            parts.append(network(**feed).logits.float().sigmoid().numpy())
        return np.concatenate(parts)[np.argsort(order)]

    return scores
