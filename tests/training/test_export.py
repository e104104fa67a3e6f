"""Each network, once exported, scores as it did in training."""

import numpy as np
import pytest
import torch

from comity.scoring.text.lexicon import Lexicon
from comity.scoring.tokenizers.grams import GramTokenizer, features
from comity.scoring.tokenizers.keys import split_words
from comity.scoring.tokenizers.lexicon import LexiconTokenizer
from comity.training import loop
from comity.training.builders import build
from comity.training.export import export
from comity.training.networks.gru import GruNetwork
from comity.training.networks.trigram import TrigramNetwork
from comity.training.settings import WORD_NETWORKS, settings_from
from learning import examples

ROWS = examples(40)
TEXTS = [*ROWS.texts, "idiot", "unseen", "an idiiotick zorblat", "the page " * 90]


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setattr(loop, "_has_bf16", lambda: False)
    torch.manual_seed(0)


def trigram():
    known = np.unique(features(split_words(ROWS.texts).keys))[1:]
    tokenizer = GramTokenizer(known, whole_words=True)
    return TrigramNetwork(len(known), 2, width=8, filters=8), tokenizer


def gru():
    words = sorted({word for text in ROWS.texts for word in text.split()})
    unrated = np.zeros(len(words), np.uint8)
    lexicon = Lexicon(words, np.arange(2, len(words) + 2, dtype=np.int32), unrated, unrated)
    return GruNetwork(lexicon.size, 2, width=8, hidden=8), LexiconTokenizer(lexicon, limit=200)


@pytest.mark.parametrize("representation", ["scratch", "tfidf", "tfidf-embedded"])
@pytest.mark.parametrize("architecture", WORD_NETWORKS)
def test_the_papers_networks(architecture, representation):
    settings = settings_from({"architecture": architecture, "representation": representation})
    network, tokenizer = build(settings, ROWS)
    exported = export(network, tokenizer).logits(TEXTS)
    np.testing.assert_allclose(exported, loop.predict(network, tokenizer, TEXTS), atol=1e-4)


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-4), (True, 0.05)])
@pytest.mark.parametrize("make", [trigram, gru])
def test_the_small_networks_and_their_blame(make, int8, tolerance):
    network, tokenizer = make()
    exported = export(network, tokenizer, int8=int8)
    # One text at a time, since padding reaches the GRU's backward pass in a training batch.
    trained = np.concatenate([loop.predict(network, tokenizer, [text]) for text in TEXTS])
    assert np.ptp(trained, axis=0).min() > tolerance
    np.testing.assert_allclose(exported.logits(TEXTS), trained, atol=tolerance)

    inputs = tokenizer.encode(["you idiot"])
    blame = network(**{name: torch.from_numpy(array) for name, array in inputs.items()})[1]
    you, idiot = blame[tokenizer.token_slices(inputs)[0]].tolist()
    by_character = [you] * 3 + [-np.inf] + [idiot] * 5
    np.testing.assert_allclose(exported.blame_logits("you idiot"), by_character, atol=tolerance)
