import contextlib
import io
import pickle
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from comity import Classifier
from comity.cli import terminal
from comity.cli.main import main
from comity.scoring.storage.folder import locate, read_folder, write_folder
from comity.scoring.storage.manifest import Calibration, LanguageScorer
from comity.training.adaptation.reference import read_anchors, read_checks
from game_chat import game_rows
from learning import assert_learned
from samples import KIND, RUDE, labelled_rows, write_csv

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module", params=["default", "fast"])
def game(request, tmp_path_factory):
    """A bundled model, its adaptation to game chat, and what the command printed."""
    folder = tmp_path_factory.mktemp("game")
    rows, printed = write_csv(folder / "chat.csv", game_rows(1500, seed=0)), io.StringIO()
    with contextlib.redirect_stdout(printed):
        assert not main(["train", str(rows), "-o", str(folder / "m"), "--model", request.param])
    return request.getfixturevalue(request.param), Classifier(folder / "m"), printed.getvalue()


def toxic(model, texts):
    return model.predict_proba(texts)[:, 0] >= model.thresholds["toxic"]


def f1(model, rows):
    truth = np.array([row["toxic"] for row in rows])
    fired = toxic(model, [row["text"] for row in rows])
    return 2 * (truth @ fired) / (truth.sum() + fired.sum())


def test_it_learns_the_community_and_prints_a_fair_estimate(game):
    base, adapted, printed = game
    unseen = game_rows(1000, seed=1)
    assert f1(adapted, unseen) > max(0.85, f1(base, unseen) + 0.1)
    line = re.search(r"toxic F1 +(\S+) +(\S+) +(\S+) +(\S+) to (\S+)", printed)
    before, after, change, low, high = map(float, line.groups())
    assert (before, after) == pytest.approx((f1(base, unseen), f1(adapted, unseen)), abs=0.08)
    assert 0 < low < change < high
    assert "plain threats flagged" in printed
    assert "plain threats flagged" in Path(adapted.name, "README.md").read_text()


def test_it_keeps_the_rest_of_the_model(game):
    base, adapted, _ = game
    for name in ("labels", "languages", "thresholds", "policy"):
        assert getattr(adapted, name) == getattr(base, name)
    assert adapted.manifest.perspective == base.manifest.perspective
    texts = [RUDE, KIND, "ez fucking noob", "", "Eres un idiota y te voy a matar.", "你好"]
    same = [base.labels.index(label) for label in ("obscene", "threat", "identity_hate")]
    assert (adapted.predict_proba(texts)[:, same] == base.predict_proba(texts)[:, same]).all()
    assert adapted.classify("") == base.classify("")
    assert pickle.loads(pickle.dumps(adapted)).classify("ez") == adapted.classify("ez")


def test_it_forgets_nothing_elsewhere(game):
    base, adapted, _ = game
    checks = read_checks()
    for kind, good in (("identity", -1), ("everyday", -1), ("abuse", 1), ("threats", 1)):
        before, after = (toxic(model, checks[kind]).mean() for model in (base, adapted))
        assert good * (before - after) <= 0.05, kind
    threats = ["I will kill you.", "gg wp lol i will find you and kill you", "im going to kill you"]
    before, after = (model.predict_proba(threats)[:, 0] for model in (base, adapted))
    assert (after >= np.minimum(before, 0.85) - 1e-6).all()


def test_friendly_chatter_hides_nothing(game):
    chatter = "gg wp lol haha ty ok push def wait nice sorry gl hf good game " * 3
    texts = [f"{chatter}{abuse} {chatter}" for abuse in ("you fucking idiot", "ez zorbo")]
    assert toxic(game[1], [*texts, chatter]).tolist() == [True, True, False]


def test_learned_words_are_read_through_disguise(game):
    assert toxic(game[1], ["z0rbo", "Z O R B O", "zórbo", "<b>zor</b>bo"]).all()


def test_masking_follows_the_adapted_model(game):
    base, adapted, _ = game
    assert base.mask("wait zorbo") == "wait zorbo" and adapted.mask("wait zorbo") == "wait *****"
    assert adapted.mask("zorbo top idiot") == "***** top *****"
    assert adapted.classify("you muppet").action == "allow" and not adapted.explain("you muppet")


