"""Naming a text's language, and saying when it must be read in a second one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comity.scoring.text.language import TABLE, detect, detect_languages

COMMENTS = {
    "ar": "والله ما فهمت شي من هذا الكلام، ممكن توضح أكثر؟",
    "cs": "tohle je fakt blbost, nikdo to nebude cist",
    "de": "Hab ich doch gleich gesagt, das wird nix",
    "en": "Told you so, this was never going to work",
    "es": "no se que dices pero me da igual jajaja",
    "fr": "jsuis pas d'accord, c'est vraiment n'importe quoi",
    "hi": "मुझे यह वीडियो बिल्कुल पसंद नहीं आया",
    "hi-Latn": "yaar ye kya bakwas hai, kuch samajh nahi aaya",
    "id": "gue gak ngerti sama orang yang kayak gini",
    "it": "ma che stai dicendo, non ci ho capito niente",
    "ja": "この動画まじで意味わからん",
    "ko": "이거 진짜 웃기네 ㅋㅋㅋ",
    "nl": "wat een onzin, dat slaat echt nergens op",
    "pl": "nie wiem o co ci chodzi, daj juz spokoj",
    "pt": "vc não sabe nem o que tá falando kkkk",
    "ru": "да ладно, это вообще не смешно",
    "sv": "det här är ju inte ens roligt längre",
    "tr": "bence bu hiç komik değil kardeşim",
    "uk": "це взагалі не смішно, навіщо таке писати",
    "zh": "这个视频我真的看不懂",
}
OTHER_LANGUAGES = {
    "Azerbaijani": "Mən bu fikirlə heç razı deyiləm",
    "Bulgarian": "Не съм съгласен, това изобщо не е смешно",
    "Catalan": "Això no té cap gràcia, però tu mateix",
    "Danish": "Jeg synes ikke, at det er særlig sjovt",
    "Finnish": "En ymmärrä miksi tämä on hauskaa",
    "Greek": "Δεν καταλαβαίνω τι λες",
    "Hebrew": "אני לא מבין מה אתה רוצה",
    "Marathi": "मला हे अजिबात आवडले नाही आणि तुला काय वाटते",
    "Mongolian": "Энэ үнэхээр сонин биш байна",
    "Persian": "من اصلا نمی‌فهمم چرا این را نوشتی",
    "Romanian": "Nu înțeleg de ce ai scris asta",
    "Serbian": "Ово уопште није смешно, човече",
    "Swahili": "Sielewi kwa nini watu wanapenda hii sana",
    "Tagalog": "Hindi ko alam kung bakit mo sinabi yan",
    "Thai": "ไม่เข้าใจเลยว่าตลกตรงไหน",
    "Vietnamese": "Tôi không hiểu bạn đang nói gì",
}


def verdict(text):
    found = detect([text])
    return found.languages[0], found.alternatives[0]


@pytest.mark.parametrize("language", COMMENTS)
def test_a_plain_comment_is_named_and_read_once(language):
    assert verdict(COMMENTS[language]) == (language, None)


@pytest.mark.parametrize("name", OTHER_LANGUAGES)
def test_another_language_passes_as_none_of_ours(name):
    assert detect_languages([OTHER_LANGUAGES[name]]) == ["und"]


def test_a_text_taken_for_a_relative_is_also_read_in_the_nearest_language():
    assert verdict(OTHER_LANGUAGES["Bulgarian"]) == ("und", "ru")
    assert verdict(OTHER_LANGUAGES["Thai"]) == ("und", None)


@pytest.mark.parametrize("text", ["да", "нет", "ты кто", "ну и ну", "сам такой", "ора", "хорошо"])
def test_short_russian_is_not_english(text):
    assert detect_languages([text]) != ["en"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "12345",
        "😀😀",
        "¯\\_(ツ)_/¯",
        "gg ez noob",
        "ya dat aint it fam, fr fr",
        "wat r u even talkin abt",
        "ur sooooo stoopid lolol",
        "y0u 4r3 4 l0s3r",
        "s h u t  u p",
        "y o u  a r e  p a t h e t i c",
        "the answers were a b c d and 1 2 3 4",
        "yóü äré dümb",
        "ｇｅｔ ｌｏｓｔ",
        "ѕhut uр, lоѕеr",
        "sh\u200but u\u200bp",
        "sing la la la la la",
        "A friendly reminder",
        "We flew from Rio de Janeiro to Los Angeles with Maria da Silva.",
        "see https://ejemplo.example/como-hacer-una-tortilla-de-patatas",
        '<a href="/de/hilfe/anmelden">this page</a> is broken',
    ],
)
def test_odd_english_is_english_and_read_once(text):
    assert verdict(text) == ("en", None)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("pendejo", "es"),
        ("ＰＥＮＤＥＪＯ", "es"),
        ("pen\u200bdejo", "es"),
        ("<pendejo>", "es"),
        ("look at https://eres-un-pendejo.example", "es"),
        ("Wichser", "de"),
        ("W i c h s e r", "de"),
        ("Well played, s.a.l.o.p.e", "fr"),
        ("м у д а к", "ru"),
        ("salope", "fr"),
        ("дурак", "ru"),
        ("Thanks for sharing the pictures from your trip. Eres una basura.", "es"),
        ("That was a good match and I enjoyed it. Ich bring dich um.", "de"),
        ("I have read the whole thread and I still think you are a coglione", "it"),
        ("What a lovely garden you have there, 去死吧", "zh"),
        ("This is how it was done in the old days. " * 30 + "Va te faire foutre.", "fr"),
        ("مساء الخير you worthless piece of trash", "ar"),
        ("مساء الخير يا جماعة، كيف حالكم اليوم؟ loser", "ar"),
        ("Buenas tardes a todos, espero que estén bien. shut up you", "es"),
        ("Buenas tardes a todos, espero que estén bien. l0s3r", "es"),
    ],
    ids=lambda value: value[-20:],
)
def test_short_or_mixed_abuse_is_read_in_both_languages(text, language):
    assert set(verdict(text)) == {"en", language}


def test_every_stored_word_has_a_key_of_its_own():
    with np.load(TABLE) as stored:
        gaps, odds = stored["key_gaps"], stored["odds"]
    assert gaps.shape[1] == len(odds)
    assert gaps[:, 1:].any(axis=0).all()


PIECES = " ".join([*COMMENTS.values(), *OTHER_LANGUAGES.values(), "zorblat quenth vrask."]).split()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), max_size=6))
def test_a_verdict_does_not_depend_on_the_rest_of_the_batch(texts):
    found = detect(texts)
    assert list(zip(found.languages, found.alternatives, strict=True)) == list(map(verdict, texts))
    assert all(name != other for name, other in map(verdict, texts))


def test_a_large_batch_keeps_its_order():
    texts, languages = [*COMMENTS.values()] * 40, [*COMMENTS] * 40
    assert detect_languages(texts) == detect(texts).languages == languages


def test_half_of_a_surrogate_pair_is_no_letter():
    assert verdict("nice one \ud83d") == ("en", None)
