import csv
import json
import os
import signal
import subprocess
import sys
import tomllib

import httpx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

from comity import Policy
from comity.errors import InputError
from comity.review.outcome import outcome
from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.table import ReadOptions
from reviews import POLICY, answer_by_word, app_of, current_text, half_rude, review_of
from samples import KIND, RUDE, read_csv, write_csv

AWKWARD = ["=1+1", "'=x", "-5", "@a b", "\tx", "+ a", 'a "b";c,\r\nd', "text", "0", "😀\0", " é "]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def client_of(review, **options):
    return TestClient(app_of(review, **options), base_url="http://127.0.0.1")


def next_answer(client, labels=()):
    return {"id": client.get("/state").json()["current"]["id"], "labels": list(labels)}


@settings(max_examples=25)
@given(st.lists(st.text("=+-@'\",;\t\r\n a1é", max_size=6), max_size=6))
@example(AWKWARD)
def test_texts_run_as_no_formula_and_are_read_back_unchanged(tmp_path_factory, texts):
    path, texts = tmp_path_factory.mktemp("review") / "labels.csv", [*texts, "plain"]
    review = review_of(texts, path)
    answer_by_word(review, len(review.comments))
    assert not any(row["text"].lstrip().startswith(("=1", "@a", "+ a")) for row in read_csv(path))
    rows = read_examples([str(path)], ReadOptions(), LabelOptions())
    assert rows.labels == ("toxic",)
    assert rows.texts == review.labelled()[0].texts
    assert rows.weights.sum() == sum(bool(text.strip()) for text in texts)
    assert len(review_of(texts, path).answers) == len(rows)


def test_a_restart_goes_on_as_if_it_had_not_stopped(path, tmp_path):
    unbroken = review_of(half_rude(300), tmp_path / "unbroken.csv")
    answer_by_word(unbroken, 50)
    for count in (7, 20, 23):
        answer_by_word(review_of(half_rude(300), path), count)
    resumed, expected = (review_of(half_rude(300), path).labelled()[0], unbroken.labelled()[0])
    assert resumed.texts == expected.texts
    assert resumed.weights == pytest.approx(expected.weights)
    assert [float(row["weight"]) for row in read_csv(path)] == pytest.approx(expected.weights)


def test_a_file_that_a_spreadsheet_sorted_corrected_and_saved_resumes(path):
    answer_by_word(review_of(half_rude(50), path), 12)
    rows = read_csv(path)
    rows[0]["toxic"] = str(1 - int(rows[0]["toxic"]))
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        cells = ([cell.replace(".", ",") for cell in row.values()] for row in rows[::-1])
        csv.writer(file, delimiter=";").writerows([rows[0], *cells])
    resumed = review_of(half_rude(50), path).labelled()[0]
    assert resumed.targets[:, 0].tolist() == [float(row["toxic"]) for row in rows]
    assert resumed.weights == pytest.approx([float(row["weight"]) for row in rows])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rows: [{"text": "mine", "toxic": 1, "weight": 1}], "is not a review's"),
        (lambda rows: [row | {"my notes": "x"} for row in rows], "is not a review's"),
        (lambda rows: [rows[0] | {"review_id": "r0-1"}], "review of other comments"),
        (lambda rows: [rows[0] | {"toxic": "maybe"}], "line 2: a label must be"),
        (lambda rows: [rows[0] | {"one_in": "0"}], "line 2: a label must be"),
        (lambda rows: rows + rows[:1], "review_id twice"),
    ],
)
def test_a_file_that_is_not_this_reviews_is_left_alone(comity, path, damage, message):
    write_csv("in.csv", [{"text": text} for text in half_rude(9)])
    answer_by_word(review_of(half_rude(9), path), 3)
    before = write_csv(path, damage(read_csv(path))).read_bytes()
    assert message in comity("review", "in.csv", "-o", path, "--model", "fast", code=1).err
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["in.csv", "-o", "in.csv"], "would overwrite an input"),
        (["in.csv", "-o", "new.xlsx"], "ends in .csv"),
        (["empty.csv", "-o", "new.csv"], "has no comments"),
        (["in.csv", "-o", "new.csv", "--labels", "toxic,Weight"], "cannot be called 'Weight'"),
        (["in.csv", "-o", "new.csv", "--labels", "=x"], "cannot be called"),
        (["in.csv", "-o", "labels.csv", "--labels", "spam"], "has the labels toxic"),
        (["in.csv", "-o", "new.csv", "--rows", "0"], "1 or more"),
        (["in.csv", "-o", "new.csv", "--host", "0.0.0.0"], "needs an API key"),
    ],
)
def test_mistakes_on_the_command_line_are_named(comity, path, monkeypatch, options, message):
    monkeypatch.delenv("COMITY_API_KEY", raising=False)
    write_csv("in.csv", [{"text": text} for text in half_rude(9)])
    write_csv("empty.csv", [{"text": " "}])
    answer_by_word(review_of(half_rude(9), path), 1)
    assert message in comity("review", *options, "--model", "fast", code=1).err
    assert not os.path.exists("new.csv")


