"""`comity train`"""

import argparse
from pathlib import Path

from comity.cli import file_options
from comity.cli.terminal import progress, table
from comity.errors import InputError
from comity.examples import Examples
from comity.reports.render import figure
from comity.scoring.classifier import Classifier
from comity.scoring.cpus import available_cpus
from comity.scoring.storage.folder import BUNDLED, check_destination, locate
from comity.training.settings import CHOICES, NUMBERS, Settings, check_setting, settings_from
from comity.training.splits import check_learnable, training_and_validation

_NAMES = (*CHOICES, *NUMBERS, "vectors", "encoder")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
    parser.add_argument("--model", help="the model to adapt: default, fast or any model folder")
    parser.add_argument("--threads", type=int, help="by default, as many as the process may use")
    group = parser.add_argument_group("a new model (adapting takes only --sample and --seed)")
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
    if adapting and (unused := {*given} - {"epochs", "sample", "seed"}):
        raise InputError(
            f"--{min(unused).replace('_', '-')} is for a new model; add --architecture"
        )
    if options.model and not adapting:
        raise InputError("pass --model to adapt a model or --architecture for a new one, not both")
    if options.threads is not None and options.threads < 1:
        raise InputError(f"threads must be a whole number from 1, not {options.threads}")
    settings = None if adapting else settings_from(given)
    if options.output.resolve() in {locate(name).resolve() for name in BUNDLED}:
        raise InputError("a bundled model cannot be replaced; choose another folder")
    check_destination(options.output)
    rows = file_options.examples(options.files, options)
    check_learnable(rows)

    threads = options.threads or available_cpus()
    if settings is None:
        from comity.cli.adaptation import adapt_and_save

        model = Classifier(options.model or "default", threads=threads)
        adapt_and_save(model, rows, options.output, **given)
    else:
        _train_and_save(settings, rows, options.output, threads)
    print(f"Saved the model in {options.output}")


def _train_and_save(settings: Settings, rows: Examples, output: Path, threads: int) -> None:
    import torch

    from comity.training.train import train

    torch.set_num_threads(threads)
    with progress("training", log_every=20) as report:
        trained = train(settings, *training_and_validation(rows, settings.seed), report=report)
    trained.save(output)
    lines = [["label", "AUC", "F1"]]
    for name, figures in (*trained.summary.labels.items(), ("macro", trained.summary.macro)):
        lines.append([name, figure(figures["auc"]), figure(figures["f1"])])
    print(f"{trained.caption}\n{table(lines)}")
