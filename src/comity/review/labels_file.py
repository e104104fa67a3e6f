"""The CSV file of a review's labels, which is also all that a review needs to resume."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

from comity.atomic import replacing
from comity.errors import InputError
from comity.review import sampling
from comity.review.comments import Comments
from comity.review.session import Answer
from comity.tables.delimited_output import write_delimited
from comity.tables.formats import open_table
from comity.tables.headers import text_candidates
from comity.tables.locations import Location
from comity.tables.names import plain
from comity.tables.table import ReadOptions, Row

# After the text and the labels. The last three let the weights be worked out again.
_RECORD = ["weight", "place", "turn", "one_in", "review_id"]
_TARGETS = {"0": 0.0, "1": 1.0, "": math.nan}
_LABEL = re.compile(r"\w[\w-]*")


class LabelsFile:
    """Reads and writes one review's answers, and refuses any file that holds something else."""

    def __init__(self, path: Path, comments: Comments) -> None:
        if path.suffix.lower() != ".csv":
            raise InputError(f"the labels go in a file whose name ends in .csv, unlike {path}")
        self.path, self._comments, self._location = path, comments, Location(str(path))
        self._stamp = self._location.stamp()
        self.labels: tuple[str, ...] = ()
        self.answers: list[Answer] = []
        """Those that the file held when it was opened."""
        if path.exists() and (not path.is_file() or path.stat().st_size):
            self._read()

    def save(self, labels: Sequence[str], answers: Sequence[Answer]) -> None:
        """Return once the answers are on disk. All are written, as each changes every weight."""
        if self._location.stamp() not in (self._stamp, None):
            raise InputError(f"another program changed {self.path}; start the review again")
        weights = sampling.weights(self._comments.copies, [answer.draw for answer in answers])
        rows: list[Row] = [
            [
                self._comments.texts[answer.draw.comment],
                *("" if math.isnan(target) else int(target) for target in answer.targets),
                f"{weight:.7g}",
                self._comments.places[answer.draw.comment],
                turn,
                f"{1 / answer.draw.chance:.9g}",
                self._comments.id(answer.draw.comment),
            ]
            for turn, (answer, weight) in enumerate(zip(answers, weights, strict=True), 1)
        ]
        with replacing(self.path) as draft:
            write_delimited(draft, ["text", *labels, *_RECORD], [rows], ",", defuse=True)
            with draft.open("ab") as file:
                os.fsync(file.fileno())
        self._stamp = self._location.stamp()

    def _read(self) -> None:
        foreign = InputError(f"{self.path} exists and is not a review's; choose another name")
        if not self.path.is_file():
            raise foreign
        with open_table(self._location, ReadOptions()) as table:
            if table.columns[:1] != ["text"] or table.columns[-len(_RECORD) :] != _RECORD:
                raise foreign
            self.labels = tuple(table.columns[1 : -len(_RECORD)])
            # By turn, since a spreadsheet may have sorted the rows.
            turns = [self._parsed(row, table.at(line)) for line, row in table.rows()]
        self.answers = [answer for _, answer in sorted(turns, key=lambda pair: pair[0])]
        if len({answer.draw.comment for answer in self.answers}) < len(self.answers):
            raise InputError(f"{self.path} has a review_id twice; delete one of its rows")

    def _parsed(self, row: Row, where: str) -> tuple[int, Answer]:
        _, *cells, _, _, turn, one_in, review_id = (str(cell).strip() for cell in row)
        if (comment := self._comments.number(review_id)) is None:
            raise InputError(
                f"{where}: this row is from a review of other comments; pass the same input as "
                "then, or choose another name for the labels"
            )
        try:
            draw = sampling.Draw(comment, 1 / float(one_in.replace(",", ".")))
            if not 0 < draw.chance <= 1:
                raise ValueError(one_in)
            return int(turn), Answer(draw, tuple(_TARGETS[cell] for cell in cells))
        except (ValueError, KeyError, ZeroDivisionError) as error:
            raise InputError(
                f"{where}: a label must be 0, 1 or empty, and turn and one_in as they were written"
            ) from error


def check_label(name: str) -> None:
    """Refuse a name that `train` would not take for a label's."""
    reserved = (*_RECORD, "id", "split", "flagged", "supported", "index")
    is_taken = plain(name) in reserved or plain(name).endswith(("_id", "_score"))
    if is_taken or text_candidates([name], None) or not _LABEL.fullmatch(name):
        raise InputError(
            f"a label cannot be called {name!r}; use letters, digits and underscores, "
            "and no name that a column of text, ids or weights would have"
        )
