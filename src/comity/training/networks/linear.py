"""The linear baseline: a logistic regression a label."""

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from comity.examples import Examples
from comity.scoring.tokenizers.vocabulary import TfidfTokenizer


class LinearNetwork(nn.Module):
    """The fitted regressions, in a form that exports as the other networks do."""

    def __init__(self, terms: int, labels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(terms + 1, labels), requires_grad=False)
        self.bias = nn.Parameter(torch.zeros(labels), requires_grad=False)

    def forward(self, ids: Tensor, values: Tensor) -> tuple[Tensor]:
        return ((self.weight[ids] * values.unsqueeze(2)).sum(1) + self.bias,)


def fit_linear(tokenizer: TfidfTokenizer, rows: Examples, regularisation: float) -> LinearNetwork:
    parts = []
    for start in range(0, len(rows), 256):
        inputs = tokenizer.encode(rows.texts[start : start + 256])
        at = np.nonzero(inputs["ids"])
        cells = inputs["values"][at], (at[0].astype(np.int32), inputs["ids"][at].astype(np.int32))
        parts.append(sparse.csr_matrix(cells, shape=(len(inputs["ids"]), len(tokenizer.idf) + 1)))
    features = sparse.vstack(parts, format="csr")
    network = LinearNetwork(len(tokenizer.idf), len(rows.labels))
    for column, truth in enumerate(rows.targets.T):
        # A fractional label is a positive row and a negative one that share the weight.
        weights = np.nan_to_num(np.concatenate([1 - truth, truth])) * np.tile(rows.weights, 2)
        used = np.flatnonzero(weights)
        if len(set(used // len(rows))) < 2:  # A small fold may lack a rare label.
            network.bias[column] = 10.0 if used.size and used[0] >= len(rows) else -10.0
            continue
        regression = LogisticRegression(alpha=regularisation, solver="newton-cg")
        regression.fit(features[used % len(rows)], used // len(rows), weights[used])
        network.weight[:, column] = torch.from_numpy(regression.coef_[0])
        network.bias[column] = float(regression.intercept_[0])
    return network
