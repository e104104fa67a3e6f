"""A small recurrent network over the words of a lexicon."""

import torch
from torch import Tensor, nn


class GruNetwork(nn.Module):
    """A two-way GRU over word vectors, pooled by maximum so that polite words cannot dilute."""

    def __init__(self, rows: int, labels: int, *, width: int, hidden: int) -> None:
        super().__init__()
        self.table: nn.Module = nn.Embedding(rows, width, padding_idx=0)
        self.recur = nn.GRU(width, hidden, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(2 * hidden, 128)
        self.blamer = nn.Sequential(nn.Linear(width + 2 * hidden, 48), nn.ReLU(), nn.Linear(48, 1))
        self.head = nn.Sequential(nn.Linear(128, labels))

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Map ids and mask (texts, tokens) to logits (texts, labels) and blame (all tokens,)."""
        vectors = self.table(ids)
        states = self.recur(vectors)[0]
        peaks = (self.mix(states).float() + (mask.unsqueeze(2) - 1) * 1e4).amax(1)
        # Blame is learned on top, and leaves the scores as they are.
        return self.head(peaks), self.blamer(torch.cat([vectors, states], 2).detach()).flatten()
