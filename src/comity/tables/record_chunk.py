"""JSON records kept as their own text, and decoded a column at a time."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec
import simplejson

from comity.tables.table import ABSENT, Chunk

Fields = dict[str, msgspec.Raw]
"""A record's keys, and their values as JSON. Only the columns in use are ever decoded."""
split_fields = msgspec.json.Decoder(Fields).decode
_decode = msgspec.json.Decoder(float_hook=Decimal).decode
# Slower, but it takes what real files hold: NaN, raw tabs and halves of emoji.
decode_leniently = simplejson.JSONDecoder(parse_float=Decimal, allow_nan=True, strict=False).decode
_NULL = msgspec.Raw(b"null")


@dataclass
class RecordChunk(Chunk):
    records: list[str]
    """Each one is a JSON object on one line, with no space around it."""
    fields: list[Fields]
    columns: list[str]

    def column(self, index: int) -> list[Any]:
        key = self.columns[index]
        cells = [fields.get(key, _NULL) for fields in self.fields]
        values: list[Any] = decoded(b"[" + b",".join(cells) + b"]")
        if None not in values:
            return values
        return [ABSENT if c is _NULL else value for c, value in zip(cells, values, strict=True)]

    def take(self, rows: list[int]) -> Chunk:
        places, records = [self.places[n] for n in rows], [self.records[n] for n in rows]
        return RecordChunk(places, records, [self.fields[n] for n in rows], self.columns)


def extended(record: str, members: str) -> str:
    """Return a JSON object with more members, given as JSON without the braces."""
    is_empty = '"' not in record
    return f"{{{members}}}" if is_empty else f"{record[:-1]}, {members}}}"


def decoded(json: bytes) -> Any:
    try:
        return _decode(json)
    except ValueError, ArithmeticError:
        return decode_leniently(json.decode())
