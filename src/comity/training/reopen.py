"""Turning a bundled or adapted model's stages back into networks that can be trained."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from torch import nn

from comity.errors import InputError
from comity.scoring.scorers import Network
from comity.scoring.text.normalise import normalise
from comity.scoring.text.steps import CorrectSpelling
from comity.scoring.tokenizers.grams import GramTokenizer
from comity.scoring.tokenizers.lexicon import LexiconTokenizer, tokens
from comity.training.export import export, restore
from comity.training.networks.gru import GruNetwork
from comity.training.networks.trigram import TrigramNetwork

_NEW_WORDS = 20_000


def reopened(part: Network, shape: dict[str, Any], labels: int) -> nn.Module:
    """Return the network of a stage, given the `shape` that its manifest records."""
    tokenizer, exported = part.tokenizer, part.onnx
    network: nn.Module
    if isinstance(tokenizer, LexiconTokenizer):
        network = GruNetwork(tokenizer.lexicon.size, labels, **shape)
    elif isinstance(tokenizer, GramTokenizer):
        if "filters" not in shape:
            raise InputError("this model can no longer be adapted; adapt a bundled one anew")
        network = TrigramNetwork(len(tokenizer.grams), labels, **shape)
    else:
        from comity.training.networks.transformer import TransformerNetwork, blank_encoder

        encoder = blank_encoder(shape)
        encoder.pooler = None
        network = TransformerNetwork(encoder, labels, head="mean-max", dropout=0.1, blames=True)
        network.freeze(0)
    restore(network, exported)
    return network


def with_own_words(
    part: Network, shape: dict[str, Any], labels: int, texts: Sequence[str]
) -> Network:
    """Give a lexicon stage a vector for each word that several texts hold, so it can learn it."""
    tokenizer = part.tokenizer
    if not isinstance(tokenizer, LexiconTokenizer):
        return part
    counts = Counter(word for text in normalise(texts) for word in dict.fromkeys(tokens(text)))
    recurring = [word for word, count in counts.most_common() if count > 1]
    new = tokenizer.lexicon.without_own_row(recurring)[:_NEW_WORDS]
    network: Any = reopened(part, shape, labels)
    starts = [tokenizer.ids(word)[0] for word in CorrectSpelling(tokenizer.lexicon).apply(new)]
    weights = network.table.weight.data[[*range(tokenizer.lexicon.size), *starts]]
    network.table = nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=0)  # type: ignore[no-untyped-call]
    extended = LexiconTokenizer(tokenizer.lexicon.extended(new), limit=tokenizer.limit)
    return export(network, extended)
