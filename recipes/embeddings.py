"""Embedding tables that are learned from GloVe's vectors, which serves rare words too.

Each is folded into a plain table once it is trained.
"""

import torch
from torch import Tensor, nn

from comity.scoring.arrays import Floats


def _zeros(rows: int, width: int) -> nn.Embedding:
    table = nn.Embedding(rows, width, padding_idx=0)
    nn.init.zeros_(table.weight)
    return table


class NarrowedGlove(nn.Module):
    """For a GRU: a projection of each word's GloVe vector, plus a small vector of its own."""

    glove: Tensor

    def __init__(self, glove: Floats, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("glove", torch.tensor(glove), persistent=False)
        self.narrow = nn.Linear(glove.shape[1], width, bias=False)
        self.own = _zeros(len(glove), width)
        self.dropout = nn.Dropout1d(dropout)

    def forward(self, ids: Tensor) -> Tensor:
        # The same parts of a vector are dropped all through a text.
        kept = self.dropout(self.glove.new_ones(len(ids), self.glove.shape[1], 1)).mT
        vectors: Tensor = self.narrow(nn.functional.embedding(ids, self.glove) * kept)
        own: Tensor = self.own(ids)
        return vectors + 0.1 * own


class WordsAndGrams(nn.Module):
    """For the three-word network: as `NarrowedGlove`, but an n-gram has only its own vector."""

    glove: Tensor

    def __init__(self, glove: Floats, width: int) -> None:
        super().__init__()
        self.register_buffer("glove", torch.tensor(glove), persistent=False)
        self.narrow = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(glove.shape[1], 256), nn.GELU(), nn.Linear(256, width)
        )
        self.own = _zeros(len(glove), width)

    def forward(self, rows: Tensor) -> Tensor:
        own: Tensor = self.own(rows)
        if len(rows) > 1 and rows.dim() > 1:  # Only n-grams come in groups.
            return 0.3 * own
        glove = self.glove[rows]
        is_word = glove.any(-1, keepdim=True)
        narrowed: Tensor = self.narrow(glove)
        return narrowed * is_word + torch.where(is_word, 0.1, 0.3) * own


@torch.no_grad()
def folded(table: NarrowedGlove | WordsAndGrams, rows: int | None = None) -> nn.Embedding:
    """Return a plain table of the first `rows` vectors."""
    every = torch.arange(rows or len(table.glove)).unsqueeze(0)
    plain: nn.Embedding = nn.Embedding.from_pretrained(table.cpu().eval()(every)[0], padding_idx=0)  # type: ignore[no-untyped-call]
    return plain
