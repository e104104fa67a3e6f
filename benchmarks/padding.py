"""Whether flagged comments stay flagged among polite text, and what reading by sentence costs.

    python benchmarks/padding.py [MODEL ...] [--rows N]

It uses Jigsaw's validation rows, so its figures may be used to choose `BySentence`'s options.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from comity.metrics.curves import mean_auc
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import BySentence
from comity.scoring.storage.folder import locate, read_folder
from systems import DATA, LABELS

POLITE = """I have added two sources to the history section
The photo comes from the town archive
Let me know what you think of the layout
We could go over it on Friday
A map would help as well
Thank you for being so patient
The figures are from the latest census
Enjoy the weekend
Good morning everyone
I hope your week is going well
The train leaves at nine
Your garden looks lovely this year
Thanks again for all your help
I will send the notes tomorrow
That recipe turned out great
Best wishes to your family""".splitlines()


def paddings(harmless: Sequence[str]) -> dict[str, Callable[[str], str]]:
    rng = random.Random(0)

    def among(text: str, filler: Sequence[str], count: int, separator: str) -> str:
        chosen = rng.sample(filler, count)
        chosen.insert(rng.randint(0, count), text)
        return separator.join(chosen)

    sentences = [f"{line}." for line in POLITE]
    return {
        "polite lines": lambda text: among(text, POLITE, 6, "\n"),
        "polite sentences": lambda text: among(text, sentences, 6, " "),
        "polite clauses": lambda text: among(text, POLITE, 6, ", "),
        "harmless comments": lambda text: among(text, harmless, 2, "\n"),
    }


def measure(model: Pipeline, abusive: pd.DataFrame, harmless: pd.DataFrame) -> dict[str, str]:
    def flagged(scores: np.ndarray) -> np.ndarray:
        return (scores >= model.manifest.thresholds).any(axis=1)

    rows = pd.concat([abusive, harmless])
    scores = model.probabilities(rows.comment_text.tolist())
    caught, alarms = np.split(flagged(scores), [len(abusive)])
    auc = mean_auc(rows[LABELS].to_numpy(float), scores, rows.weight.to_numpy())
    figures = {
        "mean AUC": f"{auc:.4f}",
        "abuse flagged": f"{caught.mean():.1%}",
        "harmless flagged": f"{alarms.mean():.2%}",
    }
    filler = [text for text in harmless.comment_text[~alarms] if len(text) < 400]
    for name, pad in paddings(filler).items():
        padded = list(map(pad, abusive.comment_text[caught]))
        figures[f"stay flagged among {name}"] = f"{flagged(model.probabilities(padded)).mean():.1%}"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["default", "fast"])
    parser.add_argument("--rows", type=int, default=400, help="abusive; and 8 times more harmless")
    options = parser.parse_args()
    rows = pd.read_parquet(DATA / "jigsaw_train.parquet").query("split == 'validation'")
    labelled = rows[LABELS].any(axis=1)
    abusive, harmless = (
        group[:count].assign(weight=max(len(group) / count, 1))
        for group, count in ((rows[labelled], options.rows), (rows[~labelled], 8 * options.rows))
    )
    results = {}
    for name in options.models:
        manifest = read_folder(locate(name))
        results[name] = measure(Pipeline(manifest), abusive, harmless)
        if isinstance(manifest.scorer, BySentence):
            once = Pipeline(replace(manifest, scorer=manifest.scorer.scorer))
            results[f"{name}, read once"] = measure(once, abusive, harmless)
    print(pd.DataFrame(results).to_string())


if __name__ == "__main__":
    main()
