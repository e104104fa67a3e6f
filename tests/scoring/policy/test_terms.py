import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import KIND, RUDE

DISGUISED = {
    "goldseller": [
        *["GoldSeller", "g0lds3ll3r", "9o1d$e11er", "goooooldsellerrrr", "goldseler", "goIdseIIer"],
        *["g o l d s e l l e r", "g.o.l.d.s.e.l.l.e.r", "g. o. l. d. s. e. l. l. e. r"],
        *["gold seller", "gold_seller", "gold|seller", "gold💰seller", "g*lds*ller"],
        *[
            "gоldsеllеr",
            "ｇｏｌｄｓｅｌｌｅｒ",
            "𝐠𝐨𝐥𝐝𝐬𝐞𝐥𝐥𝐞𝐫",
            "ɢᴏʟᴅsᴇʟʟᴇʀ",
            "🅶🅾🅻🅳🆂🅴🅻🅻🅴🆁",
            "ⓖⓞⓛⓓⓢⓔⓛⓛⓔⓡ",
        ],
        *["gøldséllèr", "g̶o̶l̶d̶s̶e̶l̶l̶e̶r̶", "gold\u200bsel\u00adler", "gold\x00seller"],
    ],
    "scam": ["5cam", "$c@m", "s c a m", "s-c-4-m", "sc.am", "scaam", "scamm", "SCAΜ", "sc*m"],
    "fuck": ["f**k", "fvck", "f u c k"],
    "kill": ["kiiiill", "killll", "k1ll", "ki11"],
    "slut": ["sIut"],
    "buy gold": ["BUY   GOLD", "buy-gold", "buygold", "buy\ngold", "b u y g o l d", "buy g*ld"],
    "discord.gg/free": ["discord.gg/free", "discord . gg / free"],
    "c++": ["C++"],
    "c#": ["C#"],
    "1488": ["1488", "14/88"],
    "🖕": ["🖕", "🖕🏽"],
    "imbécil": ["IMBECIL", "imbe\u0301cil"],
    "scheiße": ["SCHEISSE", "sch3iße"],
    "сука": ["СУКА", "cyka", "с у к а", "сууука"],
    "μαλάκας": ["ΜΑΛΑΚΑΣ", "Μαλακας"],
    "حمار": ["حِمَار", "حمـــار"],
    "कमीना": ["कमीना", "क मी ना"],
    "傻逼": ["傻逼", "傻 逼", "傻*逼"],
    "バカ": ["ﾊﾞｶ"],
    "병신": ["병신", "병 신"],
}


@pytest.mark.parametrize("term", DISGUISED)
def test_a_denied_term_blocks_and_is_masked_through_disguise(fast, term):
    model = fast.with_policy({"deny": [term]})
    texts = [f"Thanks, ｍate: {written} here" for written in DISGUISED[term]]
    for written, text, result in zip(DISGUISED[term], texts, model.judge(texts), strict=True):
        assert (result.action, result.rule) == ("block", f"deny:{term}"), written
        assert {*model.mask(text)[14:-5]} <= {*"* \n"}, written


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("goldseller", "big goldseller rules"),
        ("goldseller", "see https://www.goldseller.com/shop"),
        ("goldseller", "ask @goldseller99"),
        ("goldseller", "the goldseller's shop"),
        ("goldseller", "**goldseller**™!"),
        ("goldseller", "b u y g o l d s e l l e r n o w"),
        ("noob", "what a n o o b"),
        ("kill", "kill!!!!!!!!!!!!"),
        ("kkk", "ok kkk"),
        ("noob", "你是noob吧"),
        ("傻逼", "你是傻逼吗"),
        ("ควาย", "ไอ้ควายเอ๊ย"),
        ("병신", "야 병신아"),
    ],
)
def test_a_denied_term_is_found_whatever_is_beside_it(fast, term, text):
    assert fast.with_policy({"deny": [term]}).classify(text).rule == f"deny:{term}"


@pytest.mark.parametrize(
    ("term", "texts"),
    [
        ("ass", ["class", "assess", "as", "was so", "as seen", "c l a s s", "p@ssword", "cl4ss"]),
        ("ass", ["455", "wait 45s", "cl\u200bass", "passé", "éass"]),
        ("goldseller", ["goldsellers", "marigoldseller"]),
        ("god", ["good", "go do"]),
        ("hell", ["he'll", "hello", "shell"]),
        ("penis", ["my pen is blue"]),
        ("mail", ["mall"]),
        ("covid", ["could"]),
        ("killings", ["kings"]),
        ("illogical", ["logical"]),
        ("filed", ["filled"]),
        ("vs", ["us"]),
        ("spambot12", ["spambot123", "spambot1"]),
        ("anal", ["Thanks, Ana!"]),
        ("tit", ["it isn't.It is", "TLT"]),
        ("don", ["don't"]),
        ("go die", ["Let's go. Die Hard is on."]),
        ("88", ["888", "1988", "bb"]),
        ("c#", ["c", "abc#"]),
        ("pot", ["рот"]),
        ("сука", ["барсука"]),
        ("пила", ["липа", "ипла"]),
        ("cặc", ["các bạn"]),
        ("कम", ["कमी", "कमल", "काम", "निकम"]),
        ("傻逼", ["沙比", "shabi", "真傻。逼我"]),
        ("ハカ", ["バカ", "ハガ"]),
        ("시바", ["시발", "다시 바다"]),
    ],
)
def test_other_words_are_not_denied(fast, term, texts):
    rules = fast.with_policy({"deny": [term]}).judge(texts).rules
    assert [text for text, rule in zip(texts, rules, strict=True) if rule == f"deny:{term}"] == []


