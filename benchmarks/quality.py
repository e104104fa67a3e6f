"""Accuracy, fairness and resistance to disguise, beside the peers."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from comity import Classifier
from comity.examples import Examples
from comity.metrics.curves import mean_auc
from comity.metrics.summary import summarise
from systems import DATA, LABELS, NAMES, System, load


def jigsaw(system: System) -> dict[str, float]:
    test = pd.read_parquet(DATA / "jigsaw_test.parquet")
    texts, targets = test.comment_text.tolist(), test[LABELS].to_numpy(np.float32)
    rows = Examples(texts, tuple(LABELS), targets, test.weight.to_numpy(np.float32))
    macro = summarise(rows, system.scores(texts), system.thresholds).macro
    return {
        "Jigsaw test, mean AUC": macro["auc"],
        "Jigsaw test, macro F1": macro["f1"],
        "Jigsaw test, calibration error": macro["calibration_error"],
    }


def suites(system: System) -> dict[str, float]:
    rows = pd.read_parquet(DATA / "suites.parquet")
    scores = system.scores(rows.text.tolist())
    fired = system.fired(scores)
    rows = rows.assign(flagged=fired.any(axis=1), hate=fired[:, -1], toxic=scores[:, 0])
    suite = dict(list(rows.groupby("suite")))
    identity, hatecheck, surge = suite["identity"], suite["hatecheck"], suite["surge"]
    disguised, plain = suite["noisy"].flagged.mean(), suite["noisy_clean"].flagged.mean()
    truth = surge[["label"]].to_numpy(float)
    return {
        "Harmless identity sentences flagged": identity[identity.label == 0].flagged.mean(),
        "Toxic identity sentences flagged": identity[identity.label == 1].flagged.mean(),
        "HateCheck, hateful caught": hatecheck[hatecheck.label == 1].hate.mean(),
        "HateCheck, others passed": 1 - hatecheck[hatecheck.label == 0].hate.mean(),
        "Undisguised abuse caught": plain,
        "Disguised abuse caught, as a share of that": disguised / plain,
        "Social media (Surge), AUC": mean_auc(
            truth, surge[["toxic"]].to_numpy(), np.ones(len(surge))
        ),
    }


def span_f1(model: Classifier, rows: pd.DataFrame) -> float:
    """Return the mean F1 over characters, as SemEval-2021 task 5 defines it."""
    each = []
    for text, spans in zip(rows.text, rows.spans, strict=True):
        true = {place for start, end in spans for place in range(start, end)}
        found = {place for span in model.explain(text) for place in range(span.start, span.end)}
        each.append(2 * len(true & found) / (len(true) + len(found)) if true or found else 1.0)
    return float(np.mean(each))


def perspective_agreement(model: Classifier) -> dict[str, float]:
    """Compare with Perspective on every third row: those that the map was not fitted to."""
    rows = pd.read_parquet(DATA / "perspective_scores.parquet").iloc[::3]
    points = model.manifest.perspective["toxic"]
    ours = np.interp(model.predict_proba(rows.comment_text)[:, 0], points["ours"], points["theirs"])
    theirs = rows["TOXICITY@6"].to_numpy()
    both, either = (
        ((ours >= 0.8) & (theirs >= 0.8)).sum(),
        (ours >= 0.8).sum() + (theirs >= 0.8).sum(),
    )
    return {
        "Perspective's TOXICITY, mean gap": np.abs(ours - theirs).mean(),
        "Perspective's decisions at 0.8, F1": 2 * both / either,
    }


def own_features(model: Classifier) -> dict[str, float]:
    spans = pd.read_parquet(DATA / "toxic_spans.parquet").query("split == 'test'")
    english = pd.read_parquet(DATA / "jigsaw_train.parquet").query("split == 'validation'")
    foreign = pd.read_parquet(DATA / "not_english.parquet")
    return {
        "Toxic spans, character F1": span_f1(model, spans),
        "Other languages marked unsupported": 1 - model.assess(foreign.text)[1].mean(),
        "Jigsaw validation marked unsupported": 1 - model.assess(english.comment_text)[1].mean(),
    } | perspective_agreement(model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=NAMES, help="peers' names, or models")
    parser.add_argument("--bf16", action="store_true", help="run toxic-bert in bfloat16")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    options = parser.parse_args()
    figures = {}
    for name in options.systems:
        system = load(name, bf16=options.bf16)
        own = own_features(system.classifier) if system.classifier else {}
        figures[name] = {k: float(v) for k, v in (jigsaw(system) | suites(system) | own).items()}
    print(pd.DataFrame(figures).round(4).to_string(na_rep="-"))
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
