"""The first stage of models adapted in folder format 1, which can still be adapted further."""

import torch
from torch import Tensor, nn

from comity.scoring.tokenizers.grams import BLOCK

_TALLIES = 16
VOTES = 6
"""The linear part's outputs. One more column holds each feature's share of a text's norm."""
NORM_FLOOR, NORM_UNIT = 200.0, 8.0


class GramNetwork(nn.Module):
    """Sums each word's n-gram vectors, convolves over three words, and pools by maximum.

    Beside that, a fixed linear model over the same n-grams votes; it makes different mistakes.
    All but the pooling is done once for each distinct word of a batch, which makes it fast.
    """

    def __init__(self, features: int, labels: int, *, width: int = 48, channels: int = 96) -> None:
        super().__init__()
        self.table = nn.Embedding(features + 1, width, padding_idx=0)
        nn.init.zeros_(self.table.weight)
        self.widen = nn.Linear(width, 2 * channels)
        self.sides = nn.ModuleList(nn.Linear(2 * channels, channels) for _ in range(3))
        self.tally = nn.Linear(width, _TALLIES)
        self.blamer = nn.Linear(channels, 1)
        self.linear = nn.Embedding(features + 1, VOTES + 1).requires_grad_(False)
        nn.init.zeros_(self.linear.weight)
        self.mix = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(channels + _TALLIES + 1, 128), nn.ReLU()
        )
        self.head = nn.Sequential(nn.Linear(128 + VOTES, labels))

    def forward(
        self, grams: Tensor, words: Tensor, blocks: Tensor, sizes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Map `GramReader`'s arrays to logits (texts, labels) and blame (all tokens,)."""
        with torch.autocast(grams.device.type, enabled=False):
            vectors = nn.functional.dropout(self.word_vectors(grams), 0.15, self.training)
            hidden = self.widen(vectors).relu()
            # Row 0 is padding: as a centre it finds nothing, and it adds nothing to a tally.
            real = (torch.arange(grams.shape[0], device=grams.device) > 0).float().unsqueeze(1)
            left, centre, right = (side(hidden) for side in self.sides)
            centre = centre + (real - 1) * 1e4
            take = nn.functional.embedding
            found = take(words[0], left) + take(words[1], centre) + take(words[2], right)
            peaks = found.reshape(-1, BLOCK, found.shape[1]).max(1).values
            sums = torch.cat([self.tally(vectors) * real, self.linear(grams.T).sum(0)], 1)
            sums = take(words[1], sums).reshape(-1, BLOCK, sums.shape[1]).sum(1)
            tallies, votes, norm = torch.split(take(blocks, sums).sum(1), [_TALLIES, VOTES, 1], 1)
            pooled = [
                take(blocks, peaks).max(1).values.relu(),
                tallies / (sizes + 4) ** 0.7,
                (sizes + 1).log() / 3 - 1,
            ]
            votes = votes / (norm * NORM_UNIT + NORM_FLOOR).sqrt()
            logits = self.head(torch.cat([self.mix(torch.cat(pooled, 1)), votes], 1))
            return logits, self.blamer(found).flatten()

    def word_vectors(self, grams: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            vectors: Tensor = self.table(grams.T).sum(0)
            return vectors
        if self.training:  # As if the word were misspelt, or new.
            grams = grams * (torch.rand(grams.shape, device=grams.device) > 0.1)
        summed = nn.functional.embedding_bag(grams, self.table.weight, mode="sum", padding_idx=0)
        return summed / 0.9 if self.training else summed
