"""What adapting to a community gains there, and what it costs elsewhere.

Each community gives a model some rows with only a `toxic` column, and its other rows measure it.
The game chat is made up, so it shows only that words are learned. Run from the repository's root
with `python -m benchmarks.adaptation DATA`.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from comity import Classifier
from comity.examples import Examples
from comity.metrics.comparison import compare
from comity.metrics.summary import summarise
from comity.scoring.pipeline import Pipeline
from comity.training.adaptation.adapt import adapt
from comity.training.adaptation.figures import SURE
from comity.training.adaptation.reference import read_checks
from tests.game_chat import game_rows

COMMUNITIES = ("game", "convabuse", "cad", "sbic", "curse_detection", "cold")


def community(data, name, count):
    if name == "game":
        rows = pd.DataFrame(game_rows(2 * count, seed=0))
    else:
        files = (data / f"{file}.parquet" for file in ("more_english", "extra", "languages_train"))
        rows = pd.concat(pd.read_parquet(file, filters=[("source", "=", name)]) for file in files)
        rows = rows[rows.split != "test"].dropna(subset="toxic").drop_duplicates("text")
        rows = rows.sample(min(len(rows), 2 * count), random_state=0)
    targets, weights = rows[["toxic"]].to_numpy(np.float32), np.ones(len(rows), np.float32)
    rows = Examples(rows.text.tolist(), ("toxic",), targets, weights)
    return map(rows.take, np.split(np.arange(len(rows)), [min(count, len(rows) * 2 // 3)]))


def elsewhere(data, most):
    """Return comments of several kinds from none of the communities."""
    english = pd.read_parquet(data / "more_english.parquet", filters=[("split", "!=", "train")])
    suites = pd.read_parquet(data / "suites.parquet")
    jigsaw = pd.read_parquet(data / "jigsaw_test.parquet")
    foreign = pd.read_parquet(data / "languages_test.parquet", filters=[("source", "=", "told_br")])
    kinds = {
        "identity remarks": english.query("source == 'identity_remarks' and identity_hate == 0"),
        "identity templates": suites.query("suite == 'identity' and label == 0"),
        "civil news comments": english.query("source == 'civil_comments' and toxic < 0.3"),
        "harmless Portuguese": foreign.query("label == 0"),
        "harmless Wikipedia": jigsaw.query("toxic == 0").rename(columns={"comment_text": "text"}),
        "toxic Wikipedia": jigsaw.query("toxic == 1").rename(columns={"comment_text": "text"}),
    }
    return {
        name: rows.text.sample(min(len(rows), most), random_state=0).tolist()
        for name, rows in kinds.items()
    }


def measure(model, taught, held, outside):
    started = time.process_time()
    manifest = adapt(model, taught).manifest
    figures = {"rows": len(taught), "processor seconds": f"{time.process_time() - started:.0f}"}

    def corrected(texts, scores):
        return Pipeline(manifest).correct(texts, scores, manifest.corrections[-1:])

    before = model.predict_proba(held.texts)
    both = [(each[:, :1], model.thresholds) for each in (before, corrected(held.texts, before))]
    old, new = (summarise(held, *each).labels["toxic"] for each in both)
    for name, gap in compare(held, *both).labels["toxic"].items():
        figures[name.upper()] = f"{old[name]:.3f} to {new[name]:.3f}"
        figures[f"{name.upper()} gain, 95%"] = f"{gap.low:+.3f} to {gap.high:+.3f}"
    for name, (texts, before) in outside.items():
        old, new = (
            (each[:, 0] >= SURE if name == "threats" else model.fired(each).any(axis=1)).mean()
            for each in (before, corrected(texts, before))
        )
        heading = f"plain threats at {SURE}" if name == "threats" else f"{name} flagged"
        figures[heading] = f"{old:.1%} to {new:.1%}"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the recipe's data")
    parser.add_argument("--model", default="default")
    parser.add_argument("--communities", nargs="+", default=COMMUNITIES)
    parser.add_argument("--rows", type=int, default=2000, help="to adapt on")
    parser.add_argument("--elsewhere", type=int, default=1000, help="the most of each kind")
    options = parser.parse_args()

    model = Classifier(options.model, threads=1)
    kinds = elsewhere(options.data, options.elsewhere) | {"threats": read_checks()["threats"]}
    outside = {name: (texts, model.predict_proba(texts)) for name, texts in kinds.items()}
    figures = {
        name: measure(model, *community(options.data, name, options.rows), outside)
        for name in options.communities
    }
    print(pd.DataFrame(figures).to_string())


if __name__ == "__main__":
    main()
