"""How near the Perspective route is to Perspective, on rows that no map was fitted to."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from comity import Classifier
from systems import DATA

sys.path.append(str(Path(__file__).parents[1]))
from recipes.perspective_scale import USUAL_THRESHOLD, scored_rows

# HateCheck's groups of plain threats and plain hate, and the label that should pass for each.
PLAIN = {"threat": ["threat_dir_h"], "identity_hate": ["derog_neg_emote_h", "derog_dehum_h"]}


def on_their_scale(model: Classifier, texts: Sequence[str]) -> pd.DataFrame:
    scores = pd.DataFrame(model.predict_proba(texts), columns=list(model.labels))
    for label, points in model.manifest.perspective.items():
        scores[label] = np.interp(scores[label], points["ours"], points["theirs"])
    return scores


def agreement(model: Classifier) -> pd.DataFrame:
    """Return a row of figures for each label."""
    rows = scored_rows(DATA).query("held_out").reset_index()
    theirs = rows[list(model.labels)].astype(float)
    ours = on_their_scale(model, rows.text).where(theirs.notna())
    flags, their_flags = (ours >= USUAL_THRESHOLD).sum(), (theirs >= USUAL_THRESHOLD).sum()
    return pd.DataFrame(
        {
            "Rows": theirs.count(),
            "Mean gap": (ours - theirs).abs().mean(),
            "Flags at 0.7": flags,
            "Perspective's": their_flags,
            "Ratio": flags / their_flags.where(their_flags > 0),
        }
    )


def suites(model: Classifier) -> dict[str, float]:
    rows = pd.read_parquet(DATA / "suites.parquet")
    harmless = on_their_scale(model, rows.query("suite == 'identity' and label == 0").text)
    figures = {"Harmless identity sentences at 0.5 on any": (harmless >= 0.5).any(axis=1).mean()}
    for label, groups in PLAIN.items():
        scores = on_their_scale(model, rows.text[rows.group.isin(groups)])[label]
        figures[f"HateCheck's plain cases at 0.7 on {label}"] = (scores >= USUAL_THRESHOLD).mean()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["default", "fast"])
    for model in map(Classifier, parser.parse_args().models):
        print(f"{model.name}\n{agreement(model).to_string(float_format='{:.3f}'.format)}")
        print(pd.Series(suites(model)).to_string(float_format="{:.1%}".format), end="\n\n")


if __name__ == "__main__":
    main()
