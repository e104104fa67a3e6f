"""`comity study`"""

import argparse
import time
from pathlib import Path

from comity.cli import file_options
from comity.cli.terminal import progress, table
from comity.errors import InputError
from comity.jobs.planning import refuse_overwriting
from comity.reports.render import figure
from comity.study.plan import read_plan
from comity.study.report import FILES, write_study
from comity.tables.label_columns import parse_label_columns
from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.locations import Location
from comity.tables.table import log
from comity.training.splits import check_learnable, sample, training_and_validation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help="quick, paper or a TOML file")
    parser.add_argument("--train", required=True, nargs="+", metavar="FILE")
    parser.add_argument("--test", required=True, nargs="+", metavar="FILE")
    parser.add_argument("--test-labels", metavar="FILE", help="its labels, if they are kept apart")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR")
    parser.add_argument(
        "--vectors",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="a file in place of a download",
    )
    file_options.add_labels(parser)


def run(options: argparse.Namespace) -> int:
    if wrong := [given for given in options.vectors if "=" not in given]:
        raise InputError(f"--vectors takes NAME=FILE, such as glove-cc={wrong[0]}")
    plan = read_plan(options.plan, dict(given.split("=", 1) for given in options.vectors))
    outputs = [Location(str(options.output / name)) for name in FILES]
    refuse_overwriting(list(map(Location, options.train + options.test)), outputs)
    rows = file_options.examples(options.train, options)
    check_learnable(rows)
    columns = parse_label_columns(options.label)
    wanted = LabelOptions(rows.labels, (), options.test_labels, options.weight_column, columns)
    test = read_examples(options.test, file_options.reading(options), wanted)
    test = sample(test, plan.test_sample, 0)
    check_learnable(test, "the test file")
    options.output.mkdir(parents=True, exist_ok=True)

    from comity.study.runner import Runner

    runner = Runner(options.output, *training_and_validation(rows, 0), test)
    works, outcomes, done, start = list(map(runner.work, plan.runs)), [], 0.0, time.monotonic()
    for number, (each, work) in enumerate(zip(plan.runs, works, strict=True), 1):
        with progress(each.name) as report:
            outcomes.append(outcome := runner.finish(each, report))
        done += work * (outcome.status == "done")
        minutes = (time.monotonic() - start) / 60 * sum(works[number:]) / (done or 1)
        left = f"; about {minutes:.0f} min left" if done and number < len(works) else ""
        status = "done before" if outcome.status == "done" and not work else outcome.status
        note = f" ({outcome.note})" if outcome.note else ""
        log.info("[%d/%d] %s: %s%s%s", number, len(works), each.name, status, note, left)
    results = write_study(options.output, outcomes, rows, test)
    lines = [[row["name"], row["status"], figure(row["auc"])] for row in results]
    print(table([["run", "status", "mean AUC"], *lines]))
    print(f"The report is {options.output / 'report.html'}")
    return 0 if any(outcome.status == "done" for outcome in outcomes) else 1
