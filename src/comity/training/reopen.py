"""Turning a bundled or adapted model's stages back into networks that can be trained."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from torch import nn

from comity.scoring.storage.folder import Part
from comity.scoring.text.normalise import normalise
from comity.scoring.tokenizers.grams import GramReader
from comity.scoring.tokenizers.lexicon import LexiconReader, tokens
from comity.training.export import export, restore
from comity.training.gram_network import GramNetwork
from comity.training.networks.gru import ScreenNetwork
from comity.training.networks.trigram import TrigramNetwork

_NEW_WORDS = 20_000


def reopened(part: Part, shape: dict[str, Any], labels: int) -> nn.Module:
    """Return the network of a stage, given the `shape` that its manifest records."""
    reader, exported = part
    network: nn.Module
    if isinstance(reader, LexiconReader):
        network = ScreenNetwork(reader.lexicon.size, labels, **shape)
    elif isinstance(reader, GramReader):
        kind = TrigramNetwork if "filters" in shape else GramNetwork
        network = kind(len(reader.table.known), labels, **shape)
    else:
        from comity.training.networks.transformer import TransformerNetwork, blank_encoder

        encoder = blank_encoder(shape)
        encoder.pooler = None
        network = TransformerNetwork(encoder, labels, head="mean-max", dropout=0.1, blames=True)
        network.freeze(0)
    restore(network, exported)
    return network


def with_own_words(part: Part, shape: dict[str, Any], labels: int, texts: Sequence[str]) -> Part:
    """Give a lexicon stage a vector for each word that several texts hold, so it can learn it."""
    reader = part[0]
    if not isinstance(reader, LexiconReader):
        return part
    counts = Counter(word for text in normalise(texts) for word in dict.fromkeys(tokens(text)))
    recurring = [word for word, count in counts.most_common() if count > 1]
    new = reader.lexicon.without_own_row(recurring)[:_NEW_WORDS]
    network: Any = reopened(part, shape, labels)
    starts = [reader.ids(reader.speller.mend(word))[0] for word in new]
    weights = network.table.weight.data[[*range(reader.lexicon.size), *starts]]
    network.table = nn.Embedding.from_pretrained(weights, freeze=False, padding_idx=0)  # type: ignore[no-untyped-call]
    extended = LexiconReader(reader.lexicon.extended(new), limit=reader.limit)
    return extended, export(network, extended)
