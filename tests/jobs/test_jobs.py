import os
import subprocess
import sys
from pathlib import Path

import pytest

from comity import Classifier
from comity.atomic import replacing
from samples import KIND, RUDE, labelled_rows, read_csv, write_csv

FAST = ("--model", "fast")


@pytest.fixture
def inputs(comity):
    Path("in/more").mkdir(parents=True)
    names = ["a.csv", "b.csv", "more/a.csv"]
    return [write_csv(Path("in", name), labelled_rows(5, seed)) for seed, name in enumerate(names)]


@pytest.fixture
def scored(monkeypatch):
    """The sizes of the batches that get scored; the third is interrupted."""
    sizes, judge = [], Classifier.judge

    def counting(self, texts):
        sizes.append(len(texts))
        if len(sizes) == 3:
            raise KeyboardInterrupt
        return judge(self, texts)

    monkeypatch.setattr(Classifier, "judge", counting)
    return sizes


@pytest.mark.parametrize("output", ["out/", "out.csv"])
def test_an_interrupted_job_resumes(comity, inputs, scored, output):
    comity("score", "in", "-o", output, *FAST, code=130)
    ran = comity("score", "in", "-o", output, *FAST)
    assert len(scored) == 4 and "10 rows were already scored" in ran.err
    written = sorted(Path("out").rglob("*.csv")) or [output]
    texts = [
        [row["text"] for path in paths for row in read_csv(path)] for paths in (written, inputs)
    ]
    assert texts[0] == texts[1] and len(list(Path().iterdir())) == 2


def test_a_changed_input_or_option_is_scored_again(comity, inputs):
    comity("score", "in", "-o", "out", *FAST)
    write_csv(inputs[0], [{"text": RUDE}])
    assert "10 rows were already" in comity("score", "in", "-o", "out", *FAST).err
    assert [row["text"] for row in read_csv("out/a.csv")] == [RUDE]
    assert "already" not in comity("score", "in", "-o", "out", "--threshold", "0.9", *FAST).err


def test_an_input_is_never_overwritten(comity, inputs):
    before = inputs[0].read_bytes()
    os.symlink("in/a.csv", "link.csv")
    for arguments in (
        ["in/a.csv", "-o", "in/../in/a.csv"],
        ["in/a.csv", "-o", "link.csv"],
        ["in/a.csv", "-o", "in"],
        ["in/a.csv", "-o", Path("in/a.csv").absolute().as_uri()],
        ["in/a.csv", "-o", "out.csv", "--report", "in/a.csv"],
        ["in/a.csv", "in/more/a.csv", "-o", "out/"],
    ):
        assert "would overwrite" in comity("score", *arguments, *FAST, code=1).err
    assert "inside the input" in comity("score", "in", "-o", "in/out", *FAST, code=1).err
    assert inputs[0].read_bytes() == before


def test_the_draft_of_a_killed_job_is_cleared(comity, inputs):
    Path(".0123abcd.part.out.csv").write_text("half")
    comity("score", inputs[0], "-o", "out.csv", *FAST)
    assert sorted(os.listdir()) == ["in", "out.csv"]


def test_uris_are_read_and_written(comity, inputs):
    comity("score", Path("in").absolute().as_uri(), "-o", Path("out").absolute().as_uri(), *FAST)
    assert len(read_csv("out/more/a.csv")) == 5


def test_the_summary_and_the_report(comity):
    texts = [f"{RUDE} <script>x</script>", KIND, " ", "Das ist wirklich nicht mein Problem heute."]
    write_csv("in.csv", [{"id": 1, "text": text} for text in texts])
    ran = comity("score", "in.csv", "-o", "out.csv", "--report", "report.html", *FAST)
    lines = [" ".join(line.split()) for line in ran.err.splitlines()]
    assert {"rows 4", "flagged 1 25.0%", "in other languages 1 25.0%", "with no text 1 25.0%"} <= {
        *lines
    }
    assert read_csv("out.csv")[2]["toxic_score"] == ""
    page = Path("report.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page and "<svg" in page


def test_two_writers_of_one_output_keep_their_drafts(tmp_path):
    with replacing(tmp_path / "out.csv") as slow:
        slow.write_text("slow")
        with replacing(tmp_path / "out.csv") as quick:
            quick.write_text("quick")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["slow"]


@pytest.mark.parametrize("name", ["all.csv", "all.jsonl.gz", "all.json", "all.parquet", "all.xlsx"])
def test_earlier_output_in_a_folder_is_not_scored_again(comity, inputs, name):
    for _ in range(2):
        ran = comity("score", "in", "-o", f"in/{name}", *FAST)
    assert f"earlier outputs, such as {name}" in ran.err and "rows 15" in " ".join(ran.err.split())


def test_a_folder_of_outputs_alone_is_scored_again(comity, inputs):
    comity("score", "in", "-o", "out/", *FAST)
    comity("score", "out", "-o", "again.csv", *FAST)
    assert len(read_csv("again.csv")) == 15


def test_a_linked_folder_is_read_once(comity, inputs):
    Path("elsewhere").mkdir()
    write_csv("elsewhere/c.csv", [{"text": RUDE}])
    os.symlink("../elsewhere", "in/linked")
    os.symlink(".", "in/loop")
    comity("score", "in", "-o", "out.csv", *FAST)
    assert len(read_csv("out.csv")) == 16


def test_the_report_is_written_though_the_reader_has_gone(comity, inputs):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "comity", "score", "in", "--report", "report.html", *FAST]
    subprocess.run(command, stdout=writer, check=True)
    os.close(writer)
    assert "<svg" in Path("report.html").read_text()
