"""JSON and JSONL. From JSON to JSON, a record's own text passes through untouched."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain

import msgspec

from comity.tables.cells import as_json, encodable
from comity.tables.columnar import Transposed
from comity.tables.documents import Document
from comity.tables.limits import CHUNK_BYTES, MAX_NESTING, TOO_DEEP, chunk_rows
from comity.tables.paths import Outline
from comity.tables.record_chunk import (
    Fields,
    RecordChunk,
    decode_leniently,
    decoded,
    extended,
    split_fields,
)
from comity.tables.streams import Block, Source
from comity.tables.table import Chunk, ReadOptions, Table

_STRINGS = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BRACKETS = re.compile(r"[\[\]{}]")
_LAYOUT = re.compile(r'("(?:[^"\\]++|\\.)*+")|[\r\n]\s*', re.DOTALL)
_OUTLINED_RECORDS = 500


class Records(Table):
    """Objects or bare strings: one a line, or in a list anywhere in a document."""

    escapes_bytes = True

    def __init__(self, source: Source, options: ReadOptions, *, lines: bool) -> None:
        super().__init__(source.name, options)
        self._source, self._outline, self._outlined = source, Outline(), 0
        self._document: Document | Transposed | None = None
        if not _has_lines(source, lines):
            self._document = Transposed.of(source) or Document(source, options.text_column)
        if self._document:
            self.unit, self.records_path = "record", self._document.path
        # Any record may bring a new key. A header needs them all, and our columns must avoid them.
        self.columns, keys = [], dict[str, None]()
        for chunk in self._chunks(check_nesting=True):
            new = set(chain.from_iterable(chunk.fields)) - keys.keys()
            self._check_width(len(keys) + len(new))
            if new or not self._text_is_outlined():
                self._add_to_outline(chunk, keys)
        self.columns = list(keys) or [options.text_column or "text"]

    def chunks(self) -> Iterator[Chunk]:
        return self._chunks(check_nesting=bool(self.skipped))

    def outline(self) -> Outline:
        return self._outline if self._outlined else super().outline()

    def _text_is_outlined(self) -> bool:
        if named := self.options.text_column:
            return bool(self._document or self._outline.named(named.split(",")[0]))
        return any(self._outline.strings[path] for path in self._outline.likely())

    def _add_to_outline(self, chunk: RecordChunk, keys: dict[str, None]) -> None:
        sampled = 0 if self._text_is_outlined() and self._outlined else _OUTLINED_RECORDS
        for row, fields in enumerate(chunk.fields):
            if row < sampled or not fields.keys() <= keys.keys():
                keys |= dict.fromkeys(fields)
                record_bit = 1 << self._outlined % (4 * _OUTLINED_RECORDS)
                self._outline.add(decoded(chunk.records[row].encode()), (), record_bit)
                self._outlined += 1

    def _chunks(self, *, check_nesting: bool) -> Iterator[RecordChunk]:
        blocks = self._document_blocks(self._document) if self._document else self._source.blocks()
        for block in blocks:
            most = chunk_rows(len(self.columns))
            for start in range(0, len(block.lines), most):
                lines = list(map(str.strip, block.lines[start : start + most]))
                part = Block(block.first + start, lines, block.faults)
                if check_nesting:
                    part.faults = part.faults | _too_deep(part)
                if (chunk := self._chunk(part)).places:
                    yield chunk

    def _chunk(self, block: Block) -> RecordChunk:
        places = list(range(block.first, block.first + len(block.lines)))
        try:
            if not block.faults:
                return RecordChunk(
                    places, block.lines, [*map(split_fields, block.lines)], self.columns
                )
        except ValueError, RecursionError:
            pass  # Some line needs a closer look.
        chunk = RecordChunk([], [], [], self.columns)
        for place, line in zip(places, block.lines, strict=True):
            if place in block.faults:
                self.broken(place, block.faults[place])
            elif line and (found := self._record(place, line)):
                chunk.places.append(place)
                chunk.records.append(found[0])
                chunk.fields.append(found[1])
        return chunk

    def _record(self, place: int, line: str) -> tuple[str, Fields] | None:
        try:
            return line, split_fields(line)
        except ValueError:
            pass
        try:
            value = decode_leniently(line)
        except (ValueError, ArithmeticError) as error:
            self.broken(place, f"it is not valid JSON ({getattr(error, 'msg', error)})")
            return None
        if isinstance(value, str) or value is None:
            value = {self._bare_key(): value}
        elif isinstance(value, list) and all(isinstance(turn, dict) for turn in value):
            value = {"messages": value}
        elif not isinstance(value, dict):
            self.broken(place, "it is not a JSON object or string")
            return None
        fields = {key: msgspec.Raw(encodable(as_json(cell))) for key, cell in value.items()}
        return encodable(as_json(value)), fields

    def _bare_key(self) -> str:
        return "text" if self.records_path[1:] else self.options.text_column or "text"

    def _document_blocks(self, document: Document | Transposed) -> Iterator[Block]:
        block, size = Block(1, []), 0
        for record, around in document.records():
            if "\n" in record or "\r" in record:
                record = _LAYOUT.sub(r"\1", record)
            if around:
                if record.startswith('"'):
                    record = f'{{"{self._bare_key()}": {record}}}'
                if record.startswith("{"):
                    record = extended(record, encodable(as_json(around))[1:-1])
            block.lines.append(record)
            if (size := size + len(record)) > CHUNK_BYTES:
                yield block
                block, size = Block(block.first + len(block.lines), []), 0
        yield block


def _has_lines(source: Source, named_jsonl: bool) -> bool:
    """Whether a file is JSONL. Each of the two kinds is often saved under the other's name."""
    lines = (
        "?" if block.first + n in block.faults and not line.strip() else line.rstrip()
        for block in source.blocks()
        for n, line in enumerate(block.lines)
    )
    filled = filter(None, lines)
    first = next(filled, "")
    if (first.endswith(("[", "{", ",")) and not named_jsonl) or first.strip() in ("[", "{"):
        return False
    if named_jsonl:
        return not first.startswith("[") or (first.endswith("]") and bool(next(filled, "")))
    return not first or (first[0] in '{"' and next(filled, " ")[0] in '{"')


def _too_deep(block: Block) -> dict[int, str]:
    faults = {}
    for place, line in enumerate(block.lines, block.first):
        is_nested = "[" in line or line.rfind("{") > 0  # Far quicker than counting.
        if is_nested and line.count("[") + line.count("{") > MAX_NESTING:
            brackets = _BRACKETS.finditer(_STRINGS.sub("", line))
            depths = accumulate(1 if bracket[0] in "[{" else -1 for bracket in brackets)
            if any(depth > MAX_NESTING for depth in depths):
                faults[place] = TOO_DEEP
    return faults
