"""Reading labelled rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from comity.errors import InputError
from comity.examples import Examples
from comity.tables.cells import as_text
from comity.tables.columns import find, listing, require
from comity.tables.delimited_output import restored
from comity.tables.folders import find_files
from comity.tables.formats import open_table, split_name
from comity.tables.label_columns import LabelColumn, ambiguous_number, as_number
from comity.tables.locations import Location
from comity.tables.names import plain
from comity.tables.table import ReadOptions, Table, log
from comity.tables.texts import has_text, text_column, texts_of

_NOT_LABELS = ("weight", "turn", "one_in", "split", "flagged", "supported", "index", "")
_USUAL = ("toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate")


@dataclass(frozen=True)
class LabelOptions:
    labels: Sequence[str] = ()
    """The columns that must be there. Without any, `expected` ones are taken, or else all."""
    expected: Sequence[str] = ()
    labels_file: str | None = None
    weight_column: str | None = None
    columns: Mapping[str, LabelColumn] = field(default_factory=dict)
    """For the labels that are not in a column of their own name."""
    group_column: str | None = None

    def column_of(self, label: str) -> LabelColumn:
        return self.columns.get(label, LabelColumn(label))


@dataclass
class _Sheet:
    """A whole table, by column."""

    table: Table
    places: list[int]
    cells: list[list[Any]]
    texts: list[str] | None
    text_columns: list[int]

    def take(self, rows: list[int]) -> _Sheet:
        cells = [[column[row] for row in rows] for column in self.cells]
        return replace(self, places=[self.places[row] for row in rows], cells=cells)

    def numbers(self, column: int, texts: list[str], what: str, most: float) -> list[float]:
        # A row with no text, such as a spreadsheet's totals, is not used and so cannot be wrong.
        pairs = zip(self.cells[column], texts, strict=True)
        values = [as_number(cell) if text else math.nan for cell, text in pairs]
        for place, cell, value in zip(self.places, self.cells[column], values, strict=True):
            if value is None or value < 0 or value > most:
                name = self.table.columns[column]
                raise InputError(
                    f"{self.table.at(place)}: {name} is {as_text(cell)[:40]!r}, not {what}"
                )
        return [math.nan if value is None else value for value in values]


def read_examples(files: Sequence[str], reading: ReadOptions, options: LabelOptions) -> Examples:
    """Return the rows that have a text and at least one known label."""
    locations = [location for location, _ in find_files(files)]
    sheets = [_load(location, reading, len(locations) > 1) for location in locations]
    keys = [sheet for sheet in sheets if sheet.texts is None]
    if options.labels_file:
        keys.append(_load(Location(options.labels_file), ReadOptions(), True))
    pairs = []
    for location, sheet in zip(locations, sheets, strict=True):
        if sheet.texts is not None:
            key = next(iter(keys), None) or _labels_beside(location, sheet)
            pairs.append((sheet, sheet if key is None else _joined(sheet, key)))
    if not pairs or len(keys) > 1:
        text_column(keys[0].table)
        raise InputError("give one file of labels, and one or more with the texts")
    keys = [key for _, key in pairs]
    labels = tuple(dict.fromkeys([*options.columns, *(options.labels or _found(keys, options))]))
    for source in map(options.column_of, labels):
        found = [key.cells[n] for key in keys if (n := find(key.table, source.name)) is not None]
        if not found:
            require(keys[0].table, source.name)
        if source.positives:
            source.check(cell for cells in found for cell in cells)
    parts = [_examples(sheet, key, labels, options) for sheet, key in pairs]
    rows = Examples(
        [text for part in parts for text in part.texts],
        labels,
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.weights for part in parts]),
        splits=[split for part in parts for split in part.splits or ()],
        groups=[group for part in parts for group in part.groups or ()] or None,
        places=[sheet.table.at(place) for sheet, _ in pairs for place in sheet.places],
    )
    usable = ~np.isnan(rows.targets).all(axis=1) & (rows.weights > 0)
    usable &= np.array([bool(text.strip()) for text in rows.texts], np.bool_)
    if not usable.any():
        raise InputError(f"{pairs[0][0].table.name} has no row with both a text and a label")
    if not usable.all():
        log.info("left out %s rows with no text, no label or no weight", f"{(~usable).sum():,}")
    left_out = int((~usable).sum()) + sum(len(s.table.skipped - {*s.places}) for s, _ in pairs)
    return replace(rows.take(np.flatnonzero(usable)), left_out=left_out)


def _load(location: Location, reading: ReadOptions, may_lack_text: bool) -> _Sheet:
    with open_table(location, reading) as table:
        textless = may_lack_text and not has_text(table)
        text = None if textless else text_column(table)
        own = text.columns if text else []
        sheet = _Sheet(table, [], [[] for _ in table.columns], None if textless else [], own)
        for chunk in table.chunks():
            sheet.places += chunk.places
            for place, column in enumerate(sheet.cells):
                column += chunk.places if place in own else chunk.column(place)
            if sheet.texts is not None and text is not None:
                sheet.texts += texts_of(table, chunk, text)
        if sheet.texts and "review_id" in table.columns:  # A review defuses formulas as it writes.
            sheet.texts = list(map(restored, sheet.texts))
        return sheet


def _labels_beside(location: Location, sheet: _Sheet) -> _Sheet | None:
    """Return Kaggle's test_labels.csv, for a test.csv that has only ids and texts."""
    if len(sheet.table.columns) != 2 or find(sheet.table, "id") is None or location.remote:
        return None
    stem = split_name(location.address)[0]
    beside = Location(f"{stem}_labels{location.address[len(stem) :]}")
    if not beside.stamp():
        return None
    log.info("taking the labels from %s", beside)
    return _load(beside, ReadOptions(), True)


