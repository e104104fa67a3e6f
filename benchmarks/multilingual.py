"""Quality in each language other than English, and speed beside XLM-RoBERTa-base."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from comity import Classifier
from systems import DATA, LABELS


def judged(model: Classifier, rows: pd.DataFrame) -> pd.DataFrame:
    """Add the score of each row's `target` label, whether that fired, and whether any did."""
    verdicts = model.judge(rows.text)
    own = np.arange(len(rows)), rows.target.map(LABELS.index).to_numpy()
    return rows.assign(
        score=verdicts.scores[own],
        fired=verdicts.fired[own],
        flagged=verdicts.flagged,
        named=np.array(verdicts.languages) == rows.language,
    )


def figures(rows: pd.DataFrame) -> pd.Series:
    """Hate sets go by `identity_hate` alone, and the others by any label."""
    caught = rows.fired.where(rows.target == "identity_hate", rows.flagged)
    return pd.Series(
        {
            "rows": len(rows),
            "AUC": roc_auc_score(rows.label, rows.score),
            "caught": caught[rows.label == 1].mean(),
            "passed": 1 - caught[rows.label == 0].mean(),
            "language named": rows.named.mean(),
        }
    )


def report(rows: pd.DataFrame) -> None:
    table = rows.groupby(["source", "language"]).apply(figures).reset_index()
    suite = table.source == "hatecheck"
    for title, some in (("Real comments", table[~suite]), ("HateCheck", table[suite])):
        print(f"\n{title}\n{some.sort_values('language').round(3).to_string(index=False)}")
        means = some[some.language != "ja"].iloc[:, 3:].mean()  # Japanese has too few rows.
        print("Mean:", ", ".join(f"{name} {value:.3f}" for name, value in means.items()))


def speed(model: Classifier, texts: list[str]) -> None:
    """Print comments a second of one core. The peer's weights are random, which costs the same."""
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    name = "FacebookAI/xlm-roberta-base"
    tokenizer = AutoTokenizer.from_pretrained(name)
    peer = AutoModelForSequenceClassification.from_config(AutoConfig.from_pretrained(name)).eval()

    @torch.inference_mode()
    def by_peer(some: list[str]) -> None:
        # Sorted by length, so that padding does not count against it.
        some = sorted(some, key=lambda text: len(tokenizer(text).input_ids))
        for start in range(0, len(some), 16):
            batch = some[start : start + 16]
            peer(**tokenizer(batch, truncation=True, padding=True, return_tensors="pt"))

    def rate(work: Callable[[list[str]], object]) -> float:
        work(texts[:16])
        start = time.process_time()
        work(texts)
        return len(texts) / (time.process_time() - start)

    ours, theirs = rate(model.with_threads(1).predict_proba), rate(by_peer)
    print(f"\nComments a second: {ours:.0f}, XLM-RoBERTa-base {theirs:.1f} ({ours / theirs:.1f}x)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--rows", type=int, default=10_000, help="the most of each set")
    parser.add_argument("--timed", type=int, default=600, help="comments to time; 0 for none")
    options = parser.parse_args()
    model = Classifier(options.model)
    rows = pd.read_parquet(DATA / "languages_test.parquet").sample(frac=1, random_state=0)
    if options.rows:
        report(judged(model, rows.groupby(["source", "language"]).head(options.rows)))
    if options.timed:
        speed(model, rows.text[rows.source != "hatecheck"].head(options.timed).tolist())


if __name__ == "__main__":
    main()
