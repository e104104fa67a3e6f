import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.text.normalise import normalise, normalise_with_origin
from samples import KIND, RUDE

tricky = st.text(
    st.sampled_from("ab1 .$!\n\u200b\u0301é𝐟😀") | st.characters(exclude_categories=()), max_size=40
)


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("W0RD", "word"),
        ("a w.o.r.d", "a word"),
        ("wo\u200brd", "word"),
        ("w\u043erd", "word"),
        ("𝐰𝐨𝐫𝐝", "word"),
        ("wőrd", "word"),
        ("woooooord", "woord"),
        ("see https://example.org/a?b now", "see now"),
        ("in 2015, for 30 days", "in 2015, for 30 days"),
    ],
)
def test_disguises_are_undone(given, plain):
    assert normalise([given]) == [plain]


@given(st.lists(tricky, max_size=4))
def test_a_batch_is_normalised_as_its_texts_are(texts):
    assert normalise(texts) == [normalise([text])[0] for text in texts]


@given(tricky)
def test_origins_rise_and_lie_in_the_text(text):
    clean, origin = normalise_with_origin(text)
    assert clean == normalise([text])[0] and len(origin) == len(clean)
    assert list(origin) == sorted(origin) and all(0 <= place < len(text) for place in origin)


@pytest.mark.parametrize("word", ["idiot", "ID1OT", "i d i o t", "id\u200biot", "𝐢𝐝𝐢𝐨𝐭"])
def test_explain_points_into_the_text_as_given(model, word):
    text = f"😀😀  Nice   table. But you are an {word}, really."
    assert any(word in text[span.start : span.end] for span in model.explain(text))
    assert all("table" not in span.text for span in model.explain(text))


def test_explain_finds_nothing_in_kind_text_and_reads_long_text(model):
    assert model.explain(KIND) == []
    spans = model.explain(f"{KIND} " * 200 + RUDE)
    assert spans and spans[0].start >= 200 * len(KIND)


@given(tricky, tricky)
def test_spans_are_ordered_and_exact(model, before, after):
    text = f"{before} stupid idiot {after}"
    spans = model.explain(text)
    edges = [edge for span in spans for edge in (span.start, span.end)]
    assert edges == sorted(edges) and all(
        span.text == text[span.start : span.end] != "" for span in spans
    )


@pytest.mark.parametrize(
    "text",
    [
        "Ich finde diesen Artikel wirklich sehr schlecht geschrieben.",
        "No estoy de acuerdo con lo que dices en este artículo.",
        "Я совершенно не согласен с этой статьёй.",
        "我完全不同意这篇文章",
        "لا أوافق على هذا المقال",
    ],
)
def test_other_languages_are_unsupported(fast, text):
    assert not fast.classify(text).supported


@pytest.mark.parametrize(
    "text", ["ok", "lol gg wp", "😀😀", "u r sooo rite m8", "¯\\_(ツ)_/¯", "idi\u043et", "12345"]
)
def test_odd_english_is_supported(fast, text):
    assert fast.classify(text).supported
