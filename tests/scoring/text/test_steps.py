import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comity.scoring.text.steps import STEP_TYPES, apply_steps, apply_steps_with_origin

PIECES = [
    *"<>[]()*_~|`&§#\"'=/\\^{}.,; \n\r\x03\x00a1é🖕⭕\u200b\ud800", "<b>", "</b>", "<p ",
    'alt="', "<!--", "-->", "&amp;", "&#105;", "&#0;", "https://", "www.", "a.example/", "](",
    "[url=", "**", "||", "you", "idiot", "YouIdiot", "youareanidiot", "a55b00b", "&c", "stpd",
    "a line of some length", "KKK", "sam@mail.example", "&lt;/b&gt;", ";:" * 40,
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


@given(st.lists(texts, max_size=5))
def test_a_batch_is_read_as_its_texts_are(steps, read, batch):
    assert apply_steps(steps, batch) == list(map(read, batch))


@settings(max_examples=300)
@given(texts)
def test_every_character_has_an_origin_in_the_text(steps, read, text):
    seen, origin = apply_steps_with_origin(steps, text)
    assert seen == read(text) == " ".join(seen.lower().split()) and seen.isascii()
    assert len(origin) == len(seen) and np.isin(origin, range(len(text))).all()


@pytest.mark.parametrize(
    ("before", "written", "after"),
    [
        ("😀 <p>an <b>", "idiot", "</b></p>"),
        ("&cwhat an ", "id&6io&lt", " you are"),
        ('<img alt="an ', "idiot", '"> hello there'),
        ("see https://a.example/you-", "idiot", "-go now"),
        ("#YouAreAn", "Idiot", "Sam"),
        ("a line of some length\n\nyouarean", "idiot", ""),
        ("&quot;", "&#105;diot", "&quot;"),
    ],
)
def test_a_word_points_to_where_it_was_written(steps, before, written, after):
    text = before + written + after
    seen, origin = apply_steps_with_origin(steps, text)
    start = seen.index("idiot")
    assert (origin[start], origin[start + 4] + 1) == (len(before), len(before + written))


@pytest.mark.parametrize(
    ("arm", "prepared"),
    [("raw", "You're NOT well-read, 2!"), ("no-pp", "you're not well read 2"), ("pp", "wellread")],
)
def test_the_papers_arms(arm, prepared):
    assert apply_steps([STEP_TYPES[arm]()], ["You're NOT\nwell-read, 2!"]) == [prepared]


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ('<p><a href="https://a.example">Shut</a>&nbsp;up, you mo<b>ron</b></p>', True),
        ("&4you &lstupid &6id&ciot", True),
        ("you ||fu||cking **id**iot", True),
        ("http://you-are-a-stupid-bitch", True),
        ("#youareafuckingmoron", True),
        ("you 🅸🅳🅸🅾🆃", True),
        ('<p class="trash">See <a href="https://a.example/wiki/Idiot">the page</a></p>', False),
        ("Keep the first *k* rows, as in commit a55b00b1e5", False),
    ],
)
def test_the_bundled_models_read_this_way(model, text, flagged):
    assert model.classify(text).flagged == flagged
