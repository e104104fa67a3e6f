"""`comity train`"""

import argparse
from pathlib import Path

from comity.cli import file_options
from comity.cli.terminal import progress, table
from comity.errors import InputError
from comity.metrics.summary import Summary
from comity.reports.render import figure
from comity.scoring.storage.folder import BUNDLED, check_destination, locate
from comity.training.settings import CHOICES, NUMBERS, check_setting, settings_from
from comity.training.splits import check_learnable, training_and_validation

_NAMES = (*CHOICES, *NUMBERS, "vectors", "encoder")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
    parser.add_argument("--model", help="the model to adapt: default, fast or an adapted one")
    group = parser.add_argument_group("a new model (adapting takes only --epochs and --seed)")
    for name, choices in CHOICES.items():
        group.add_argument(f"--{name}", choices=choices)
    for name, (kind, _, _) in NUMBERS.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="N")
    group.add_argument(
        "--vectors", metavar="FILE", help="in place of the representation's download"
    )
    group.add_argument("--encoder", metavar="NAME", help="a hub model or folder, for a transformer")
    file_options.add_labels(parser)


def run(options: argparse.Namespace) -> None:
    given = {name: value for name in _NAMES if (value := getattr(options, name)) is not None}
    for name, value in given.items():
        check_setting(name, value)
    adapting = "architecture" not in given
    if adapting and (unused := {*given} - {"epochs", "seed"}):
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a new model; add --architecture"
        )
    if options.model and not adapting:
        raise InputError("pass --model to adapt a model or --architecture for a new one, not both")
    settings = None if adapting else settings_from(given)
    if options.output.resolve() in {locate(name).resolve() for name in BUNDLED}:
        raise InputError("a bundled model cannot be replaced; choose another folder")
    check_destination(options.output)
    rows = file_options.examples(options.files, options)
    check_learnable(rows)

    from comity.training.adapt import adapt
    from comity.training.train import Trained, train

    with progress("training") as report:
        if settings is None:
            adapted = adapt(locate(options.model or "default"), rows, report=report, **given)
            trained: Trained = adapted
            columns = {" before": adapted.before, " after": adapted.summary}
        else:
            trained = train(settings, *training_and_validation(rows, settings.seed), report=report)
            columns = {"": trained.summary}
    trained.save(options.output)
    print(f"On {trained.summary.rows:,} {trained.measured_on}:\n{_shown(columns)}")
    print(f"Saved the model in {options.output}")


def _shown(columns: dict[str, Summary]) -> str:
    figures = {"auc": "AUC", "f1": "F1"}
    lines = [["label", *(heading + when for heading in figures.values() for when in columns)]]
    rows = [[*summary.labels.values(), summary.macro] for summary in columns.values()]
    for name, *each in zip([*next(iter(columns.values())).labels, "macro"], *rows, strict=True):
        lines.append([name, *(figure(row[key]) for key in figures for row in each)])
    return table(lines)
