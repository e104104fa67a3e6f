import datetime
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.streams import zstd
from comity.tables.table import ReadOptions
from samples import read_csv

ROWS = [["id", "Comment"], ["007", 'café, "naïve"; you idiot'], ["NA", "two\nlines | fine"]]


def delimited(separator=",", end="\r\n"):
    quoted = [[row[0], '"' + row[1].replace('"', '""') + '"'] for row in ROWS]
    return "".join(separator.join(row) + end for row in quoted)


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("in.csv", content)
    return buffer.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "plain.csv": delimited().encode(),
    "semicolons.csv": delimited(";").encode(),
    "pipes.CSV": delimited("|", "\r").encode("utf-8-sig"),
    "unicode.txt": delimited("\t").replace('"Comment"', "Comment").encode("utf-16"),
    "titled.csv": ("My export, 2027\r\n\r\n" + delimited() + ",\r\n\r\n").encode(),
    "padded_title.csv": ("Comments;\r\n" + delimited(";")).encode(),
    "hint.csv": ("sep=;\r\n" + delimited(";")).encode(),
    "packed.tsv.gz": gzip.compress(delimited("\t").encode()),
    "packed.jsonl.zst": zstd.compress(LINES.encode()),
    "kaggle.csv.zip": zipped(delimited()),
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"count": 2, "items": RECORDS}).encode(),
    "lines.json": LINES.encode(),
    "no_extension": LINES.encode(),
    "book.xlsx": workbook([["My export"], [], *ROWS]),
}


def scored(comity, name, content, *options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    comity("score", name, "-o", "out.csv", "--model", "fast", *options)
    return read_csv("out.csv")


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_result(comity, name):
    rows = scored(comity, name, SAVED[name])
    assert rows == scored(comity, "plain.csv", SAVED["plain.csv"])
    assert [[row["id"], row["Comment"]] for row in rows] == ROWS[1:]


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1252", "café"), ("cp1251", "привет"), ("shift_jis", "こんにちは")]
)
def test_a_code_page_is_asked_for_and_never_guessed(comity, encoding, text):
    content = f"text\nplain words\n{text}\n".encode(encoding)
    assert scored(comity, "in.csv", content, "--encoding", encoding)[-1]["text"] == text
    error = comity("score", "in.csv", "--model", "fast", code=1).err
    assert "line 3" in error and "--encoding" in error


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("in.txt", 'a, b\n\n"c\n\n', ["a, b", "", '"c']),
        ("in.csv", "text\nwell, no; maybe\n", ["well, no; maybe"]),
        ("in.tsv", 'id\ttext\n1\t"so" he said\n2\t"open\n', ['"so" he said', '"open']),
        ("in.json", '["a", "b"]', ["a", "b"]),
        ("in.csv", "id,text\n", []),
        ("in.xlsx", workbook([["text"], [42], ["=so there"]]), ["42", "=so there"]),
    ],
)
def test_texts_are_read_as_written(comity, name, content, texts):
    assert [row["text"] for row in scored(comity, name, content, "--keep-formulas")] == texts


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("in.csv", "a,b\n1,2\n", "its columns are 'a', 'b'"),
        ("in.csv", "text,body\n1,2\n", "more than one column"),
        ("in.csv", 'id,text\n1,"a\nb"\n2,c,d\n', "line 4"),
        ("in.csv", 'id,text\n1,"open\n2,b\n', "line 2"),
        ("in.csv", "id,text\n1," + "a" * 2**21, "line 2: the text is over the limit"),
        ("in.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("in.jsonl", '{"text": "a"}\n{"text": {"x": 1}}\n', "line 2: the text column holds a dict"),
        ("in.json", '[{"text": "a"}, {"te', "record 2"),
        ("in.csv.gz", gzip.compress(b"text\n" + b"abc\n" * 9)[:-9], "cut short"),
        ("in.parquet", "PAR1 and no more", "not a readable Parquet"),
        ("in.xlsx", "text\na\n", "in.xlsx"),
        ("in.csv", "", "it is empty"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named_and_nothing_is_lost(comity, name, content, says):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("out.csv").write_text("earlier")
    assert says in comity("score", name, "-o", "out.csv", "--model", "fast", code=1).err
    assert Path("out.csv").read_text() == "earlier" and len(list(Path().iterdir())) == 2


def test_broken_rows_can_be_skipped_aloud(comity):
    ran = comity("score", "-", "--skip-broken", "--model", "fast", stdin=b"id,text\n1,a,b\n2,c\n")
    assert "line 2" in ran.err and "broken, skipped" in ran.err
    assert [line[:3] for line in ran.out.splitlines()] == ["id,", "2,c"]


@pytest.mark.parametrize(
    ("name", "content", "texts", "broken"),
    [
        ("in.csv", b'id,text\n1,"open\n2,b\n3,c\n', ["b", "c"], "line 2"),
        ("in.csv", "id,text\n1,naïve\n2,".encode() + b"\xe9\n3,c", ["naïve", "c"], "line 3"),
        ("in.jsonl", b'{"text": "a"}\n{"text": "\xe9"}\n{"text": "c"}', ["a", "c"], "line 2"),
    ],
)
def test_only_the_broken_row_is_skipped(comity, name, content, texts, broken):
    assert [row["text"] for row in scored(comity, name, content, "--skip-broken")] == texts
    assert broken in comity("score", name, "--model", "fast", code=1).err


def test_stray_quotes_in_tsv_join_no_rows(comity):
    rows = scored(comity, "in.tsv", 'id\ttext\n1\t"well\n2\tb\n3\tso"\n')
    assert [row["text"] for row in rows] == ['"well', "b", 'so"']


def test_a_header_may_leave_most_columns_unnamed(comity):
    rows = scored(comity, "in.csv", "text,id,,,\nhello,1,a,b,c\nbye,2,d,e,f\n")
    assert [row["text"] for row in rows] == ["hello", "bye"]


def test_a_file_with_no_header_loses_no_row(comity):
    content = "kim,good point,comment\nlee,well said,reply"
    rows = scored(comity, "in.csv", content, "--no-header", "--text-column", "2")
    assert [row["2"] for row in rows] == ["good point", "well said"]
    assert "--no-header" in comity("score", "in.csv", "--model", "fast", code=1).err


def test_a_sheet_gives_what_its_cells_show(comity):
    book = openpyxl.Workbook()
    book.active.append(["text", "zip", "took", "day", "sum"])
    book.active.append(["hi", 501, datetime.timedelta(hours=30), datetime.date(2027, 1, 4)])
    book.active["B2"].number_format = "00000"
    book.active["E2"] = ArrayFormula("E2", "=SUM(B2:B2)")
    book.save(buffer := io.BytesIO())
    (row,) = scored(comity, "in.xlsx", buffer.getvalue())
    assert list(row.values())[:5] == ["hi", "00501", "30:00:00", "2027-01-04", ""]


def test_a_comma_in_a_weight_is_not_guessed_at(comity):
    Path("in.csv").write_text('text,toxic,weight\nyou fool,1,"2,500"\nthanks,0,3\n')
    assert "line 2: the comma" in comity("evaluate", "in.csv", "--model", "fast", code=1).err
    Path("in.csv").write_text('text,toxic,weight\nyou fool,1,"2,500"\nthanks,0,"0,5"\n')
    assert read_examples(["in.csv"], ReadOptions(), LabelOptions()).weights.tolist() == [2.5, 0.5]
