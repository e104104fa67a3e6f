"""Nested exports. Each holds the same three comments, of which only the second is rude."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from comity.tables.streams import zstd
from samples import KIND, RUDE, read_csv

FAST = ("--model", "fast")
TEXTS = [KIND, RUDE, "See you all on Friday, and thanks."]


def each(shape):
    return [shape(text) for text in TEXTS]


def said(text):
    return {"snippet": {"textDisplay": f"<b>{text}</b>", "textOriginal": text}}


def turns(*contents):
    return [{"role": "user", "content": content} for content in contents]


DOCUMENTS = {
    "beside other lists": {"users": [{"name": "a"}], "messages": each(lambda t: {"content": t})},
    "in an object": {"comments": each(lambda t: {"message": {"body": t, "emotes": []}})},
    "deep": {"data": {"issue": {"edges": each(lambda t: {"node": {"bodyText": t}})}}},
    "in styled pieces": {"messages": each(lambda t: {"text": [t[:21], {"text": t[21:]}]})},
    "with replies": {
        "items": each(lambda t: {"top": said(KIND), "replies": {"comments": [said(t)]}})
    },
    "with what it answers": {
        "feed": each(lambda t: {"post": {"text": t}, "reply": {"parent": {"text": RUDE}}})
    },
    "beside its post": each(lambda t: {"comment": {"content": t}, "post": {"body": RUDE}}),
    "of two kinds": each(
        lambda t: {"content": "", "reblog": {"content": t}} if t == RUDE else {"content": t}
    ),
    "by id": {"comments": {f"c{n}": {"text": text} for n, text in enumerate(TEXTS)}},
    "in chats": {"chats": [{"name": "a", "messages": each(lambda t: {"text": t})}]},
    "in pages": [{"items": [{"body": t} for t in page]} for page in (TEXTS[:2], TEXTS[2:])],
    "as strings": {"comments": TEXTS},
    "as lists": {"id": [1, 2, 3], "text": TEXTS},
    "as columns": {"id": {"0": 1, "1": 2, "2": 3}, "text": dict(enumerate(TEXTS))},
    "as rows": {"columns": ["id", "text"], "data": list(enumerate(TEXTS))},
}
LINES = {
    "turns": lambda t: {"messages": turns(KIND, t, KIND)},
    "turns in parts": lambda t: {"messages": turns([{"type": "text", "text": t}, {"url": "u"}])},
    "dialogue": lambda t: {"conversations": [{"from": "human", "value": t}]},
    "exchange": lambda t: {"prompt": KIND, "completion": t},
    "preferences": lambda t: {"chosen": turns(KIND), "rejected": turns(t)},
    "runs": lambda t: {"actions": [{"message": {"runs": [{"text": t[:21]}, {"text": t[21:]}]}}]},
    "cut short": lambda t: {"text": t[:11], "extended": {"full_text": t}},
    "headline": lambda t: {"title": t, "selftext": "" if t == RUDE else KIND},
}


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def flags(comity, name, *options):
    comity("score", name, "-o", "out.csv", *FAST, *options)
    return [row["flagged"] for row in read_csv("out.csv")]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_documents_records_are_found(comity, name):
    Path("in.json").write_text(json.dumps(DOCUMENTS[name], indent=1))
    assert flags(comity, "in.json") == ["false", "true", "false"]


@pytest.mark.parametrize("name", LINES)
def test_a_row_takes_its_worst_text_and_keeps_every_field(comity, name):
    write_lines("in.jsonl", records := each(LINES[name]))
    written = list(map(json.loads, comity("score", "in.jsonl", *FAST).out.splitlines()))
    assert [row["flagged"] for row in written] == [False, True, False]
    assert [row["action"] == "allow" for row in written] == [True, False, True]
    assert [{key: row[key] for key in records[0]} for row in written] == records


def test_nested_parquet_is_entered_too(comity):
    pq.write_table(pa.Table.from_pylist(each(LINES["turns"])), "in.parquet")
    assert flags(comity, "in.parquet") == ["false", "true", "false"]


def test_replies_count_however_late_the_first_one_comes(comity):
    rows = [{"body": "ok", "replies": ""}] * 600 + [{"body": "ok", "replies": [{"body": RUDE}]}]
    write_lines("in.jsonl", rows)
    assert flags(comity, "in.jsonl")[-2:] == ["false", "true"]


def test_a_script_around_a_document_is_passed_over(comity):
    Path("in").mkdir()
    records = each(lambda t: {"tweet": {"full_text": t}})
    Path("in/posts.js").write_text(f"window.archive.part0 = {json.dumps(records)};")
    assert flags(comity, "in") == ["false", "true", "false"]


def test_a_dump_with_a_long_window_and_no_format_in_its_name(comity):
    Path("in").mkdir()
    with zstd.open("in/RC.zst", "wt", options={zstd.CompressionParameter.window_log: 31}) as file:
        file.writelines(json.dumps({"body": text}) + "\n" for text in TEXTS)
    assert flags(comity, "in") == ["false", "true", "false"]
    comity("score", "in", "-o", "out/", *FAST)
    assert zstd.decompress(Path("out/RC.jsonl.zst").read_bytes()).count(b"\n") == 3


def test_doubtful_paths_are_listed_and_each_can_be_named(comity):
    document = {"posts": [{"text": KIND}], "comments": each(lambda t: {"says": [{"text": t}]})}
    Path("in.json").write_text(json.dumps(document))
    assert "'posts.text', 'comments.says.text'" in comity("score", "in.json", *FAST, code=1).err
    assert flags(comity, "in.json", "--text-column", "posts.text") == ["false"]
    for path in ("comments.says.text", "says.text"):
        assert flags(comity, "in.json", "--text-column", path) == ["false", "true", "false"]


def test_a_likely_field_that_is_not_read_is_named(comity):
    write_lines("in.jsonl", each(lambda t: {"text": KIND, "note": {"body": t}}))
    assert "'note.body'" in comity("score", "in.jsonl", *FAST).err
    assert flags(comity, "in.jsonl", "--text-column", "text,note.body")[1] == "true"


def test_one_record_is_one_row(comity):
    Path("in.json").write_text(json.dumps({"text": RUDE, "tags": [{"name": "a"}, {"name": "b"}]}))
    assert flags(comity, "in.json") == ["true"]


def test_text_escaped_byte_by_byte_is_scored_as_it_was_meant(comity):
    meant = "you’re a fücking idiot"
    write_lines("in.jsonl", [{"content": meant}, {"content": meant.encode().decode("latin-1")}])
    first, second = map(json.loads, comity("score", "in.jsonl", *FAST).out.splitlines())
    assert first["toxic_score"] == second["toxic_score"] and first["content"] != second["content"]


def test_a_document_larger_than_a_record_is_streamed(comity):
    records = [{"text": text, "padding": "x" * 2**20} for text in TEXTS * 3]
    Path("in.json").write_text(json.dumps({"messages": records}))
    comity("score", "in.json", "-o", "out.parquet", *FAST)
    assert pq.read_table("out.parquet")["flagged"].to_pylist() == [False, True, False] * 3


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("in.xml", "<posts><post>hi</post></posts>", "XML"),
        ("in.csv", '<?xml version="1.0"?>\n<posts/>', "XML"),
        ("in", "<!DOCTYPE html><p>text", "HTML"),
    ],
)
def test_a_format_that_is_not_read_is_named(comity, name, content, kind):
    Path(name).write_text(content)
    assert f"is {kind}, which is not read" in comity("score", name, *FAST, code=1).err
