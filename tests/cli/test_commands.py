import json
import sys
from pathlib import Path

import pytest

from samples import KIND, RUDE


def test_check_prints_json(comity, default):
    for ran in (
        comity("check", "--json", RUDE, KIND),
        comity("check", "--json", stdin=f"\ufeff{RUDE}\r\n{KIND}".encode()),
    ):
        first, second = map(json.loads, ran.out.splitlines())
        assert first["scores"] == pytest.approx(default.classify(RUDE).scores, abs=1e-4)
        assert " ".join(second) == "scores labels flagged supported language action rule"
        assert not second["flagged"] and second["action"] == "allow"


def test_check_marks_words_and_cannot_steer_the_terminal(comity):
    out = comity("check", "\x1b[2J Hello. What an idiot.").out
    assert "idiot]" in out and "█" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "a", "--threshold", "rude=0.5"], "no label 'rude'"),
        (["check", "a", "--threshold", "high"], "takes a number"),
        (["check", "a", "--policy", "lax"], "default, strict, allow-swearing"),
        (["check", "a", "--model", "nowhere"], "no model"),
        (["score", "absent.csv"], "no file absent.csv"),
        (["score", "absent.csv", "-o", "out.doc"], "cannot tell what to write"),
        (["serve", "--host", "0.0.0.0"], "needs an API key"),
    ],
)
def test_errors_have_no_traceback(comity, arguments, says):
    err = comity(*arguments, code=1).err
    assert says in err and len(err.splitlines()) == 1


def test_a_missing_extra_is_named(comity, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "comity.server.running", raising=False)
    assert "'serve' extra" in comity("serve", code=1).err


def test_check_applies_a_policy(comity):
    Path("policy.toml").write_text('deny = ["goldseller"]')
    out = comity(
        "check", "--model", "fast", "--policy", "policy.toml", "Ask a g0ldseller", KIND
    ).out
    assert "[g0ldseller]" in out and "Action: block (deny:goldseller)" in out
    assert out.endswith("Action: allow\n")
