import datetime
import json
import re
import tempfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.jobs.job import Job, run_job
from comity.tables.formats import open_table
from comity.tables.locations import Location
from comity.tables.table import ReadOptions
from samples import KIND, RUDE, read_csv, write_csv

FAST = ("--model", "fast")
cells = st.text(
    st.sampled_from("a,;\t\"'=-@ \n\r_x0é\x01") | st.characters(exclude_categories=["Cs"]),
    max_size=12,
)


@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
@given(texts=st.lists(cells.filter(bool), min_size=1, max_size=4))
def test_any_text_comes_back_as_it_went_in(fast, form, texts):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Location(f"{folder}/out.{form}")
        source.write_text("".join(json.dumps({"id": "007", "text": text}) + "\n" for text in texts))
        run_job(Job([Location(str(source))], output, form, ReadOptions(), defuse=False), fast)
        with open_table(output, ReadOptions()) as table:
            assert [row[:2] for _, row in table.rows()] == [["007", text] for text in texts]


def test_parquet_keeps_its_types(comity):
    table = pa.table(
        {
            "text": pa.array([RUDE, None]).dictionary_encode(),
            "id": pa.array([2**63 + 1, None], pa.uint64()),
            "when": pa.array([1_600_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "tags": [["a"], []],
            "price": [Decimal("1.10"), None],
            "day": [datetime.date(2027, 1, 4), None],
        }
    )
    pq.write_table(table, "in.parquet")
    for output in ("out.parquet", "out.csv"):
        comity("score", "in.parquet", "-o", output, *FAST)
    written = pq.read_table("out.parquet")
    assert written.select(range(6)).equals(table)
    assert (
        written["flagged"].to_pylist() == [True, None] and written["toxic_score"][1].as_py() is None
    )
    assert list(read_csv("out.csv")[0].values())[1:6] == [
        "9223372036854775809", "2020-09-13T12:26:40.123456789Z", '["a"]', "1.10", "2027-01-04",
    ]  # fmt: skip


def test_json_keeps_digits_nesting_and_absence(comity):
    lines = [
        '{"text": "a \\ud83d", "id": 12345678901234567890123, "n": 1.10, "m": {"k": [null]}',
        '{"text": null',
    ]
    Path("in.jsonl").write_text("}\n".join([*lines, ""]))
    written = comity("score", "in.jsonl", *FAST).out.splitlines()
    assert [line.partition(', "toxic_score"')[0] for line in written] == lines
    comity("score", "in.jsonl", "-o", "out.parquet", *FAST)
    assert pq.read_table("out.parquet")["id"].to_pylist() == ["12345678901234567890123", None]


def test_formulas_never_run(comity):
    texts = ["=1+1", "+cmd", "-x", "@SUM(A1)", "\t=1", "'=1", "-5", "'tis"]
    write_csv("in.csv", [{"text": text} for text in texts])
    for output in ("out.csv", "out.xlsx"):
        comity("score", "in.csv", "-o", output, *FAST)
    written = [row["text"] for row in read_csv("out.csv")]
    assert written == ["'" + text for text in texts[:6]] + texts[6:]
    assert [re.sub(r"^'(?='*(?:[\t\r]|\s*[=+\-@].))", "", text) for text in written] == texts
    column = openpyxl.load_workbook("out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [(text, "s") for text in texts]


def test_xlsx_refuses_to_cut_a_comment(comity):
    write_csv("in.csv", [{"text": "a " * 20_000}])
    assert "32,767" in comity("score", "in.csv", "-o", "out.xlsx", *FAST, code=1).err
    assert not Path("out.xlsx").exists()


def test_our_columns_never_replace_the_users(comity):
    write_csv("in.csv", [{"text": RUDE, "Flagged": "by Sam"}])
    comity("score", "in.csv", "-o", "out.csv", *FAST)
    (row,) = read_csv("out.csv")
    assert (row["Flagged"], row["comity_flagged"]) == ("by Sam", "true")


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_files_with_different_columns_are_joined(comity, form):
    write_csv("a.csv", [{"text": RUDE, "id": "007"}])
    pq.write_table(pa.table({"id": [8], "votes": [3], "text": [KIND]}), "b.parquet")
    comity("score", "a.csv", "b.parquet", "-o", f"out.{form}", *FAST)
    rows = read_csv("out.csv") if form == "csv" else pq.read_table("out.parquet").to_pylist()
    assert [(row["text"], row["id"], str(row["votes"] or "")) for row in rows] == [
        (RUDE, "007", ""),
        (KIND, "8", "3"),
    ]


def test_pandas_reads_back_the_same_frame(comity):
    frame = pd.DataFrame({"text": [RUDE, KIND], "id": pd.array([2**60 + 1, None], "Int64")})
    frame.index = pd.Index(["a", "b"], name="key")
    frame.to_parquet("in.parquet")
    comity("score", "in.parquet", "-o", "out.parquet", *FAST)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[["text", "id"]], frame)


def test_far_dates_are_kept(comity):
    until, since = datetime.datetime(9999, 12, 31), pa.array([-800_000], pa.date32())
    table = pa.table({"text": [KIND], "until": [until], "since": since})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    for output in ("out.parquet", "out.csv"):
        comity("score", "in.parquet", "-o", output, "--keep-formulas", *FAST)
    assert pq.read_table("out.parquet").select(range(3)).equals(table)
    assert list(read_csv("out.csv")[0].values())[1:3] == ["9999-12-31T00:00:00", "-0221-09-04"]


@pytest.mark.parametrize(
    "output", ["out.zip", "out.csv.zip --format csv", "out.csv.xz", "out.parquet.gz"]
)
def test_a_name_never_promises_another_format(comity, output):
    write_csv("in.csv", [{"text": KIND}])
    assert "cannot tell" in comity("score", "in.csv", "-o", *output.split(), *FAST, code=1).err
