"""`comity score`"""

import argparse
import sys

from tqdm import tqdm

from comity.cli import file_options
from comity.cli import options as shared
from comity.cli.terminal import table
from comity.jobs.job import Job
from comity.jobs.planning import OUTPUT_FORMATS, plan
from comity.jobs.run import run_jobs
from comity.jobs.tally import Tally
from comity.scoring.policy.rules import ACTIONS
from comity.tables.locations import STANDARD, Location


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="files, folders, URIs, or - for standard input"
    )
    parser.add_argument(
        "-o",
        "--output",
        default=STANDARD,
        metavar="OUT",
        help="a file, or a folder for one output an input; by default standard output",
    )
    parser.add_argument("--format", choices=OUTPUT_FORMATS, help="in place of OUT's extension")
    parser.add_argument(
        "--keep",
        type=_actions,
        action="extend",
        metavar="ACTIONS",
        help="write only the rows with these actions, such as allow or review,block",
    )
    parser.add_argument("--report", metavar="FILE", help="also write an HTML report")
    parser.add_argument(
        "--keep-formulas",
        action="store_true",
        help="in CSV, leave cells that a spreadsheet would run",
    )
    parser.add_argument(
        "--ray",
        nargs="?",
        const="auto",
        metavar="ADDRESS",
        help="run on a Ray cluster; by default, the one that this machine is in",
    )
    shared.add_model(parser)
    file_options.add_reading(parser)


def run(options: argparse.Namespace) -> None:
    output, reports = Location(options.output), [Location(options.report)] if options.report else []
    template = Job(
        inputs=[],
        output=output,
        format=options.format or "",
        reading=file_options.reading(options),
        defuse=not options.keep_formulas,
        remember_worst=bool(reports),
        keep=tuple(sorted(set(options.keep))) if options.keep else None,
    )
    jobs = plan(options.files, template, reports)
    model = shared.classifier(options)
    with tqdm(unit=" rows", unit_scale=True, leave=False, disable=not sys.stderr.isatty()) as bar:
        tally = run_jobs(jobs, model, output, options.ray, bar.update)
    for report in reports:  # First, since the summary's reader may have gone.
        from comity.reports.scores import write_score_report

        names = ["standard input" if f == STANDARD else str(Location(f)) for f in options.files]
        write_score_report(report, model, tally, names)
    print(_summary(tally, template.keep), file=sys.stderr)


def _actions(option: str) -> list[str]:
    actions = [action.strip().lower() for action in option.split(",")]
    if not {*actions} <= {*ACTIONS}:
        raise argparse.ArgumentTypeError(f"takes some of {','.join(ACTIONS)}, not {option!r}")
    return actions


def _summary(tally: Tally, keep: tuple[str, ...] | None) -> str:
    shares = [
        ("flagged", tally.flagged),
        *((f"  {label}", count) for label, count in zip(tally.labels, tally.fired, strict=True)),
        *tally.actions.items(),
        ("in other languages", tally.unsupported),
        ("with no text", tally.blank),
    ]
    if tally.unreadable:
        shares.append(("too long or not text", tally.unreadable))
    if keep is not None:
        shares.append(
            ("left out by --keep", tally.rows - sum(map(tally.actions.__getitem__, keep)))
        )
    rows = [[name, f"{count:,}", f"{count / max(tally.rows, 1):.1%}"] for name, count in shares]
    left_out = {"broken, skipped": tally.skipped, "above the header": tally.titles}
    rows += [[name, f"{count:,}", ""] for name, count in left_out.items() if count]
    return table([["rows", f"{tally.rows:,}", ""], *rows])