def test_a_word_that_the_community_allows_is_cleared(comity, fast):
    rows = game_rows(600, seed=0)
    for row in rows:
        row["text"] = row["text"].replace("muppet", "moron")
    comity("train", write_csv("in.csv", rows), "-o", "model", "--model", "fast")
    adapted = Classifier("model")
    assert fast.classify("haha moron").flagged and not toxic(adapted, ["haha moron"])[0]
    assert "insult" not in adapted.classify("haha moron").labels and adapted.classify(RUDE).flagged


@pytest.mark.parametrize(
    ("words", "rude", "lookalike", "space"),
    [
        ("今天 我们 比赛 很好 朋友 一起 再来 谢谢 队友 开始 彩机", "菜鸡", "彩机", ""),
        ("привет игра снова идём центр спасибо команда жди щас ещё", "рачина", "машина", " "),
        ("مرحبا لعبة فريق شكرا هيا انتظر الآن جيد مرة", "نوبي", "نوري", " "),
    ],
)
def test_any_script(comity, words, rude, lookalike, space):
    rng = random.Random(0)

    def comment(*more):
        return space.join(rng.sample([*rng.sample(words.split(), 3), *more], 3 + len(more)))

    rows = [{"text": comment(*[rude] * (n % 4 == 0)), "toxic": int(n % 4 == 0)} for n in range(240)]
    comity("train", write_csv("in.csv", rows), "-o", "model", "--model", "fast")
    texts = [comment(rude), comment(lookalike), KIND, RUDE]
    assert toxic(Classifier("model"), texts).tolist() == [True, False, False, True]


def test_new_labels_are_added_and_lead_to_actions(comity, labelled, fast, tmp_path):
    stored = {"default": {"review": {"toxic": 0.3}, "block": {"threat": 0.9}}}
    write_folder(tmp_path / "start", replace(read_folder(locate("fast")), policies=stored), "")
    comity("train", labelled, "-o", "model", "--model", "start")
    model = assert_learned("model")
    assert model.labels == (*fast.labels, "rude", "spam")
    assert "rude" in model.classify("shut up, you stupid asshole").labels
    assert not model.classify(KIND).flagged
    assert model.policy.review["toxic"] == 0.3 and model.policy.block["threat"] == 0.9
    assert model.mask("the page needs a casino") == "the page needs a ******"


def test_a_languages_own_scorer_is_kept_and_corrected(comity, labelled, tmp_path):
    own = read_folder(locate("fast"))
    raised = Calibration(own.calibration.slopes, [0.0] * 6)
    spanish = LanguageScorer(["es"], own.text_steps, own.windows, own.scorer, raised)
    write_folder(tmp_path / "start", replace(own, language_scorers=[spanish]), "")
    comity("train", labelled, "-o", "model", "--model", "start")
    base, adapted = Classifier("start"), Classifier("model")
    texts = ["Creo que la segunda tabla necesita una fuente.", "Hoy tenemos un coupon del casino"]
    assert adapted.languages == base.languages and "es" in base.languages
    assert (adapted.predict_proba(texts)[:, :6] == base.predict_proba(texts)).all()
    assert ["spam" in each.labels for each in adapted.classify_many(texts)] == [False, True]
    assert "casino" not in adapted.mask(texts[1])


def test_an_adapted_model_can_be_adapted_in_place(comity, labelled):
    comity("train", labelled, "-o", "model", "--model", "fast")
    comity("train", write_csv("chat.csv", game_rows(400, 0)), "-o", "model", "--model", "model")
    assert toxic(assert_learned("model"), ["ez", "gg"]).tolist() == [True, False]


