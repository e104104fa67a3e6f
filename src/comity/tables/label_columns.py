"""Reading a label from cells: as numbers and words, or from the values of a column of classes."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from comity.errors import InputError
from comity.tables.cells import as_text
from comity.tables.names import plain

_WORDS = dict.fromkeys(("true", "yes", "y", "t"), 1.0) | dict.fromkeys(
    ("false", "no", "n", "f"), 0.0
)
_UNKNOWN = ("", "na", "n/a", "#n/a", "nan", "null", "none")
_UNSCORED = -1  # Kaggle's mark.
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_SHOWN = 20


@dataclass(frozen=True)
class LabelColumn:
    """Where a label is read from."""

    name: str
    positives: tuple[str, ...] = ()
    """The values that mean yes. Without any, the column holds the label itself."""

    def targets(self, cells: Iterable[Any]) -> list[float]:
        """Return 1 for a cell that holds a positive value, NaN for an empty one, and else 0."""
        wanted = set(map(_comparable, self.positives))
        return [
            math.nan if values is None else float(not wanted.isdisjoint(map(_comparable, values)))
            for values in map(_values, cells)
        ]

    def check(self, cells: Iterable[Any]) -> None:
        """Refuse a value that no row has, since a typo would turn positive rows into negatives."""
        present = {_comparable(value): value for cell in cells for value in _values(cell) or ()}
        for value in self.positives:
            if _comparable(value) not in present:
                shown = ", ".join(repr(each[:40]) for each in list(present.values())[:_SHOWN])
                raise InputError(
                    f"no row has {value!r} in the column {self.name!r}; its values are "
                    f"{shown or 'all empty'}{', ...' * (len(present) > _SHOWN)}"
                )


def parse_label_columns(given: Sequence[str]) -> dict[str, LabelColumn]:
    """Parse each "toxic=abusive" or "toxic=class:hate,offensive"."""
    columns: dict[str, LabelColumn] = {}
    for each in given:
        label, _, source = map(str.strip, each.partition("="))
        name, colon, values = map(str.strip, source.partition(":"))
        positives = tuple(filter(None, map(str.strip, values.split(","))))
        if not (label and name) or (colon and not positives):
            raise InputError(f"--label takes LABEL=COLUMN or LABEL=COLUMN:A,B, not {each!r}")
        if label in columns:
            raise InputError(
                f"--label gives {label!r} twice; list its values as {label}=COLUMN:A,B"
            )
        columns[label] = LabelColumn(name, positives)
    return columns


def as_number(cell: Any) -> float | None:
    """Return a cell as a number: NaN if it is unknown, None if it is not a number."""
    if not isinstance(cell, int | float):
        text = as_text(cell).strip().lower()
        if text in _UNKNOWN or text in _WORDS:
            return _WORDS.get(text, math.nan)
        try:
            cell = float(text.replace(",", "."))
        except ValueError:
            return None
    return math.nan if cell == _UNSCORED else float(cell)


def ambiguous_number(cells: Sequence[Any]) -> int | None:
    """Return the index of a number such as "1,000", unless one such as "0,5" settles it."""
    with_comma = {n: c.strip() for n, c in enumerate(cells) if isinstance(c, str) and "," in c}
    grouped = [n for n, cell in with_comma.items() if _THOUSANDS.fullmatch(cell)]
    return grouped[0] if grouped and len(grouped) == len(with_comma) else None


def _values(cell: Any) -> list[str] | None:
    """Return the classes in a cell, such as ["hate", "spam"] or "hate; spam"; None if unknown."""
    if isinstance(cell, list | tuple):
        return list(map(as_text, cell))
    text = as_text(cell).strip()
    if plain(text) in _UNKNOWN and plain(text) != "none":  # "none" is a common harmless class.
        return None
    return [part.strip(" '\"[]") for part in re.split("[,;|]", text)]


def _comparable(value: str) -> str | float:
    """Make "Hate speech" equal to "hate_speech", and "1.0" to "1"."""
    try:
        return float(value)
    except ValueError:
        return plain(value)
