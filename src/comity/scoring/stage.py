"""One network with its reader."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from comity.scoring.arrays import Floats
from comity.scoring.runtime import ONLY_WHAT_IS_ASKED, open_session
from comity.scoring.tokenizers.reader import Feed, Reader

_WINDOWS_A_CALL = 512  # Bounds the memory that one huge text can take.


class Stage:
    """Scores windows of prepared text with an ONNX network."""

    def __init__(self, reader: Reader, network: bytes) -> None:
        self.reader, self._session = reader, open_session(network)
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = self._session.get_outputs()
        self.width: int = outputs[0].shape[1]
        self.blames = len(outputs) > 1

    def logits(self, windows: Sequence[str]) -> Floats:
        """Return logits (windows, labels)."""
        logits = np.full((len(windows), self.width), -np.inf, np.float32)
        for start in range(0, len(windows), _WINDOWS_A_CALL):
            part = logits[start : start + _WINDOWS_A_CALL]
            for rows, feed in self.reader.calls(windows[start : start + _WINDOWS_A_CALL]):
                part[rows] = np.maximum(part[rows], self._run("logits", feed))
        return logits

    def blame(self, window: str) -> tuple[NDArray[np.intp], Floats]:
        """Return each token's word as (start, end), and the logit that it is to blame."""
        places = self.reader.places(window)
        outputs = [self._run("blame", feed) for _, feed in self.reader.calls([window])]
        return places, self.reader.blame(outputs, len(places))

    def _run(self, output: str, feed: Feed) -> Floats:
        inputs = {name: feed[name] for name in self._inputs}
        result: Floats = self._session.run([output], inputs, ONLY_WHAT_IS_ASKED)[0]
        return result