def test_a_second_review_of_one_file_overwrites_nothing(path):
    first, second = review_of(half_rude(9), path), review_of(half_rude(9), path)
    answer_by_word(first, 2)
    with pytest.raises(InputError, match="another program changed"):
        second.answer([1.0])
    assert len(read_csv(path)) == 2


def test_a_full_disk_loses_no_label_and_shows_no_next_comment(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    client = client_of(review_of(half_rude(9), path))
    client.post("/answer", json=next_answer(client)).raise_for_status()
    answer, before = next_answer(client), path.read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        assert "not saved" in client.post("/answer", json=answer).json()["error"]["message"]
    assert (next_answer(client), path.read_bytes()) == (answer, before)
    assert client.post("/answer", json=answer).json()["answered"] == 2


@pytest.mark.parametrize(
    ("headers", "change", "code"),
    [
        ({"Host": "elsewhere.example"}, {}, 403),
        ({"Content-Type": "text/plain"}, {}, 400),
        ({"Sec-Fetch-Site": "same-site"}, {}, 400),
        ({}, {"id": "another"}, 409),
        ({}, {"labels": ["spam"]}, 400),
        ({}, {"labels": "toxic"}, 400),
        ({}, {"labels": ["x" * 20_000]}, 413),
    ],
)
def test_a_bad_request_labels_nothing(path, headers, change, code):
    client = client_of(review_of(half_rude(9), path))
    reply = client.post("/answer", json=next_answer(client) | change, headers=headers)
    assert reply.status_code == code
    assert not path.exists()


def test_a_key_guards_reading_and_labelling(path):
    client = client_of(review_of(half_rude(9), path), keys=["s3cret"])
    replies = [*map(client.get, ["/state", "/results"]), *map(client.post, ["/answer", "/undo"])]
    assert [reply.status_code for reply in replies] == [403] * 4
    assert client.get("/state?key=s3cret").json()["answered"] == 0


def test_results_with_no_answers_or_for_a_new_label_keep_the_policy(path):
    review = review_of(half_rude(200), path, ("toxic", "spam"))
    assert Policy(**client_of(review).get("/results").json()["policy"]).block == POLICY.block
    answer_by_word(review, 80)
    toxic, spam = (found := outcome(review, POLICY)).findings
    assert toxic.is_suggested and not spam.is_suggested
    assert found.policy.review == {"toxic": 0.15, "threat": 0.4}
    text = current_text(review)
    review.answer([1.0, 0.0])
    review.undo()
    assert (current_text(review), len(read_csv(path))) == (text, 80)


def test_the_kinds_of_toxic_do_not_hold_what_its_new_threshold_allows(path):
    policy = Policy(review={"insult": 0.2, "obscene": 0.2, "threat": 0.2}, block={"insult": 0.9})
    review = review_of(half_rude(200), path)
    assert outcome(review, policy).policy == policy
    answer_by_word(review, 80)
    offered = outcome(review, policy).policy
    assert offered.review == {"toxic": 0.15, "threat": 0.2}
    assert offered.block["insult"] == 0.9


def test_the_command_from_comments_to_a_policy_and_to_evaluate(comity, path):
    # A quarter of the abuse is plain to the model, and the rest, often repeated, is not.
    texts = [f"{text} {n}" for n in range(20) for text in (RUDE, KIND, *["Nice, gg."] * 3)]
    texts[1] = f"{KIND} Спасибо за помощь, это очень хорошая и полезная статья для всех нас."
    write_csv("in.csv", [{"comment": text} for text in texts])
    command = [sys.executable, "-m", "comity", "review", "in.csv", "-o", path, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"COMITY_API_KEY": ""}
    with subprocess.Popen([*command, "--model", "fast"], env=environment, **pipes) as process:
        try:
            assert "60 different comments stand for 100 rows" in process.stderr.readline()
            assert "lacks the language of 1 of them" in process.stderr.readline()
            with httpx.Client(base_url=process.stderr.readline().split()[-1], timeout=60) as client:
                state = client.get("/state").json()
                while current := state["current"]:
                    labels = [] if KIND in current["text"] else ["toxic"]
                    answer = {"id": current["id"], "labels": labels}
                    state = client.post("/answer", json=answer).json()
        finally:
            process.send_signal(signal.SIGINT)
        policy, figures = process.communicate(timeout=60)
    assert process.returncode == 0
    assert "toxic" in tomllib.loads(policy)["review"]
    assert "review toxic" in figures and "comity train" in figures
    summary = json.loads(comity("evaluate", path, "--model", "fast", "--json").out)
    assert summary["labels"]["toxic"]["recall"] == pytest.approx(0.25)
