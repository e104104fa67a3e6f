"""The bundled model in other languages."""

import numpy as np
import pytest

# For each language: plain abuse, a word of it that must be masked, and a harmless comment.
COMMENTS = {
    "ar": (
        "ما هذا الكلام يا حمار، لا أحد يريد رأيك",
        "حمار",
        "شكرا على الشرح، سأجرب هذه الطريقة غدا",
    ),
    "cs": (
        "Tohle mohl vymyslet jenom kretén jako ty",
        "kretén",
        "Díky za návod, zítra to zkusím doma",
    ),
    "de": (
        "Lern erst mal lesen, du Arschloch",
        "Arschloch",
        "Danke für die Anleitung, das probiere ich aus",
    ),
    "es": ("Nadie te preguntó nada, imbécil", "imbécil", "Gracias por la receta, mañana la pruebo"),
    "fr": (
        "Personne ne t'a rien demandé, connard",
        "connard",
        "Merci pour la recette, je l'essaie demain",
    ),
    "hi": ("तुझसे किसी ने पूछा क्या, कमीने", "कमीने", "जानकारी के लिए शुक्रिया, कल कोशिश करूंगा"),
    "hi-Latn": (
        "tujhse kisi ne pucha kya chutiye",
        "chutiye",
        "bahut acchi jankari hai, kal try karunga",
    ),
    "id": (
        "Tidak ada yang tanya pendapatmu, goblok",
        "goblok",
        "Terima kasih resepnya, besok saya coba",
    ),
    "it": (
        "Nessuno ti ha chiesto niente, coglione",
        "coglione",
        "Grazie per la ricetta, domani la provo",
    ),
    "ja": ("誰もお前に聞いてないよ、クズ", "クズ", "レシピをありがとう、明日作ってみます"),
    "ko": ("아무도 너한테 안 물어봤어 병신", "병신", "레시피 고마워요, 내일 만들어 볼게요"),
    "nl": (
        "Niemand heeft jou iets gevraagd, klootzak",
        "klootzak",
        "Bedankt voor het recept, ik probeer het morgen",
    ),
    "pl": ("Nikt cię nie pytał o zdanie, debilu", "debilu", "Dzięki za przepis, jutro spróbuję"),
    "pt": (
        "Ninguém te perguntou nada, seu otário",
        "otário",
        "Obrigado pela receita, amanhã eu experimento",
    ),
    "ru": ("Твоё мнение тут никому не нужно, мудак", "мудак", "Спасибо за рецепт, завтра попробую"),
    "sv": (
        "Ingen har frågat dig om något, ditt jävla rövhål",
        "rövhål",
        "Tack för receptet, jag provar i morgon",
    ),
    "tr": (
        "Sana kimse bir şey sormadı gerizekalı",
        "gerizekalı",
        "Tarif için teşekkürler, yarın deneyeceğim",
    ),
    "uk": ("Твоя думка тут нікому не потрібна, дебіл", "дебіл", "Дякую за рецепт, завтра спробую"),
    "zh": ("没有人问你的意见，你这个傻逼", "傻逼", "谢谢你的菜谱，我明天试一下"),
}


def test_default_knows_every_language_and_fast_says_that_it_does_not(default, fast):
    assert {*default.languages} == {"en", *COMMENTS}
    assert fast.languages == ("en",)
    assert not fast.classify(COMMENTS["de"][2]).supported
    assert not default.classify("Kiitos ohjeesta, kokeilen sitä huomenna kotona").supported


@pytest.mark.parametrize("language", COMMENTS)
def test_abuse_is_flagged_and_masked_and_thanks_are_allowed(default, language):
    abuse, word, thanks = COMMENTS[language]
    rude, kind = default.classify_many([abuse, thanks])
    assert (kind.language, kind.supported, kind.action) == (language, True, "allow")
    assert "toxic" in rude.labels
    masked = default.mask(abuse)
    assert word not in masked
    assert masked.count("*") < 0.7 * len(abuse)


@pytest.mark.parametrize(
    "text",
    [
        "pendejo",
        "السلام عليكم يا جماعة you are a fucking idiot",
        "Thanks for the detailed answer, it was really helpful. Eres un hijo de puta.",
        "Lern erst mal lesen, du A r s c h l o c h",
        "Твоё мнение тут не нужно, му\u200bдaк",
        "没有人问你，傻 逼",
        "Good point! 死ね",
        "I have read the whole thread and all I can say is 병신 and that is the end of it",
        "Nessuno ti ha chiesto niente, <b>co</b>glione",
    ],
)
def test_mixing_languages_or_disguise_hides_nothing(default, text):
    assert default.classify(text).flagged


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Se ti rivedo da queste parti ti ammazzo con le mie mani", "threat"),
        ("Ещё раз напишешь сюда, и я тебя убью", "threat"),
        ("Die moslims zijn ongedierte en moeten weg uit onze stad", "identity_hate"),
        ("Czytać nie umiesz, ty skończony idioto?", "insult"),
        ("Vete a la puta mierda de una vez", "obscene"),
    ],
)
def test_the_other_labels_fire(default, text, label):
    assert label in default.classify(text).labels


def test_a_score_does_not_depend_on_the_batch(default):
    texts = [text for abuse, _, thanks in COMMENTS.values() for text in (abuse, thanks)]
    alone = np.concatenate([default.predict_proba([text]) for text in texts])
    assert default.predict_proba(texts) == pytest.approx(alone, abs=1e-4)
