"""The fast reader of CSV gives what the careful one does, wherever a file is cut into pieces."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from comity.tables.delimited import Delimited
from comity.tables.regular_csv import regular_chunks
from comity.tables.streams import Source
from comity.tables.table import ReadOptions

pieces = st.sampled_from([b"a", b" ", b",", b'"', b"\n", b"\r", b"\0", "é\ufeff".encode()])
loose = st.lists(pieces | st.sampled_from([b"\xc3", b"\xa9"]), max_size=3).map(b"".join)
quoted = st.lists(pieces, max_size=4).map(lambda p: b'"%s"' % b"".join(p).replace(b'"', b'""'))
cells = st.one_of(quoted, quoted, st.sampled_from([b"", b"word", "\ufeffa".encode()]), loose)
rows = st.tuples(cells, st.just(b","), cells, st.sampled_from([b"\n", b"\r\n", b"\r", b""]))


@settings(max_examples=200)
@example(rows=[b"a\xc3,\xa9b\n"], size=60)
@given(rows=st.lists(rows.map(b"".join), max_size=6), size=st.integers(9, 60))
def test_both_readers_agree(rows, size):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        (path := Path(folder, "in.csv")).write_bytes(b"id,text\n" + b"".join(rows))
        options = ReadOptions("text", skip_broken=True)
        fast, careful = (Delimited(Source(path, "in"), options) for _ in range(2))
        expected = list(careful._rows(careful._header_lines))
        patch.setattr(Source.utf8, "__defaults__", (size,))
        assert list(fast.rows()) == expected and fast.skipped == careful.skipped


@pytest.mark.parametrize("end", ["", "\r\n"])
def test_an_ordinary_file_needs_only_the_fast_one(tmp_path, end):
    (path := tmp_path / "in.csv").write_bytes(f'id,text\r\n1,"a\n""b"""\r\n,c{end}'.encode())
    chunks, found = regular_chunks(Source(path, "in"), ",", 2, 1), []
    with pytest.raises(StopIteration) as stop:
        while True:
            chunk = next(chunks)
            found += zip(chunk.places, chunk.column(0), chunk.column(1), strict=True)
    assert found == [(2, "1", 'a\n"b"'), (4, "", "c")] and stop.value.value is None
