"""`comity evaluate`"""

import argparse
import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from comity.cli import file_options
from comity.cli import options as shared
from comity.cli.evaluation_text import comparison_text, evaluation_text, suggestions_text
from comity.cli.terminal import printable, progress
from comity.errors import InputError
from comity.examples import Examples
from comity.jobs.planning import refuse_overwriting
from comity.metrics import thresholds
from comity.metrics.comparison import Comparison, compare
from comity.metrics.curves import Curve, curves
from comity.metrics.evaluation import Evaluation, evaluate, rows_by_group
from comity.metrics.summary import summarise
from comity.reports.evaluation import write_evaluation_report
from comity.scoring.arrays import Floats, Indices
from comity.scoring.classifier import Classifier
from comity.scoring.results import Verdicts
from comity.tables.cells import as_json
from comity.tables.folders import find_files
from comity.tables.locations import Location

_ROWS_A_STEP = 8192


@dataclass(frozen=True)
class _Measured:
    """One model on the rows. `scores` and `curves` follow the rows' labels."""

    model: Classifier
    scores: Floats
    curves: dict[str, Curve]
    evaluation: Evaluation
    suggested: dict[str, float | None]
    """Empty unless thresholds were asked for."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--by", metavar="COLUMN", help="also give figures for each of its values")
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
    shared.add_model(parser, several=True)
    file_options.add_labels(parser)


def run(options: argparse.Namespace) -> None:
    inputs = [file for file, _ in find_files(filter(None, [*options.files, options.labels_file]))]
    refuse_overwriting(
        inputs, [Location(f) for f in (options.report, options.save_thresholds) if f]
    )
    models = [shared.classifier(options, name) for name in options.model or ["default"]]
    if options.save_thresholds and len(models) > 1:
        raise InputError("--save-thresholds takes one --model, since thresholds belong to a model")
    rows = _examples(models, options)
    groups = rows_by_group(rows.groups or ())
    measured = [_measure(model, rows, groups, options) for model in models]
    print(as_json(_as_dict(measured, rows)) if options.json else _as_text(measured, rows, options))
    if options.report:
        scored = [(each.model, each.scores) for each in measured]
        names = [file.name for file in inputs]
        write_evaluation_report(Location(options.report), names, rows, scored, groups)
    for each in measured:
        _require_thresholds(each, options)
    if options.save_thresholds:
        with Location(options.save_thresholds).writing() as path:
            path.write_text(json.dumps(_reached(measured[0]), indent=1) + "\n")


def _share(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"must be over 0 and at most 1, not {text}")
    return value


def _examples(models: list[Classifier], options: argparse.Namespace) -> Examples:
    common = [label for label in models[0].labels if all(label in m.labels for m in models)]
    if not common:
        each = "; ".join(f"{model.name} has {', '.join(model.labels)}" for model in models)
        raise InputError(f"the models have no label in common: {each}")
    rows = file_options.examples(options.files, options, common, options.by)
    for model in models:
        if unknown := [label for label in rows.labels if label not in model.labels]:
            raise InputError(
                f"the model {model.name} has no label {unknown[0]!r}, only "
                f"{', '.join(model.labels)}; --label LABEL=COLUMN reads a column as one of them"
            )
    return rows


def _measure(
    model: Classifier, rows: Examples, groups: dict[str, Indices], options: argparse.Namespace
) -> _Measured:
    parts = []
    with progress("scoring") as report:
        for start in range(0, len(rows), _ROWS_A_STEP):
            parts.append(model.judge(rows.texts[start : start + _ROWS_A_STEP]))
            report((start + _ROWS_A_STEP) / len(rows))
    verdicts = Verdicts.joined(parts)
    scores = verdicts.scores[:, [model.labels.index(label) for label in rows.labels]]
    evaluation = evaluate(rows, scores, np.array(verdicts.actions), model.thresholds, groups)
    each = dict(zip(rows.labels, curves(rows.targets, scores, rows.weights), strict=True))
    wanted = options.precision or options.recall or options.save_thresholds
    suggested = {label: _suggest(curve, options) for label, curve in each.items() if wanted}
    return _Measured(model, scores, each, evaluation, suggested)


def _suggest(curve: Curve, options: argparse.Namespace) -> float | None:
    if options.recall:
        return thresholds.for_recall(curve, options.recall)
    if not curve.defined:  # Without rows of both kinds, every threshold has the same precision.
        return None
    if options.precision:
        return thresholds.for_precision(curve, options.precision)
    return thresholds.for_f1(curve)


def _reached(measured: _Measured) -> dict[str, float]:
    return {label: value for label, value in measured.suggested.items() if value is not None}


def _require_thresholds(measured: _Measured, options: argparse.Namespace) -> None:
    """Refuse an aim that a label cannot reach. One without rows of both kinds is passed over."""
    aim = "precision" if options.precision else "recall"
    missed = [
        f"{label} (at most {getattr(curve, aim)[curve.thresholds > 0].max():.3f})"
        for label, curve in measured.curves.items()
        if curve.defined and measured.suggested.get(label, 1) is None
    ]
    if missed:
        raise InputError(
            f"a {aim} of {getattr(options, aim)} is out of reach of {measured.model.name} for "
            f"{', '.join(missed)}; ask for less, or choose the other labels with --labels"
        )
    if measured.suggested and not _reached(measured):
        raise InputError("no threshold can be suggested: no label has positive and negative rows")


def _as_dict(measured: list[_Measured], rows: Examples) -> dict[str, Any]:
    figures = [
        each.evaluation.as_dict()
        | ({"suggested_thresholds": each.suggested} if each.suggested else {})
        for each in measured
    ]
    if len(measured) == 1:
        return figures[0]
    first, *others = measured
    return {
        "models": [{"model": m.model.name} | f for m, f in zip(measured, figures, strict=True)],
        "comparisons": [
            {"model": other.model.name, "against": first.model.name}
            | asdict(_compared(rows, first, other))
            for other in others
        ],
    }


def _as_text(measured: list[_Measured], rows: Examples, options: argparse.Namespace) -> str:
    first, *others = measured
    parts = []
    for each in measured:
        heading = f"Model: {printable(each.model.name)}\n" * bool(others)
        parts.append(heading + evaluation_text(each.evaluation, options.by))
        if each.suggested:
            summary = summarise(rows, each.scores, each.model.thresholds | _reached(each))
            parts.append(suggestions_text(summary, each.suggested))
    parts += [
        comparison_text(first.model.name, other.model.name, _compared(rows, first, other))
        for other in others
    ]
    return "\n\n".join(parts)


def _compared(rows: Examples, first: _Measured, second: _Measured) -> Comparison:
    return compare(rows, *((each.scores, each.model.thresholds) for each in (first, second)))
