"""Remake the manual's plot of the study, from docs/study-results.csv."""

import re
from pathlib import Path

import pandas as pd

from comity.reports.plots import intervals

DOCS = Path(__file__).parents[1] / "docs"
PLANS = ["study-seeds.toml", "study-distilbert.toml", "study-bert.toml"]
LEAST_AUC = 0.97  # The models below would squeeze the others into one spot.
STYLE = (
    "<style>text { font: 13px sans-serif; fill: #444c55 } .rule { stroke: #e1e5ea }</style>"
    '<rect width="100%" height="100%" fill="white"/>'
)


def main() -> None:
    runs = pd.read_csv(DOCS / "study-results.csv").query("plan in @PLANS")
    names = runs.name.str.replace(r" seed=\d+", "", regex=True)
    models = runs.groupby(names)[["auc", "auc_low", "auc_high", "paper_auc"]].mean()
    models = models[models.auc >= LEAST_AUC].sort_values("auc", ascending=False)
    rows = {
        name: (auc, low, high, None if pd.isna(paper) else paper)
        for name, auc, low, high, paper in models.itertuples()
    }
    figure = intervals("Mean AUC on Jigsaw's test rows", rows)
    attributes, content = re.search(r"<svg(.*?)>(.*)</svg>", figure).groups()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}>{STYLE}{content}</svg>\n'
    (DOCS / "study.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
