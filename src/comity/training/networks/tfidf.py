"""The paper's six networks over TF-IDF weights, in place of words."""

import torch
from torch import Tensor, nn

from comity.training.networks.words import SequenceNetwork

_TERM_WIDTH = 32


class TfidfNetwork(SequenceNetwork):
    """Takes each term's weight as one step, as the paper's most likely did.

    Only a step's position tells which term it is, and a recurrent network is slow to learn that.
    """

    def __init__(
        self, architecture: str, terms: int, *, labels: int, dropout: float, activation: str
    ) -> None:
        super().__init__(architecture, 1, terms, labels, dropout, activation)
        self.terms = terms

    def forward(self, ids: Tensor, values: Tensor) -> tuple[Tensor]:
        empty = values.new_zeros(ids.shape[0], self.terms + 1)
        # A vector of length 1 has tiny entries; scaled up, they are about the size of embeddings.
        states = empty.scatter(1, ids, values)[:, 1:, None] * self.terms**0.5
        return self.logits(states, torch.ones_like(states))


class EmbeddedTfidfNetwork(SequenceNetwork):
    """Takes a step for each term that the text has: a learned vector, times the term's weight."""

    def __init__(
        self, architecture: str, terms: int, *, labels: int, dropout: float, activation: str
    ) -> None:
        super().__init__(architecture, _TERM_WIDTH, terms, labels, dropout, activation)
        self.embedding = nn.Embedding(terms + 1, _TERM_WIDTH, padding_idx=0)

    def forward(self, ids: Tensor, values: Tensor) -> tuple[Tensor]:
        # Sorted, since the text's order of words is no part of TF-IDF. Padding (0) comes last.
        ids, order = ids.sort(dim=1, descending=True)
        states = self.embedding(ids) * values.gather(1, order).unsqueeze(2)
        first = values.new_ones(ids.shape).cumsum(1) == 1  # A text with no term still takes a step.
        return self.logits(states, ((ids > 0) | first).float().unsqueeze(2))
