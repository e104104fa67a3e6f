"""The options of the commands that read files."""

import argparse
from collections.abc import Sequence

from comity.examples import Examples
from comity.tables.formats import FORMATS
from comity.tables.label_columns import parse_label_columns
from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.table import ReadOptions


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--text-column",
        metavar="PATH",
        help="a column or dotted path, or several with commas; by default, found by its name",
    )
    group.add_argument("--input-format", choices=FORMATS, help="in place of the file's extension")
    group.add_argument("--encoding", help="such as windows-1252; by default UTF-8, or UTF-16")
    group.add_argument("--no-header", action="store_true", help="call the columns 1, 2, 3 and on")
    group.add_argument("--sheet", help="the sheet of a workbook")
    group.add_argument("--skip-broken", action="store_true", help="report broken rows and go on")


def reading(options: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        options.text_column,
        options.input_format,
        options.encoding,
        options.sheet,
        options.skip_broken,
        header=not options.no_header,
    )


def add_labels(parser: argparse.ArgumentParser) -> None:
    add_reading(parser)
    group = parser.add_argument_group("labels")
    group.add_argument("--labels", metavar="A,B", help="the label columns; by default, all found")
    group.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="LABEL=COLUMN[:A,B]",
        help="read a label from that column; with values, those mean yes. May be repeated",
    )
    group.add_argument("--labels-file", metavar="FILE", help="labels kept apart, matched by id")
    group.add_argument("--weight-column", metavar="NAME", help="by default `weight`, if present")


def examples(
    files: Sequence[str],
    options: argparse.Namespace,
    expected: Sequence[str] = (),
    group_column: str | None = None,
) -> Examples:
    labels = list(dict.fromkeys(filter(None, map(str.strip, (options.labels or "").split(",")))))
    columns = parse_label_columns(options.label)
    wanted = LabelOptions(
        labels, expected, options.labels_file, options.weight_column, columns, group_column
    )
    return read_examples(files, reading(options), wanted)
