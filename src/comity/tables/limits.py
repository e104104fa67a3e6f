"""The limits that keep memory bounded, whatever a file holds. docs/files.md states them."""

MAX_ROW_BYTES = 8 * 2**20
"""For a line, a CSV or Parquet row, or a JSON record."""
MAX_COLUMNS = 20_000
MAX_NESTING = 200

CHUNK_BYTES = 3 * 2**20
"""Rows are read, scored and written in chunks of about this size."""
_CHUNK_ROWS, _CHUNK_CELLS = 8192, 500_000

TOO_LONG = f"it is over the limit of {MAX_ROW_BYTES // 2**20} MiB"
TOO_WIDE = f"it is over the limit of {MAX_COLUMNS:,} columns"
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"


def chunk_rows(columns: int) -> int:
    """Return the most rows in a chunk. Even an empty cell takes memory."""
    return min(_CHUNK_ROWS, _CHUNK_CELLS // max(columns, 1))
