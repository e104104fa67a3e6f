"""The small network of the `fast` model."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from comity.scoring.tokenizers.grams import BLOCK

_WORDLESS = -9.0  # The logit of a text with no words.
_LONG = 100  # Words past this many make a text no less suspect.
_UNKNOWN_WORD_RATE = 0.06
_LARGEST = 4.0  # Word vectors stay within this, so that one fixed scale turns them into bytes.
_VECTOR_STEP = _LARGEST / 127
_ZERO_POINT = 128
_WEIGHT_LEVELS = 63  # Processors without VNNI overflow on a byte's full range.


class TrigramNetwork(nn.Module):
    """Convolves over three words, and pools by maximum so that polite words cannot dilute.

    A known word has a vector of its own; any other has the sum of its letter n-grams' vectors.
    Once trained, it convolves in 8-bit integers. Their scales are fixed, so a text's score does
    not depend on the rest of its batch.
    """

    def __init__(self, features: int, labels: int, *, width: int, filters: int) -> None:
        super().__init__()
        self.table: nn.Module = nn.Embedding(features + 1, width, padding_idx=0)
        self.convolve = nn.Linear(3 * width, filters, bias=False)
        self.offsets = nn.Parameter(torch.zeros(filters))
        self.blamer = nn.Sequential(nn.Linear(filters, 32), nn.ReLU(), nn.Linear(32, 1))
        self.mix = nn.Sequential(nn.Linear(2 * filters + 1, 128), nn.ReLU())
        self.head = nn.Sequential(nn.Linear(128, labels))

    def forward(
        self, grams: Tensor, words: Tensor, blocks: Tensor, sizes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Map `GramTokenizer`'s arrays to logits (texts, labels) and blame (tokens,).

        Once trained, it blames only the first text's tokens, so that a batch costs no more for it.
        """
        # Padding gets no neighbours, or one text's first word would reach the text before it.
        trigrams = (words * words[1].clamp(max=1)).T
        found, scales = self._convolved(trigrams, self._word_vectors(grams))
        block_peaks = found.reshape(-1, BLOCK, found.shape[1]).amax(1).float() * scales
        in_text = (torch.arange(block_peaks.shape[0], device=blocks.device) > 0).unsqueeze(1)
        peaks = embedding(blocks, (block_peaks + self.offsets).relu() * in_text)
        pooled = [
            peaks.amax(1),
            BLOCK * peaks.sum(1) / (sizes + BLOCK),
            (sizes.clamp(max=_LONG) + 1).log() / 3 - 1,
        ]
        with torch.autocast(grams.device.type, enabled=False):
            logits = self.head(self.mix(torch.cat(pooled, 1)))
        # Blame is learned on top, and leaves the scores as they are.
        blamed = found if self.training else found[: (blocks[0].amax() + 1) * BLOCK]
        blame = self.blamer(blamed.detach() * scales).flatten()
        return logits.masked_fill(sizes == 0, _WORDLESS), blame

    def _word_vectors(self, grams: Tensor) -> Tensor:
        rows = grams[:, 0]
        if self.training:  # As if the word were misspelt, or new.
            rows = rows * (torch.rand(rows.shape, device=rows.device) > _UNKNOWN_WORD_RATE)
        unknown = torch.nonzero(rows == 0)[:, 0]
        spelt_out = self.table(grams[unknown, 1:].T).sum(0)
        vectors: Tensor = self.table(rows).index_put((unknown,), spelt_out)
        return vectors.clamp(-_LARGEST, _LARGEST)

    def _convolved(self, trigrams: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return each filter's response (tokens, filters), and the scales that it is in."""
        if self.training:
            return self.convolve(embedding(trigrams, vectors).flatten(1)), vectors.new_ones(1)
        weights = self.convolve.weight.T
        steps = weights.abs().amax(0) / _WEIGHT_LEVELS
        levels = ((vectors / _VECTOR_STEP).round() + _ZERO_POINT).to(torch.uint8)
        inputs = embedding(trigrams, levels).flatten(1)
        found = _IntegerProduct.apply(inputs, (weights / steps).round().to(torch.int8))
        return found, steps * _VECTOR_STEP


class _IntegerProduct(torch.autograd.Function):
    """The int32 product of a uint8 and an int8 matrix, which exports as ONNX's MatMulInteger."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Tensor) -> Tensor:
        return ((inputs.double() - _ZERO_POINT) @ weights.double()).int()

    @staticmethod
    def symbolic(graph: Any, inputs: Any, weights: Any) -> Any:
        zero_point = graph.op("Constant", value_t=torch.tensor(_ZERO_POINT, dtype=torch.uint8))
        return graph.op("MatMulInteger", inputs, weights, zero_point)
