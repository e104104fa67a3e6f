"""The recurrent network that reads every window for the default model."""

from torch import Tensor, nn


class ScreenNetwork(nn.Module):
    """A two-way GRU over word vectors, pooled by maximum so that polite words cannot dilute."""

    def __init__(self, rows: int, labels: int, *, width: int, hidden: int) -> None:
        super().__init__()
        self.table: nn.Module = nn.Embedding(rows, width, padding_idx=0)
        self.recur = nn.GRU(width, hidden, batch_first=True, bidirectional=True)
        self.mix = nn.Linear(2 * hidden, 128)
        self.head = nn.Sequential(nn.Linear(128, labels))

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        """Map ids and mask (texts, tokens) to logits (texts, labels)."""
        found = self.mix(self.recur(self.table(ids))[0]).float()
        return (self.head((found + (mask.unsqueeze(2) - 1) * 1e4).amax(1)),)