def _joined(sheet: _Sheet, key: _Sheet) -> _Sheet:
    """Return the rows of a file of labels in the order of the texts, matched by id."""
    rows: dict[str, int] = {}
    for row, name in enumerate(map(as_text, key.cells[require(key.table, "id")])):
        if rows.setdefault(name, row) != row:
            raise InputError(f"{key.table.at(key.places[row])}: the id {name!r} is there twice")
    names = list(map(as_text, sheet.cells[require(sheet.table, "id")]))
    for place, name in zip(sheet.places, names, strict=True):
        if name not in rows:
            raise InputError(f"{sheet.table.at(place)}: {key.table.name} has no id {name!r}")
    return key.take([rows[name] for name in names])


def _found(sheets: list[_Sheet], options: LabelOptions) -> list[str]:
    """Return the labels that have a column of their own name, which no other label is read from."""
    taken = {
        plain(name) for name in (*options.columns, *(c.name for c in options.columns.values()))
    }
    if expected := options.expected:
        found = [n for n in expected if any(find(sheet.table, n) is not None for sheet in sheets)]
        wanted = f"none of the model's labels ({', '.join(expected)})"
    else:
        by_plain = {
            plain(name): name.strip()
            for sheet in sheets
            for place, name in enumerate(sheet.table.columns)
            if place not in sheet.text_columns and _is_label(plain(name), sheet.cells[place])
        }
        found = [key if key in _USUAL else name for key, name in by_plain.items()]
        wanted = "no column of 0/1, true/false or yes/no labels"
    found = [name for name in found if plain(name) not in taken]
    if not expected:
        every = ", ".join([*options.columns, *found])
        log.info("labels: %s (choose others with --labels)", every or "none")
    if not (found or options.columns):
        table = sheets[0].table
        raise InputError(
            f"{table.name} has {wanted}; {listing(table.columns)}. Read one as a label with "
            "--label LABEL=COLUMN, or with --label LABEL=COLUMN:A,B for the values that mean yes"
        )
    return found


def _is_label(name: str, cells: list[Any]) -> bool:
    """Judge by most of the cells, so that one typo is reported and does not hide a column."""
    if name in (*_NOT_LABELS, "id") or name.endswith(("_id", "_score")):
        return False
    values = [v for v in map(as_number, cells) if v is None or not math.isnan(v)]
    fitting = sum(value is not None and 0 <= value <= 1 for value in values)
    return bool(values) and (name in _USUAL or fitting >= 0.9 * len(values))


def _examples(
    sheet: _Sheet, key: _Sheet, labels: tuple[str, ...], options: LabelOptions
) -> Examples:
    assert sheet.texts is not None
    weight = options.weight_column
    targets = np.full((len(sheet.texts), len(labels)), np.nan, np.float32)
    for number, source in enumerate(map(options.column_of, labels)):
        if (column := find(key.table, source.name)) is None:
            continue
        if source.positives:
            targets[:, number] = source.targets(key.cells[column])
        else:
            what = "0 to 1, true/false or yes/no; for classes, pass --label LABEL=COLUMN:A,B"
            targets[:, number] = key.numbers(column, sheet.texts, what, 1)
    weights = np.ones(len(targets), np.float32)
    holder = sheet if find(sheet.table, weight or "weight") is not None else key
    column = require(holder.table, weight) if weight else find(holder.table, "weight")
    if column is not None:
        log.info("weighting rows by the column %r", holder.table.columns[column])
        if (row := ambiguous_number(holder.cells[column])) is not None:
            raise InputError(
                f"{holder.table.at(holder.places[row])}: the comma in the weight "
                f"{holder.cells[column][row]!r} may mark thousands or decimals; remove it, or "
                "write a point"
            )
        weights[:] = holder.numbers(column, sheet.texts, "a weight of 0 or more", 1e30)
        if (missing := np.isnan(weights) & ~np.isnan(targets).all(axis=1)).any():
            place = holder.places[missing.argmax()]
            raise InputError(f"{holder.table.at(place)}: the weight is missing or negative")
    column = find(sheet.table, "split")
    splits = [""] * len(targets) if column is None else list(map(plain, sheet.cells[column]))
    groups = _groups(sheet, key, options.group_column) if options.group_column else None
    return Examples(sheet.texts, labels, targets, weights, splits=splits, groups=groups)


def _groups(sheet: _Sheet, key: _Sheet, name: str) -> list[str]:
    holder = key if find(key.table, name) is not None else sheet
    if (column := require(holder.table, name)) in holder.text_columns:
        raise InputError(f"rows cannot be grouped by {name!r}, which holds the text")
    return list(map(as_text, holder.cells[column]))