@pytest.mark.parametrize("written", ["idiot", "IDIOT", "1d1ot", "i d i o t", "idiooot", "іdіоt"])
def test_an_allowed_term_never_counts(fast, written):
    model = fast.with_policy({"allow": ["idiot"]})
    for text in (written, f"gg {written}!", f"You are an {written}.", f"Such an *{written}*"):
        result = model.classify(text)
        assert (result.action, result.rule, result.flagged) == ("allow", "allow:idiot", False)
        assert model.mask(text) == text


def test_the_rest_of_the_comment_still_counts(fast):
    model = fast.with_policy({"allow": ["idiot", "noob"]})
    text = "you stupid idiot fucking moron"
    assert model.classify(text).action != "allow"
    assert " idiot " in model.mask(text) and "fucking" not in model.mask(text)
    assert not any("idiot" in span.text for span in model.explain(text))
    padded = model.predict_proba(["noob " * 200 + "you noob moron"])
    assert padded == pytest.approx(fast.predict_proba(["you moron"]), abs=1e-4)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("ass", "you asshole"),
        ("ass", "you ass-hole"),
        ("ass", "you a s s h o l e"),
        ("ass", "you ass\u200bhole"),
        ("batch", "you b*tch"),
        ("slot", "you sl ot"),
        ("later", "lattter"),
    ],
)
def test_an_allowed_term_does_not_hide_another_word(fast, term, text):
    assert fast.with_policy({"allow": [term]}).classify(text).scores == fast.classify(text).scores


def test_denying_wins_except_inside_a_longer_allowed_phrase(fast):
    model = fast.with_policy(
        {"allow": ["Moby Dick", "gold", "scam"], "deny": ["dick", "buy gold", "scam"]}
    )
    rules = model.judge(["I read Moby Dick", "Moby Dick, you dick", "buy gold", "scam"]).rules
    assert rules == ["allow:Moby Dick", "deny:dick", "deny:buy gold", "deny:scam"]


@pytest.mark.parametrize(
    "written",
    ["sc<b>a</b>m", "s&#99;am", "s[i]ca[/i]m", "sc<!---->am", "§csc§aam", "&cscam", "||sc||am"],
)
def test_terms_are_found_through_markup(fast, written):
    text = f"<p>Tea &amp; {written} today</p>"
    denying = fast.with_policy({"deny": ["scam"], "review": {}})
    assert denying.classify(text).rule == "deny:scam"
    masked = denying.mask(text)
    assert masked.startswith("<p>Tea &amp; ") and masked.endswith("* today</p>")
    assert fast.with_policy({"allow": ["scam"]}).classify(text, "en").rule == "allow:scam"


def test_mask_keeps_the_markup_around_a_word(fast):
    denying = fast.with_policy({"deny": ["scam"], "review": {}})
    assert denying.mask("<b>sc</b>am or <scam>") == "<b>**</b>** or <****>"
    masked = fast.mask("You are a [stupid idiot](https://example.com/page), really.")
    assert "*](https://example.com/page)" in masked and "idiot" not in masked


def test_an_allowed_term_hides_nothing_in_the_markup_inside_it(fast):
    text = f'no<img alt="{RUDE}">ob'
    assert fast.with_policy({"allow": ["noob"]}).classify(text).scores == fast.classify(text).scores


def test_many_terms(fast):
    rng = random.Random(0)
    terms = ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(20_000)]
    rules = fast.with_policy({"deny": terms}).judge([KIND, f"Try {terms[-1].upper()}."]).rules
    assert rules == [None, f"deny:{terms[-1]}"]


any_text = st.text(st.characters(exclude_categories=()), max_size=30)
words = st.text(st.characters(categories=["L", "Nd", "So"]), min_size=1, max_size=6)


@given(any_text, words, any_text)
def test_any_word_is_found_between_any_text(fast, before, word, after):
    model = fast.with_policy({"deny": [word + "ж"], "allow": ["noob"], "quotes": "ignore"})
    text = f"{before} , {word}ж , {after}"
    assert model.judge([before, text, after]).actions[1] == "block"
    masked = model.mask(text)
    assert len(masked) == len(text) and masked[len(before) + 3 + len(word)] == "*"


def test_mask_stars_out_abuse_and_leaves_allowed_text_alone(fast):
    assert fast.mask(KIND) == KIND
    masked = fast.mask(RUDE)
    assert "idiot" not in masked and "*****" in masked and len(masked) == len(RUDE)
    assert fast.with_policy({"review": {}}).mask(RUDE) == RUDE
