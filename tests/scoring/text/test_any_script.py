import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.text.any_script import tidy, tidy_with_origin


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Qué  DÍA\ntan bonito", "qué día tan bonito"),
        ("Que\u0301 di\u0301a", "qué día"),
        ("İyi günler", "iyi günler"),
        ("Ｔｒｏｔｔｅｌ ﾊﾞｶ", "trottel バカ"),
        ("今天 🆃🅾🅽🆃🅾 🅕🅔🅞 ⒡⒠⒪ ᴛᴏɴᴛᴏ", "今天 tonto feo feo tonto"),
        ("ﬁn ﷺ", "fin ﷺ"),
        ("Trot\u200btel ду\u00adрак", "trottel дурак"),
        ("t\u0336o\u0336n\u0336t\u0336o\u0336", "tonto"),
        ("du T r o t t e l", "du trottel"),
        ("д.у.р.а.к", "дурак"),
        ("笨 蛋 和 白.痴", "笨蛋和白痴"),
        ("غـــبـي", "غبي"),
        ("t0nt0s y tontooooo", "tontos y tonto"),
        ("дypaк y tоntо", "дурак y tonto"),
        ("kkkkk", "kk"),
        ("<b>ton</b>to &amp; **feo**", "tonto & feo"),
        ("看https://example.org/a笨蛋", "看笨蛋"),
        ("@user @tonto #feo", "tonto feo"),
        ("है कि वो भी", "है कि वो भी"),
    ],
)
def test_disguise_goes_and_the_script_stays(written, read):
    assert tidy(written) == read


@given(st.text(st.sampled_from("aAé .д笨<b>&;#@0\u200b\u0301ﷺ\n") | st.characters(), max_size=40))
def test_each_character_is_traced_to_its_place(text):
    clean, origin = tidy_with_origin(text)
    assert clean == tidy(text)
    assert len(origin) == len(clean)
    assert origin.tolist() == sorted(origin.tolist())
    assert all(0 <= place < len(text) for place in origin)
