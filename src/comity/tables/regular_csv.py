"""Reading CSV with Arrow's parser, for as long as the file keeps strictly to the standard.

That parser is three times as fast as Python's, but accepts stray quotes in silence and gives no
line numbers. So each piece is first checked here, where the lines are counted too.
"""

import io
from collections.abc import Generator
from typing import Any

import numpy as np
from arro3.core import DataType, Field, Schema
from arro3.io import read_csv

from comity.tables.limits import CHUNK_BYTES, chunk_rows
from comity.tables.streams import Source
from comity.tables.table import Chunk, ColumnChunk

_QUOTE, _RETURN, _NEWLINE = b'"\r\n'
_FIRST_LEAD_BYTE = 0xC0 - 256  # As signed numbers, those below it continue a character.


def regular_chunks(
    source: Source, separator: str, width: int, lines_done: int
) -> Generator[Chunk, None, int | None]:
    """Yield the rows after so many lines. Return the lines done so far, if some are irregular."""
    rest = b""
    for number, piece in enumerate(source.utf8()):
        content = rest + piece if piece or not rest else rest + b"\n"
        if not number:
            if len(ends := _line_ends(np.frombuffer(content, np.uint8))) <= lines_done:
                return lines_done
            content = content[ends[lines_done - 1] + 1 if lines_done else 0 :]
        size, last_lines = _whole_rows(content, ord(separator))
        places = (np.append(0, last_lines)[:-1] + lines_done + 1).tolist()
        chunks = _parsed(content[:size], separator, width, places)
        rest = content[size:]
        if chunks is None or len(rest) > (CHUNK_BYTES if piece else 0):
            return lines_done
        yield from chunks
        lines_done += int(last_lines[-1]) if size else 0
    return lines_done if rest else None


def _line_ends(codes: Any) -> Any:
    controls = np.flatnonzero(codes <= _RETURN)
    kinds, following = codes[controls], codes.take(controls + 1, mode="clip")
    # A return that ends the piece may be half of a pair, so it does not count yet.
    is_lone_return = (kinds == _RETURN) & (following != _NEWLINE) & (controls + 1 < len(codes))
    return controls[(kinds == _NEWLINE) | is_lone_return]


def _whole_rows(content: bytes, separator: int) -> tuple[int, Any]:
    """Return the size of the rows before any stray quote, and the line on which each one ends."""
    codes = np.frombuffer(content, np.uint8)
    quotes, ends = np.flatnonzero(codes == _QUOTE), _line_ends(codes)
    # A quote opens a cell, closes it, or is half of a doubled one.
    beside = quotes + np.where(np.arange(len(quotes)) % 2, 1, -1)
    is_proper = np.isin(codes.take(beside, mode="clip"), (separator, _QUOTE, _RETURN, _NEWLINE))
    ends = ends[ends < quotes[~is_proper].min(initial=len(codes))]
    last_lines = np.flatnonzero(quotes.searchsorted(ends) % 2 == 0)
    return (int(ends[last_lines[-1]]) + 1 if len(last_lines) else 0), last_lines + 1


def _parsed(content: bytes, separator: str, width: int, places: list[int]) -> list[Chunk] | None:
    """Return the rows at `places`; None if one is blank, uneven or not UTF-8."""
    # The parser checks UTF-8 only with the cells joined, which hides a character cut in two.
    signed = np.frombuffer(content, np.int8)
    if ((signed[1:] < _FIRST_LEAD_BYTE) & (signed[:-1] >= 0)).any():
        return None
    schema = Schema([Field(str(n), DataType.string()) for n in range(width)])
    file = io.BytesIO(b"\n" + content)  # Else the parser would drop a byte-order mark there.
    chunks: list[Chunk] = []
    done = 0
    try:
        for batch in read_csv(file, schema, delimiter=separator, batch_size=chunk_rows(width)):
            columns = list(map(_cells, batch.columns))
            has_gaps = all(array.null_count for array in batch.columns)
            if has_gaps and not all(map(any, zip(*columns, strict=True))):
                return None
            chunks.append(ColumnChunk(places[done : done + batch.num_rows], columns))
            done += batch.num_rows
    except Exception:  # The library has no class for its errors.
        return None
    return chunks if done == len(places) else None


def _cells(array: Any) -> list[Any]:
    cells: list[Any] = array.to_pylist()
    return [cell or "" for cell in cells] if array.null_count else cells
