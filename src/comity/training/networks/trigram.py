"""The small network of the `fast` model."""

import torch
from torch import Tensor, nn

from comity.scoring.tokenizers.grams import BLOCK

_TALLIES = 16
_WORDLESS = -9.0
_LONG = 100  # Words past this many make a text no less suspect.


class TrigramNetwork(nn.Module):
    """Convolves over three words, and pools by maximum so that polite words cannot dilute.

    A known word has a vector of its own; any other has the sum of its letter n-grams' vectors.
    """

    def __init__(self, features: int, labels: int, *, width: int, filters: int) -> None:
        super().__init__()
        self.table: nn.Module = nn.Embedding(features + 1, width - 1, padding_idx=0)
        self.convolve = nn.Linear(3 * width, filters)
        # A vector's last part marks padding, and nothing is found with padding in the middle.
        self.convolve.weight.data[:, 2 * width - 1] = -1e4
        self.tally = nn.Linear(width, _TALLIES)
        self.blamer = nn.Linear(filters, 1)
        self.mix = nn.Sequential(nn.Linear(filters + _TALLIES + 1, 128), nn.GELU())
        self.head = nn.Sequential(nn.Linear(128, labels))

    def forward(
        self, grams: Tensor, words: Tensor, blocks: Tensor, sizes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Map `GramTokenizer`'s arrays to logits (texts, labels) and blame (all tokens,)."""
        take = nn.functional.embedding
        with torch.autocast(grams.device.type, enabled=False):
            vectors = self.word_vectors(grams)
            found = self.convolve(take(words.T, vectors).flatten(1))
            peaks = found.reshape(-1, BLOCK, found.shape[1]).max(1).values
            tallies = take(words[1], self.tally(vectors) * (1 - vectors[:, -1:]))
            tallies = tallies.reshape(-1, BLOCK, _TALLIES).sum(1)
            pooled = [
                take(blocks, peaks).max(1).values,
                3 * take(blocks, tallies).sum(1) / (sizes + 6),
                (sizes.clamp(max=_LONG) + 1).log() / 3 - 1,
            ]
            logits = self.head(self.mix(torch.cat(pooled, 1)))
            return logits.masked_fill(sizes == 0, _WORDLESS), self.blamer(found).flatten()

    def word_vectors(self, grams: Tensor) -> Tensor:
        rows = grams[:, 0]
        if self.training:  # As if the word were misspelt, or new.
            rows = rows * (torch.rand(rows.shape, device=rows.device) > 0.06)
        unknown = torch.nonzero(rows == 0)[:, 0]
        vectors = self.table(rows).index_put((unknown,), self.table(grams[unknown, 1:].T).sum(0))
        padding = torch.arange(grams.shape[0], device=grams.device) == 0
        return torch.cat([vectors, padding.float().unsqueeze(1)], 1)
