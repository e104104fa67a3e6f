"""`comity evaluate`"""

import argparse
import json
import shlex
from dataclasses import asdict

import numpy as np

from comity.cli import file_options
from comity.cli import options as shared
from comity.cli.terminal import progress, table
from comity.errors import InputError
from comity.examples import Examples
from comity.jobs.planning import refuse_overwriting
from comity.metrics import thresholds
from comity.metrics.curves import Curve, curves
from comity.metrics.summary import COUNTS, Summary, summarise
from comity.reports.evaluation import curve_plots, worst_mistakes
from comity.reports.render import figure, write_report
from comity.scoring.arrays import Floats
from comity.scoring.classifier import Classifier
from comity.tables.cells import as_json
from comity.tables.formats import find_files
from comity.tables.locations import Location

_HEADINGS = {
    "auc": "ROC AUC",
    "average_precision": "AP",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "mcc": "MCC",
    "accuracy": "accuracy",
    "accuracy_of_nothing": "of nothing",
    "calibration_error": "ECE",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--report", metavar="FILE", help="also write an HTML report")
    wanted = parser.add_mutually_exclusive_group()
    wanted.add_argument("--precision", type=_share, metavar="P", help="suggest thresholds for this")
    wanted.add_argument("--recall", type=_share, metavar="R", help="suggest thresholds for this")
    parser.add_argument(
        "--save-thresholds",
        metavar="FILE.json",
        help="the suggested ones, or else those with the best F1",
    )
    shared.add_model(parser)
    file_options.add_labels(parser)


def run(options: argparse.Namespace) -> None:
    inputs = [file for file, _ in find_files(filter(None, [*options.files, options.labels_file]))]
    refuse_overwriting(
        inputs, [Location(f) for f in (options.report, options.save_thresholds) if f]
    )
    model = shared.classifier(options)
    rows = file_options.examples(options.files, options, model.labels)
    scores = _scores(model, rows)
    summary = summarise(rows, scores, model.thresholds)
    each = dict(zip(rows.labels, curves(rows.targets, scores, rows.weights), strict=True))
    wanted = options.precision or options.recall or options.save_thresholds
    suggested = {label: _suggest(curve, options) for label, curve in each.items() if wanted}
    reached = {label: value for label, value in suggested.items() if value is not None}
    if options.json:
        print(as_json(asdict(summary) | ({"suggested_thresholds": suggested} if wanted else {})))
    else:
        print(_shown(summary))
        if wanted:
            print(_suggestions(summarise(rows, scores, model.thresholds | reached), reached))
    if options.save_thresholds:
        with Location(options.save_thresholds).writing() as path:
            path.write_text(json.dumps(reached, indent=1) + "\n")
    if options.report:
        write_report(
            Location(options.report),
            "evaluate.html",
            model=Location(model.name).name,
            summary=summary,
            curves=curve_plots(each),
            mistakes=worst_mistakes(rows, scores, model.thresholds, 10),
        )


def _share(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"must be over 0 and at most 1, not {text}")
    return value


def _scores(model: Classifier, rows: Examples) -> Floats:
    if unknown := [label for label in rows.labels if label not in model.labels]:
        raise InputError(f"the model has no label {unknown[0]!r}, only {', '.join(model.labels)}")
    parts = []
    with progress("scoring") as report:
        for start in range(0, len(rows), 8192):
            parts.append(model.predict_proba(rows.texts[start : start + 8192]))
            report((start + 8192) / len(rows))
    return np.concatenate(parts)[:, [model.labels.index(label) for label in rows.labels]]


def _suggest(curve: Curve, options: argparse.Namespace) -> float | None:
    if options.precision:
        return thresholds.for_precision(curve, options.precision)
    if options.recall:
        return thresholds.for_recall(curve, options.recall)
    return thresholds.for_f1(curve) if curve.defined else None


def _shown(summary: Summary) -> str:
    lines = [["label", *_HEADINGS.values(), *map(str.upper, COUNTS)]]
    for name, row in (*summary.labels.items(), ("macro", summary.macro), ("micro", summary.micro)):
        shares = [figure(row.get(key)) for key in _HEADINGS]
        lines.append([name, *shares, *(figure(row.get(key), ",.0f") for key in COUNTS)])
    return (
        f"{table(lines)}\n\n{summary.rows:,} rows. Every label is right on "
        f"{summary.exact_match:.2%}; flagging nothing gets {summary.exact_match_of_nothing:.2%}."
    )


def _suggestions(summary: Summary, reached: dict[str, float]) -> str:
    lines = [["label", "suggested threshold", "precision", "recall"]]
    for label, row in summary.labels.items():
        cells = [str(reached.get(label)), figure(row["precision"]), figure(row["recall"])]
        lines.append([label, *(cells if label in reached else ["out of reach", "-", "-"])])
    option = ",".join(f"{label}={value}" for label, value in reached.items())
    return f"\n{table(lines)}" + f"\n\nTo use them: --threshold {shlex.quote(option)}" * bool(
        reached
    )
