"""The columns that a policy decides, and the rows that could not be scored."""

import json
from pathlib import Path

import pytest

from comity.tables.formats import open_table
from comity.tables.locations import Location
from comity.tables.table import ReadOptions
from samples import KIND, RUDE, read_csv, write_csv

FAST = ("--model", "fast")
TEXTS = [KIND, RUDE, "Visit goldseller today", "Das ist wirklich nicht mein Problem heute."]


def test_rows_get_what_the_library_gives(comity, fast):
    write_csv("in.csv", [{"text": text} for text in TEXTS])
    Path("ours.toml").write_text('deny = ["goldseller"]')
    comity("score", "in.csv", "-o", "out.csv", "--policy", "ours.toml", *FAST)
    results = fast.with_policy("ours.toml").classify_many(TEXTS)
    written = [(row["language"], row["action"]) for row in read_csv("out.csv")]
    assert written == [(result.language, result.action) for result in results]
    assert written[0] == ("en", "allow") and written[2][1] == "block"


@pytest.mark.parametrize("form", ["csv", "json", "parquet", "xlsx"])
def test_keep_writes_only_those_rows(comity, form):
    write_csv("in.csv", [{"id": n, "text": text} for n, text in enumerate([RUDE, KIND, "", KIND])])
    comity("score", "in.csv", "-o", f"all.{form}", *FAST)
    for source, keep, texts in [("all", "allow", [KIND] * 2), ("allow", "review,block", [])]:
        ran = comity("score", f"{source}.{form}", "-o", f"{keep}.{form}", "--keep", keep, *FAST)
        assert "left out by --keep 2" in " ".join(ran.err.split())
        with open_table(Location(f"{keep}.{form}"), ReadOptions()) as table:
            assert [row[1] for _, row in table.rows()] == texts


def test_a_row_that_was_not_scored_never_looks_clean(comity):
    cells = [KIND, " ", None, {"odd": RUDE}, "a " * 2**19 + RUDE]
    Path("in.jsonl").write_text("".join(json.dumps({"text": c}) + "\n" for c in cells) + "{\n")
    ran = comity("score", "in.jsonl", "--skip-broken", "--report", "report.html", *FAST)
    rows = list(map(json.loads, ran.out.splitlines()))
    verdicts = [(row["toxic_score"], row["flagged"], row["action"]) for row in rows]
    assert verdicts[1:] == [(None, None, "review")] * 4
    summary = " ".join(ran.err.split())
    for count in ("with no text 2", "too long or not text 2", "broken, skipped 1", "review 4"):
        assert count in summary
    page = Path("report.html").read_text()
    assert "in.jsonl" in page and "Skipped rows</dt><dd>1" in page


def test_another_policy_is_not_taken_for_work_already_done(comity):
    write_csv("in.csv", [{"text": TEXTS[2]}])
    Path("ours.toml").write_text('deny = ["goldseller"]')
    comity("score", "in.csv", "-o", "out/", *FAST)
    comity("score", "in.csv", "-o", "out/", "--policy", "ours.toml", *FAST)
    assert read_csv("out/in.csv")[0]["action"] == "block"
