"""What the preset policies hold and block on test rows, and what 100,000 terms cost."""

import argparse
import random
import string
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from comity import Classifier
from comity.scoring.policy.actions import ActionTable
from comity.scoring.policy.presets import PRESETS
from systems import DATA, LABELS

sys.path.append(str(Path(__file__).parents[1]))
from recipes.presets import kinds_of


def communities(most: int) -> pd.DataFrame:
    """Return the test rows of every source: all of `cad`, of which few swear, or else a sample."""
    jigsaw = pd.read_parquet(DATA / "jigsaw_test.parquet").rename(columns={"comment_text": "text"})
    others = pd.read_parquet(DATA / "more_english.parquet").query("split == 'test'")
    rows = pd.concat([others, jigsaw.assign(source="jigsaw")]).sample(frac=1, random_state=0)
    rank = rows.groupby(["source", rows.toxic >= 0.5]).cumcount()
    limit = np.where(rows.source == "jigsaw", 4 * most, most)
    return rows[(rank < limit) | (rows.source == "cad")]


def shares(model: Classifier, most: int) -> pd.DataFrame:
    surge = pd.read_parquet(DATA / "suites.parquet").query("suite == 'surge'")
    sets = {"Communities": communities(most), "Surge": surge.assign(toxic=surge.label, source="")}
    figures: dict[str, dict[str, float]] = {name: {} for name in PRESETS}
    for title, rows in sets.items():
        kinds = kinds_of(rows.reindex(columns=["source", "text", *LABELS]))
        verdicts = model.judge(rows.text)
        for name, column in figures.items():
            table = ActionTable(model.with_policy(name).policy, model.labels)
            actions = np.array(table.decide(verdicts.scores, verdicts.supported, {})[0])
            for kind, weights in vars(kinds).items():
                if weights.any() and (title != "Surge" or kind in ("abuse", "harmless")):
                    heading = f"{title}: {kind.replace('_', ' ')}"
                    column[f"{heading}, held"] = weights @ (actions != "allow")
                    column[f"{heading}, blocked"] = weights @ (actions == "block")
    return pd.DataFrame(figures)


def cost_of_terms(model: Classifier, comments: int) -> pd.DataFrame:
    """Time one thread in processor seconds, with made-up terms of 5 to 12 letters."""
    rng = random.Random(0)
    terms = [
        "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 12))) for _ in range(10**5)
    ]
    test = pd.read_parquet(DATA / "jigsaw_test.parquet")
    texts = test.comment_text.sample(comments, random_state=0).tolist()
    model.judge(texts)  # Fills the speller's cache, so that the first figure does not pay for it.
    figures = {}
    for count in (0, 10, len(terms)):
        started = time.process_time()
        ruled = model.with_threads(1).with_policy({"deny": terms[:count]})
        loaded = time.process_time()
        ruled.judge(texts)
        figures[f"{count:,} denied terms"] = {
            "Seconds to load": round(loaded - started, 2),
            "Comments a second": round(comments / (time.process_time() - loaded)),
        }
    return pd.DataFrame(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["default", "fast"])
    parser.add_argument("--rows", type=int, default=300, help="of each kind from each source")
    parser.add_argument("--comments", type=int, default=2000, help="to time the terms on")
    options = parser.parse_args()
    for model in map(Classifier, options.models):
        print(
            f"{model.name}\n{shares(model, options.rows).to_string(float_format='{:.1%}'.format)}"
        )
        print(cost_of_terms(model, options.comments).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
