"""The text steps that a newly trained model gets."""

from collections.abc import Sequence

from comity.scoring.storage.folder import locate, read_folder
from comity.scoring.text.steps import STEP_TYPES, TextStep

PREPARATIONS = ("robust", "raw", "no-pp", "pp")


def preparation_steps(name: str) -> Sequence[TextStep]:
    """Return one of the study's arms or, for "robust", the steps of the bundled `fast` model."""
    return read_folder(locate("fast")).text_steps if name == "robust" else [STEP_TYPES[name]()]
