"""From Perspective's attribute names to a model's labels."""

import re
from collections.abc import Sequence

from comity.server.perspective.replies import error

LABELS = {
    "TOXICITY": "toxic",
    "SEVERE_TOXICITY": "severe_toxic",
    "IDENTITY_ATTACK": "identity_hate",
    "INSULT": "insult",
    "PROFANITY": "obscene",
    "THREAT": "threat",
    "OBSCENE": "obscene",
}
_NAME = re.compile(r"(\w+?)(?:_EXPERIMENTAL|_FAST)?(?:@\d+)?")


class Attributes:
    def __init__(self, labels: Sequence[str], *, always_drop: bool) -> None:
        self._labels = {label.upper(): label for label in labels}
        self._labels |= {name: label for name, label in LABELS.items() if label in labels}
        self._always_drop = always_drop

    def labels(self, names: list[str], *, drop: bool = False) -> dict[str, str]:
        """Return the model's label for each attribute. One that it lacks never gets a score."""
        labels = {}
        for name in names:
            bare = _NAME.fullmatch(name[:100])
            if label := self._labels.get(name) or (bare and self._labels.get(bare[1])):
                labels[name] = label
            elif not (drop or self._always_drop):
                raise error(f"Unknown requested attribute: {name}")
        if not labels:
            raise error(f"Unknown requested attribute: {names[0]}")
        return labels
