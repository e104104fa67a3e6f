"""`comity review`"""

import argparse
import logging
import shlex
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from comity.cli import file_options
from comity.cli import options as shared
from comity.cli.listening import add_listening, announce, listening
from comity.cli.terminal import progress, table
from comity.errors import InputError
from comity.jobs.planning import refuse_overwriting
from comity.review.comments import distinct
from comity.review.estimates import LEAST_OF_EACH, Share
from comity.review.labels_file import LabelsFile, check_label
from comity.review.outcome import Outcome, outcome
from comity.review.session import Review
from comity.scoring.arrays import Floats
from comity.scoring.classifier import Classifier
from comity.scoring.storage.folder import BUNDLED
from comity.tables.folders import find_files
from comity.tables.formats import open_table
from comity.tables.locations import Location
from comity.tables.names import plain
from comity.tables.table import ReadOptions
from comity.tables.texts import text_column, texts_of

log = logging.getLogger("comity")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="comments, with no labels needed")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="LABELS.csv",
        help="where the labels go; a review that is already there is resumed",
    )
    parser.add_argument(
        "--labels", metavar="A,B", help="what to ask about; by default, the model's first label"
    )
    parser.add_argument(
        "--rows", type=int, default=600, metavar="N", help="show the results after N (default 600)"
    )
    add_listening(parser, port=8001)
    shared.add_model(parser)
    file_options.add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from comity.review.app import review_app
    from comity.server.running import Server

    if options.rows < 1:
        raise InputError(f"--rows must be 1 or more, not {options.rows}")
    where, model = listening(options), shared.classifier(options)
    inputs = [location for location, _ in find_files(options.files)]
    refuse_overwriting(inputs, [Location(str(options.output))])
    comments = distinct(_rows(inputs, file_options.reading(options)))
    if not comments:
        raise InputError(f"{inputs[0]} has no comments")
    file = LabelsFile(options.output, comments)
    labels = _labels(options.labels, file, model)
    rows = f"{len(comments):,} different comments stand for {comments.copies.sum():,} rows"
    log.info("%s; %d are labelled in %s", rows, len(file.answers), file.path)
    if file.answers and model.name not in BUNDLED:
        log.warning("if this model was trained on %s, its figures will flatter it", file.path)
    with where.address.listen() as listener:
        save = partial(file.save, labels)
        save(file.answers)  # A place that cannot be written is better found now.
        review = Review(
            comments,
            labels,
            _scores(model, comments.texts, labels),
            answers=file.answers,
            save=save,
            # Another model gets other rows, so that it is not measured on those that it learned.
            seed=zlib.crc32(f"{model.fingerprint} {comments.fingerprint}".encode()),
        )
        command = _train_command(file.path, model)
        app = review_app(
            review,
            model.policy,
            goal=options.rows,
            command=command,
            keys=where.keys,
            hosts=where.hosts,
        )
        announce(listener)
        try:
            Server(app).serve_until_stopped(listener)
        except KeyboardInterrupt, SystemExit:  # The usual ways to end a review.
            _show(outcome(review, model.policy), command)


def _rows(inputs: list[Location], reading: ReadOptions) -> Iterator[tuple[str, str]]:
    """Yield each row's text and place."""
    for location in inputs:
        with open_table(location, reading) as source:
            column = text_column(source)
            for chunk in source.chunks():
                places = map(source.at, chunk.places)
                yield from zip(texts_of(source, chunk, column), places, strict=True)


def _labels(option: str | None, file: LabelsFile, model: Classifier) -> tuple[str, ...]:
    """Return the labels to ask about, spelt as the model spells those that it has."""
    known = {plain(label): label for label in model.labels}
    names = filter(None, map(str.strip, (option or "").split(",")))
    asked = tuple({plain(name): known.get(plain(name), name) for name in names}.values())
    for label in asked:
        check_label(label)
    if not file.answers:
        return asked or file.labels or model.labels[:1]
    if asked and set(asked) != set(file.labels):
        raise InputError(
            f"{file.path} has the labels {', '.join(file.labels)}; "
            "leave out --labels to go on with those, or choose another file"
        )
    return file.labels


def _scores(model: Classifier, texts: list[str], labels: tuple[str, ...]) -> Floats:
    parts, unsupported = [], 0
    with progress("scoring") as report:
        for start in range(0, len(texts), 2000):
            verdicts = model.judge(texts[start : start + 2000])
            parts.append(verdicts.scores)
            unsupported += int((~verdicts.supported).sum())
            report((start + 2000) / len(texts))
    if unsupported:
        log.warning(
            "the model lacks the language of %s of them. Any policy holds those for review, "
            "which the figures by threshold do not count",
            f"{unsupported:,}",
        )
    by_label = dict(zip(model.labels, np.concatenate(parts).T, strict=True))
    missing = np.full(len(texts), np.nan, np.float32)
    return np.stack([by_label.get(label, missing) for label in labels], axis=1)


def _train_command(labels: Path, model: Classifier) -> str:
    start = [] if model.name == "default" else ["--model", model.name]
    return shlex.join(["comity", "train", str(labels), *start, "-o", "our-model"])


def _show(found: Outcome, command: str) -> None:
    """Print the suggested policy to standard output, and what it rests on to standard error."""

    def shown(share: Share | None) -> str:
        return f"{share.value:.2f} ({share.low:.2f} to {share.high:.2f})" if share else "-"

    tables = {"review": found.policy.review or {}, "block": found.policy.block or {}}
    lines = [
        [f"{action} {each.label}", f"{row.threshold:g}", shown(row.precision), shown(row.recall)]
        for each in found.findings
        for action, thresholds in tables.items()
        for row in each.estimates
        if each.is_suggested and row.threshold == thresholds.get(each.label)
    ]
    if lines:
        headings = ["", "from", "precision (95% interval)", "recall (95% interval)"]
        print(f"\n{table([headings, *lines])}\n\nAs a policy file:\n", file=sys.stderr)
        print(found.policy.as_toml(), flush=True)
    else:
        log.info("thresholds need %d labels of each kind, for a label of the model", LEAST_OF_EACH)
    log.info("run this again to go on, or adapt the model: %s", command)
