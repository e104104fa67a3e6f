"""The policies that every model has, by name."""

from comity.scoring.policy.rules import Policy
from comity.scoring.storage.manifest import Manifest

# For a model that stores no presets: by how much the odds of a label's own threshold are
# multiplied to review, and to block.
_ODDS = {"default": (1.0, 20.0), "strict": (1 / 3, 5.0), "allow-swearing": (1.0, 20.0)}
_LEAST_TO_BLOCK = 0.5  # Nothing is blocked unseen while it is more likely harmless than not.

PRESETS = tuple(_ODDS)


def preset(name: str, manifest: Manifest) -> Policy:
    """Return the preset that a model stores, or else one made from its own thresholds."""
    if stored := manifest.policies.get(name):
        return Policy(review=dict(stored.get("review", {})), block=dict(stored.get("block", {})))
    own = dict(zip(manifest.labels, manifest.thresholds, strict=True))
    if name == "allow-swearing":
        # Swearing alone raises `toxic` too, which can be spared only if insults have a label.
        spared = {"obscene", "toxic", "severe_toxic"} if "insult" in own else {"obscene"}
        own = {label: threshold for label, threshold in own.items() if label not in spared}
    to_review, to_block = _ODDS[name]
    return Policy(
        review={label: _with_odds(value, to_review) for label, value in own.items()},
        block={
            label: max(_with_odds(value, to_block), _LEAST_TO_BLOCK) for label, value in own.items()
        },
    )


def _with_odds(threshold: float, factor: float) -> float:
    if factor == 1:
        return threshold
    return float(f"{factor * threshold / (factor * threshold + 1 - threshold):.4g}")
