import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from comity.tables.streams import zstd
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
