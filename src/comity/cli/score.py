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
from comity.jobs.tally import BINS, Tally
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
    reading = file_options.reading(options)
    template = Job(
        [], output, options.format or "", reading, not options.keep_formulas, bool(reports)
    )
    jobs = plan(options.files, template, reports)
    model = shared.classifier(options)
    with tqdm(unit=" rows", unit_scale=True, leave=False, disable=not sys.stderr.isatty()) as bar:
        tally = run_jobs(jobs, model, output, options.ray, bar.update)
    print(_summary(tally), file=sys.stderr)
    for report in reports:
        from comity.reports.render import write_report

        bins = [f"{n / BINS:.1f} to {(n + 1) / BINS:.1f}" for n in range(BINS)]
        histograms = (dict(zip(bins, counts, strict=True)) for counts in tally.histogram)
        write_report(
            report,
            "score.html",
            model=Location(model.name).name,
            tally=tally,
            fired=zip(tally.labels, tally.fired, strict=True),
            histograms=zip(tally.labels, histograms, strict=True),
        )


def _summary(tally: Tally) -> str:
    counts = [
        ("flagged", tally.flagged),
        *((f"  {label}", count) for label, count in zip(tally.labels, tally.fired, strict=True)),
        ("not in English", tally.unsupported),
        ("with no text", tally.blank),
    ]
    rows = [[name, f"{count:,}", f"{count / max(tally.rows, 1):.1%}"] for name, count in counts]
    skipped = [["broken, skipped", f"{tally.skipped:,}", ""]] if tally.skipped else []
    return table([["rows", f"{tally.rows:,}", ""], *rows, *skipped])
