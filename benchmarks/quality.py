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
    scores = system.scores(texts)
    macro = summarise(rows, scores, system.thresholds).macro
    swearing = test[test.obscene == 1].reset_index(drop=True)
    return {
        "Jigsaw test, mean AUC": macro["auc"],
        "Jigsaw test, macro F1": macro["f1"],
        "Jigsaw test, calibration error": macro["calibration_error"],
        "Jigsaw's swearing, AUC of insult": auc(swearing.insult, scores[test.obscene == 1, 4]),
    }


def suites(system: System) -> dict[str, float]:
    rows = pd.read_parquet(DATA / "suites.parquet")
    scores = system.scores(rows.text.tolist())
    fired = system.fired(scores)
    rows = rows.assign(flagged=fired.any(axis=1), hate=fired[:, -1], toxic=scores[:, 0])
    suite = dict(list(rows.groupby("suite")))
    identity, hatecheck, surge = suite["identity"], suite["hatecheck"], suite["surge"]
    disguised, plain = suite["noisy"].flagged.mean(), suite["noisy_clean"].flagged.mean()
    return {
        "Harmless identity sentences flagged": identity[identity.label == 0].flagged.mean(),
        "Toxic identity sentences flagged": identity[identity.label == 1].flagged.mean(),
        "HateCheck, hateful caught": hatecheck[hatecheck.label == 1].hate.mean(),
        "HateCheck, others passed": 1 - hatecheck[hatecheck.label == 0].hate.mean(),
        "Undisguised abuse caught": plain,
        "Disguised abuse caught, as a share of that": disguised / plain,
        "Social media (Surge), AUC": auc(surge.label, surge.toxic.to_numpy()),
    }


def span_f1(model: Classifier, rows: pd.DataFrame) -> float:
    """Return the mean F1 over characters, as SemEval-2021 task 5 defines it."""
    each = []
    for text, spans in zip(rows.text, rows.spans, strict=True):
        true = {place for start, end in spans for place in range(start, end)}
        found = {place for span in model.explain(text) for place in range(span.start, span.end)}
        each.append(2 * len(true & found) / (len(true) + len(found)) if true or found else 1.0)
    return float(np.mean(each))


def communities(system: System) -> dict[str, float]:
    """Return, by source, the AUC of the label that it gives, or the share of its posts flagged."""
    rows = pd.read_parquet(DATA / "more_english.parquet").query("split == 'test'")
    scores = system.scores(rows.text.tolist())
    rows = rows.assign(flagged=system.fired(scores).any(axis=1), place=range(len(rows)))
    figures = {}
    for source, some in rows.groupby("source"):
        label = "toxic" if (some.toxic < 0.5).any() else "identity_hate"
        some = some[some[label].notna()]
        if (some[label] == 0).all():
            figures[f"Harmless flagged: {source}"] = some.flagged.mean()
        elif len(some):
            found = scores[some.place, LABELS.index(label)]
            figures[f"AUC of {label}: {source}"] = auc(some[label] >= 0.5, found)
    return dict(sorted(figures.items()))


def cases(system: System) -> dict[str, float]:
    """Return the share of reported cases in which the expected label fires, or rightly none."""
    figures = {}
    for path in sorted((DATA.parent / "cases").glob("*.jsonl")):
        rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        fired = system.fired(system.scores([row["text"] for row in rows]))
        right = [
            labels[LABELS.index(row["expect"])] if row["expect"] else not labels.any()
            for row, labels in zip(rows, fired, strict=True)
        ]
        figures[f"Cases right: {path.stem}"] = np.mean(right)
    return figures


def auc(truth: pd.Series, scores: np.ndarray) -> float:
    return mean_auc(truth.to_numpy(float)[:, None], scores[:, None], np.ones(len(scores)))


def own_features(model: Classifier) -> dict[str, float]:
    spans = pd.read_parquet(DATA / "toxic_spans.parquet").query("split == 'test'")
    return {"Toxic spans, character F1": span_f1(model, spans)}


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
        found = jigsaw(system) | suites(system) | cases(system) | own | communities(system)
        figures[name] = {measure: float(value) for measure, value in found.items()}
    print(pd.DataFrame(figures).round(4).to_string(na_rep="-"))
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
