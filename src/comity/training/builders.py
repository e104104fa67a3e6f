"""Making an untrained network, and its tokenizer, from settings."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from torch import nn

from comity.errors import InputError
from comity.examples import Examples
from comity.scoring.tokenizers.base import Tokenizer
from comity.scoring.tokenizers.vocabulary import TfidfTokenizer, WordTokenizer, terms, tokens
from comity.training.networks.tfidf import EmbeddedTfidfNetwork, TfidfNetwork
from comity.training.networks.words import WordNetwork
from comity.training.settings import PIECE_LIMIT, TFIDF, WORD_LIMIT, Settings


def tfidf_tokenizer(texts: Sequence[str], size: int) -> TfidfTokenizer:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(dict.fromkeys(terms(text)).keys())
    least = 2 if len(texts) > 1000 else 1
    kept = _commonest(counts, size, least)
    return TfidfTokenizer(
        {term: math.log((1 + len(texts)) / (1 + counts[term])) + 1 for term in kept}
    )


def build(settings: Settings, rows: Examples) -> tuple[nn.Module, Tokenizer]:
    """Return a neural network and its tokenizer, fitted to prepared training rows."""
    torch.manual_seed(settings.seed)
    network, tokenizer = _network(settings, rows.texts, len(rows.labels))
    # Starting at each label's share saves the steps that would go to learning it.
    shares = (np.nansum(rows.targets, axis=0) + 1) / ((~np.isnan(rows.targets)).sum(axis=0) + 2)
    output_layer(network).bias.data = torch.tensor(shares, dtype=torch.float32).logit()
    return network, tokenizer


def output_layer(network: nn.Module) -> nn.Linear:
    return cast(nn.Linear, cast(nn.Sequential, network.head)[-1])


def _network(settings: Settings, texts: Sequence[str], labels: int) -> tuple[nn.Module, Tokenizer]:
    name, dropout, activation = settings.architecture, settings.dropout, settings.activation
    if name == "transformer":
        # These libraries take seconds to load, so each waits until it is needed.
        from comity.training.networks.transformer import TransformerNetwork, load_encoder

        encoder, pieces = load_encoder(settings.encoder, PIECE_LIMIT, texts)
        transformer = TransformerNetwork(encoder, labels, head=settings.head, dropout=dropout)
        if settings.frozen_layers:
            transformer.freeze(settings.frozen_layers)
        return transformer, pieces
    if settings.representation in TFIDF:
        tfidf = tfidf_tokenizer(texts, settings.vocabulary)
        kind = TfidfNetwork if settings.representation == "tfidf" else EmbeddedTfidfNetwork
        size = len(tfidf.idf)
        return kind(name, size, labels=labels, dropout=dropout, activation=activation), tfidf
    from comity.training.vectors import vectors_for

    counts = Counter(token for text in texts for token in tokens(text))
    words = _commonest(counts, settings.vocabulary - 1, 1)
    vectors = torch.from_numpy(vectors_for(settings, words, texts))
    network = WordNetwork(
        name, vectors, steps=WORD_LIMIT, labels=labels, dropout=dropout, activation=activation
    )
    return network, WordTokenizer(words, limit=WORD_LIMIT)


def _commonest(counts: Counter[str], size: int, least: int) -> list[str]:
    if not (kept := [word for word, count in counts.most_common(size) if count >= least]):
        raise InputError("the training texts hold no words once they are prepared")
    return kept
