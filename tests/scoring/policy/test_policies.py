import pickle
import tomllib
from pathlib import Path

import pytest

from comity import Classifier, InputError, InputTypeError, Policy
from samples import KIND, RUDE

SPANISH = "Muchas gracias por arreglar la tabla, ahora se lee muy bien."
FILE = """allow = ["noob"]  # Never counts.
deny = ["göldseller"]
quotes = "ignore"
[review]
toxic = 0.25
[block]
toxic = 0.85
threat = 0.6
"""


@pytest.mark.parametrize("saved", [FILE, "\ufeff" + FILE.replace("\n", "\r\n")])
def test_a_policy_file_is_read_as_people_save_it(fast, tmp_path, saved):
    (path := tmp_path / "policy.toml").write_bytes(saved.encode())
    policy = fast.with_policy(path).policy
    assert policy.as_dict() == tomllib.loads(FILE) == tomllib.loads(policy.as_toml())
    assert fast.with_policy(str(path)).policy == fast.with_policy(policy).policy == policy


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ('denny = ["a"]', "'denny' .did you mean 'deny'.*allow, deny, quotes, review, block"),
        ('quotes = "skip"', "quotes cannot be 'skip'.*count, ignore"),
        ("[block]\ntoxicity = 0.5", "block.toxicity .*'toxic'.*threat, insult"),
        ("[review]\ntoxic = 25", "review.toxic must be a number over 0 and at most 1"),
        ("[review]\ntoxic = true", "review.toxic must be"),
        ("[review]\ntoxic = nan", "review.toxic must be"),
        ('[review]\ndeny = ["a"]', r"Move deny above \[review\]"),
        ("review = 0.5", "review must be a table.*toxic, severe_toxic"),
        ('deny = "spam"', "deny must be a list"),
        ("deny = [1488]", "deny holds 1488"),
        ('allow = ["\u200b"]', "allow holds"),
        ('deny = ["\u0301"]', "deny holds"),
        ("deny = [spam]", "not valid TOML.*line 1"),
    ],
)
def test_a_mistake_gets_its_key_and_the_choices(fast, tmp_path, content, says):
    (path := tmp_path / "policy.toml").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"policy.toml.*{says}"):
        fast.with_policy(path)


def test_an_unknown_preset_gets_the_choices(fast):
    with pytest.raises(InputError, match="default, strict, allow-swearing"):
        fast.with_policy("stirct")
    with pytest.raises(InputTypeError):
        fast.with_policy(3)


def test_the_sternest_rule_decides_and_unnamed_labels_do_nothing(fast):
    def decided(**tables):
        result = fast.with_policy(tables).classify(RUDE)
        assert result.flagged
        return result.action, result.rule

    score = fast.classify(RUDE).scores["insult"]
    assert decided(review={"toxic": 0.01}, block={"insult": score}) == ("block", "block:insult")
    assert decided(review={"toxic": 0.01}, block={"threat": 1}) == ("review", "review:toxic")
    assert decided(block={"threat": 1}) == ("allow", None)


def test_a_policy_without_tables_has_the_default_ones(fast):
    policy = fast.with_policy(Policy(deny=("spam",))).policy
    assert (policy.review, policy.block) == (fast.policy.review, fast.policy.block)


@pytest.mark.parametrize("policy", ["default", "strict", "allow-swearing", {"review": {}}])
def test_what_was_not_checked_is_never_allowed(fast, policy):
    verdicts = fast.with_policy(policy).judge([KIND, SPANISH, "", "\u200b "])
    assert verdicts.actions == ["allow", "review", "review", "review"]
    assert verdicts.rules[2:] == ["unscored"] * 2
    assert verdicts.supported.tolist()[:2] == [True, False]


def test_a_language_hint_replaces_detection(fast):
    result = fast.classify(KIND, language="pt-BR")
    assert (result.language, result.supported, result.rule) == ("pt", False, "unsupported")
    assert fast.classify(SPANISH, language="EN_us").supported
    with pytest.raises(InputError, match="language must be a tag"):
        fast.classify_many([KIND], language="plain English")


@pytest.mark.parametrize(
    "quoted",
    [
        "> {}\n",
        "Hi\r\n>> {}\r\n",
        "&gt; {}\n\n",
        "\ufeff> {}\n",
        "＞{}\n",
        "> Hi<br />> {}<br/>",
        '<span class="quote">&gt;{}</span><br>',
        '<p dir="auto">&gt; {}</p>',
        "[quote]{}[/quote]",
        '[QUOTE="Sam, post: 12"][quote=Al]Hi[/quote]\n{}[/QUOTE]',
        '<blockquote class="reply"><p>{}</p></blockquote>',
    ],
)
def test_quotes_count_unless_ignored(fast, quoted):
    ignoring, text = fast.with_policy({"quotes": "ignore"}), quoted.format(RUDE) + KIND
    assert fast.classify(text).action != "allow"
    assert ignoring.classify(text).rule == "quotes:ignore" and ignoring.mask(text) == text
    reply = quoted.format(RUDE) + "Shut up, you fucking idiot."
    assert RUDE in ignoring.mask(reply) and "fucking" not in ignoring.mask(reply)


@pytest.mark.parametrize(
    "text",
    [
        "[quote]{}",
        "{}[/quote]",
        "<blockquote>{}[/quote]",
        "[quote]Hi[/quote]{}[quote]Hi[/quote]",
        ">:( {}",
        ">>1234 {}",
        ">!{}!<",
        "1 > 0. {}",
        "> Hi\r{}",
        "> Hi<br>{}",
    ],
)
def test_what_only_looks_like_a_quote_counts(fast, text):
    assert fast.with_policy({"quotes": "ignore"}).classify(text.format(RUDE)).action != "allow"


def test_every_way_of_scoring_agrees_and_pickles(fast):
    model = fast.with_policy(tomllib.loads(FILE))
    texts = [RUDE, KIND, "gg noob", "goldseller", f"> {RUDE}\nNo.", SPANISH, ""] * 400
    verdicts = pickle.loads(pickle.dumps(model)).with_threads(2).judge(texts)
    assert verdicts.scores == pytest.approx(model.predict_proba(texts), abs=1e-4)
    assert verdicts.rules == [model.classify(text).rule for text in texts[:7]] * 400
    assert [result.action for result in model.classify_many(texts)] == verdicts.actions
    assert pickle.loads(pickle.dumps(verdicts)).actions == verdicts.actions
    assert len(model.judge([])) == 0 and fast.policy.deny == ()


def test_a_model_with_other_labels_gets_presets_from_its_own_thresholds():
    model = Classifier(Path(__file__).parents[2] / "stored" / "words")
    default, strict = model.policy, model.with_policy("strict").policy
    assert default.review == model.thresholds
    for label in model.labels:
        assert strict.review[label] < default.review[label] < default.block[label]
        assert 0.5 <= strict.block[label] <= default.block[label]


def test_the_bundled_presets(model):
    default, strict = model.policy, model.with_policy("strict").policy
    for label, threshold in model.thresholds.items():
        assert strict.review[label] < default.review[label] <= threshold
    assert all(strict.block[label] <= default.block[label] for label in default.block)
    texts = [KIND, "Holy shit, this is a great update!", "Fuck you, you stupid fucking idiot."]
    assert model.with_policy("allow-swearing").judge(texts).actions == ["allow", "allow", "block"]
    assert model.judge(texts).actions[::2] == ["allow", "block"]