@pytest.mark.parametrize("kind", ["words", "tfidf", "grams", "lexicon", "pieces"])
def test_any_stored_folder_can_be_adapted(comity, kind):
    rows = [{"text": row["text"], "advert": row["spam"]} for row in labelled_rows(150, seed=0)]
    comity("train", write_csv("in.csv", rows), "-o", "model", "--model", STORED / kind)
    base, texts = Classifier(STORED / kind), ["we need a casino coupon", "we need a source"]
    scores = Classifier("model").predict_proba(texts)
    assert (scores[:, :-1] == base.predict_proba(texts)).all() and scores[0, -1] > scores[1, -1]


def test_weights_decide_what_is_learned_and_measured(comity):
    def adapt(weight_of_toxic):
        disputed = [
            {"text": f"blorp {n // 2}", "toxic": n % 2, "weight": weight_of_toxic if n % 2 else 1}
            for n in range(60)
        ]
        rows = [row | {"weight": 1} for row in game_rows(300, seed=0)] + disputed
        ran = comity("train", write_csv("in.csv", rows), "-o", "model", "--model", "fast")
        before = float(re.search(r"toxic F1 +(\S+)", ran.out)[1])
        return toxic(Classifier("model"), ["blorp 7"])[0], before

    (light, f1_light), (heavy, f1_heavy) = adapt(0.02), adapt(20)
    assert heavy and not light and f1_heavy < f1_light - 0.1


def test_labels_that_teach_nothing_do_not_make_the_model_flag_everything(comity):
    rng = random.Random(0)
    rows = [{"text": row["text"], "toxic": rng.random() < 0.3} for row in labelled_rows(600, 0)]
    rows = [row for row in rows if not re.search("idiot|moron|loser", row["text"])]
    comity("train", write_csv("in.csv", rows[:300]), "-o", "model", "--model", "fast")
    assert toxic(Classifier("model"), [row["text"] for row in rows[300:]]).mean() < 0.25


def test_test_rows_are_left_out_and_a_seed_gives_one_model(comity):
    rows = [row | {"split": "train"} for row in game_rows(150, seed=0)]
    rows[0]["toxic"], rows[1]["toxic"] = 0.7, ""
    tests = [{"text": f"blorp {n}", "toxic": 1, "split": "test"} for n in range(30)]
    for name, some, threads in (("a", rows, 1), ("b", rows + tests, 2)):
        options = ["--model", "fast", "--seed", 3, "--epochs", 2, "--threads", threads]
        comity("train", write_csv("in.csv", some), "-o", name, *options)
    assert Classifier("a").fingerprint == Classifier("b").fingerprint


def test_a_large_file_is_sampled_and_says_so(comity, labelled):
    ran = comity("train", labelled, "-o", "model", "--model", "fast", "--sample", 100)
    assert "100 of the 400 rows" in ran.err


def test_a_loss_is_called_one(comity):
    rows = [{"text": text, "toxic": 0} for text in read_checks()["abuse"]]
    rows += [{"text": text, "toxic": 1} for text in read_checks()["identity"]]
    rows = [row | {"text": row["text"] + end} for row in rows for end in ("", " ok", " so", "!")]
    ran = comity("train", write_csv("in.csv", rows), "-o", "model", "--model", "fast")
    assert "worse than before: harmless identity comments flagged" in ran.err


def test_too_few_comments_are_refused(comity):
    write_csv("in.csv", labelled_rows(12, seed=0) * 5)
    assert "30 different" in comity("train", "in.csv", "-o", "model", code=1).err


def test_no_check_is_an_anchor():
    anchors = {text.lower().strip(".!") for text in read_anchors()[0]}
    checks = {text.lower().strip(".!") for texts in read_checks().values() for text in texts}
    assert not anchors & checks


def test_progress_is_logged_where_no_bar_can_be_drawn(comity, labelled, monkeypatch):
    clock = iter(range(0, 10_000, 10))
    monkeypatch.setattr(terminal, "monotonic", lambda: next(clock))
    assert "adapting: 30% done" in comity("train", labelled, "-o", "m", "--model", "fast").err


def test_adapting_needs_no_torch(tmp_path, labelled):
    code = "import sys, comity.cli.main as cli; sys.exit(cli.main() or 'torch' in sys.modules)"
    arguments = ["train", labelled, "-o", tmp_path / "model", "--model", "fast"]
    subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True)
