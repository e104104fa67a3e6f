"""Scoring with a network as it was trained, on the GPU."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import nn

from comity.scoring.arrays import Floats
from comity.scoring.scorers import Scorer
from comity.scoring.tokenizers.sequences import SequenceTokenizer
from comity.training.builders import output_layer
from comity.training.loop import predict_by_length


@dataclass(frozen=True, eq=False)
class Unexported(Scorer):
    """Reads windows as the exported network does. On a processor, that would take a transformer
    far longer than a GPU takes to train it."""

    network: nn.Module
    tokenizer: SequenceTokenizer

    @property
    def label_count(self) -> int:
        return output_layer(self.network).out_features

    def logits(self, windows: Sequence[str]) -> Floats:
        worst = np.full((len(windows), self.label_count), -np.inf, np.float32)
        if windows:
            rows, parts = zip(*self.tokenizer.sequences(windows), strict=True)
            logits = predict_by_length(
                self.network,
                list(map(len, parts)),
                lambda batch: self.tokenizer.padded([parts[part] for part in batch]),
            )
            np.maximum.at(worst, list(rows), logits)
        return worst
