"""The paper's six networks.

Texts are padded at the end and masked, so a score does not depend on its batch. PyTorch's
recurrent layers have no recurrent dropout; the paper's had 0.1.
"""

import torch
from torch import Tensor, nn

_UNITS, _FILTERS = 128, 64


def _padded(states: Tensor, length: int) -> Tensor:
    """Bring (texts, steps, width) to exactly `length` steps."""
    return nn.functional.pad(states, (0, 0, 0, length - states.shape[1]))


def _convolved(convolution: nn.Linear, states: Tensor) -> Tensor:
    """Apply a width-3 convolution at each step, as one matrix product."""
    longer = nn.functional.pad(states, (0, 0, 0, 2))
    result: Tensor = convolution(torch.cat([longer[:, :-2], longer[:, 1:-1], longer[:, 2:]], 2))
    return result


class _Flat(nn.Module):
    def __init__(self, width: int, steps: int, dropout: float) -> None:
        super().__init__()
        self.steps, self.width = steps, 256
        self.layers = nn.Sequential(
            *(nn.Linear(width * steps, 32), nn.ReLU(), nn.Linear(32, 64), nn.ReLU()),
            *(nn.Linear(64, 128), nn.ReLU(), nn.Dropout(dropout), nn.Linear(128, self.width)),
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        result: Tensor = self.layers(_padded(states, self.steps).flatten(1))
        return result


class _Convolutional(nn.Module):
    def __init__(self, width: int, steps: int, dropout: float) -> None:
        super().__init__()
        self.pairs, self.width = max((steps - 2) // 2, 1), 128
        self.convolution = nn.Linear(3 * width, _FILTERS)
        self.dense = nn.Sequential(nn.Dropout(dropout), nn.Linear(self.pairs * _FILTERS, 128))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        found = _padded(_convolved(self.convolution, states) * mask, 2 * self.pairs)
        result: Tensor = self.dense(found.reshape(-1, self.pairs, 2, _FILTERS).amax(2).flatten(1))
        return result


class _Recurrent(nn.Module):
    def __init__(self, cell: type[nn.LSTM | nn.GRU], width: int, dropout: float) -> None:
        super().__init__()
        self.width = 128
        self.cell = cell(width, _UNITS, batch_first=True)
        self.dense = nn.Sequential(nn.Dropout(dropout), nn.Linear(_UNITS, self.width))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        last = mask - nn.functional.pad(mask[:, 1:], (0, 0, 0, 1))
        result: Tensor = self.dense((self.cell(states)[0] * last).sum(1))
        return result


class _Bidirectional(nn.Module):
    def __init__(self, cell: type[nn.LSTM | nn.GRU], width: int, dropout: float) -> None:
        super().__init__()
        self.width = 64
        # Whole channels, at the paper's spatial rate and its input rate of 0.1 together.
        self.rate = 1 - (1 - dropout) * 0.9 if width > 1 else 0.0
        self.onward = cell(width, _UNITS, batch_first=True)
        self.backward = cell(width, _UNITS, batch_first=True)
        self.convolution = nn.Linear(3 * 2 * _UNITS, _FILTERS)
        nn.init.xavier_uniform_(self.convolution.weight)
        self.dense = nn.Linear(2 * _FILTERS, self.width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        if self.training:
            states = states * nn.functional.dropout(torch.ones_like(states[:, :1]), self.rate)
        # Two cells and a gather, since a packed sequence would miss the CPU's fast kernel.
        lengths = mask.sum(1, keepdim=True)
        mirror = (lengths - mask.cumsum(1)).long()
        behind = self.backward(states.gather(1, mirror.expand_as(states)))[0]
        both = torch.cat([self.onward(states)[0], behind.gather(1, mirror.expand_as(behind))], 2)
        found = _convolved(self.convolution, both * mask.to(both.dtype)).float()
        pooled = [(found * mask).sum(1) / lengths[:, 0], (found + (mask - 1) * 1e4).amax(1)]
        result: Tensor = self.dense(torch.cat(pooled, 1))
        return result


class SequenceNetwork(nn.Module):
    """One of the six, over `steps` vectors of `width` numbers that a subclass supplies."""

    def __init__(
        self,
        architecture: str,
        width: int,
        steps: int,
        labels: int,
        dropout: float,
        activation: str,
    ) -> None:
        super().__init__()
        cell = nn.LSTM if "lstm" in architecture else nn.GRU
        self.body: _Flat | _Convolutional | _Recurrent | _Bidirectional
        if architecture in ("ffnn", "cnn"):
            self.body = (_Flat if architecture == "ffnn" else _Convolutional)(width, steps, dropout)
        else:
            shape = _Bidirectional if architecture.startswith("bi") else _Recurrent
            self.body = shape(cell, width, dropout)
        self.head = nn.Sequential(
            nn.Tanh() if activation == "tanh" else nn.ReLU(),
            nn.Dropout(dropout if architecture.startswith("bi") else 0),
            nn.Linear(self.body.width, labels),
        )

    def logits(self, states: Tensor, mask: Tensor) -> tuple[Tensor]:
        """Map states (texts, steps, width) and mask (texts, steps, 1) to (texts, labels)."""
        features = self.body(states, mask).float()
        with torch.autocast(states.device.type, enabled=False):  # bf16 logits would tie.
            return (self.head(features),)


class WordNetwork(SequenceNetwork):
    """A network over trainable word vectors; row 0 of `vectors` is padding."""

    def __init__(
        self,
        architecture: str,
        vectors: Tensor,
        *,
        steps: int,
        labels: int,
        dropout: float,
        activation: str,
    ) -> None:
        super().__init__(architecture, vectors.shape[1], steps, labels, dropout, activation)
        self.embedding = nn.Embedding(
            len(vectors), vectors.shape[1], padding_idx=0, _weight=vectors
        )

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        return self.logits(self.embedding(ids), mask.unsqueeze(2))
