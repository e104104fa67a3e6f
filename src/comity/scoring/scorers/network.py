"""The scorer that runs one network."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from comity.scoring.arrays import Floats
from comity.scoring.cancellation import checkpoint
from comity.scoring.runtime import open_session
from comity.scoring.scorers.base import Scorer
from comity.scoring.tokenizers.base import AlignedTokenizer, Inputs, Tokenizer

_WINDOWS_AT_ONCE = 512  # Bounds the memory that one huge text can take.


@dataclass(frozen=True, eq=False)
class Network(Scorer):
    """An ONNX network with the output `logits` (texts, labels), and perhaps `blame` (tokens,)."""

    type = "network"
    tokenizer: Tokenizer
    onnx: bytes = field(repr=False)

    def logits(self, windows: Sequence[str]) -> Floats:
        logits = np.full((len(windows), self.label_count), -np.inf, np.float32)
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            some = slice(start, start + _WINDOWS_AT_ONCE)
            # A window with more tokens than the network takes is in several batches.
            for rows, inputs in self.tokenizer.scoring_batches(windows[some]):
                logits[some][rows] = np.maximum(logits[some][rows], self._run("logits", inputs))
        return logits

    @cached_property
    def label_count(self) -> int:
        return int(self._session.get_outputs()[0].shape[1])

    @property
    def has_blame(self) -> bool:
        return any(output.name == "blame" for output in self._session.get_outputs())

    def blame_logits(self, window: str) -> Floats:
        """Return the logit that each character is to blame; -inf for one outside any token."""
        assert isinstance(self.tokenizer, AlignedTokenizer)
        by_token = [
            self._run("blame", inputs)[self.tokenizer.token_slices(inputs)[0]]
            for _, inputs in self.tokenizer.scoring_batches([window])
        ]
        logits = np.full(len(window), -np.inf, np.float32)
        spans = self.tokenizer.token_spans(window).tolist()
        for (start, end), logit in zip(spans, np.concatenate(by_token), strict=False):
            logits[start:end] = np.maximum(logits[start:end], logit)
        return logits

    @cached_property
    def _session(self) -> Any:
        return open_session(self.onnx)

    @cached_property
    def _input_names(self) -> list[str]:
        return [node.name for node in self._session.get_inputs()]

    def _run(self, output: str, inputs: Inputs) -> Floats:
        checkpoint()
        used = {name: inputs[name] for name in self._input_names}
        result: Floats = self._session.run([output], used)[0]
        return result
