"""Comity finds toxic comments, offline."""

from comity.errors import ComityError, InputError, InputTypeError, ModelError
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import MAX_CHARACTERS
from comity.scoring.policy.rules import Policy
from comity.scoring.results import Result, Span, Verdicts

__version__ = "0.4.2"
__all__ = [
    "MAX_CHARACTERS",
    "Classifier",
    "ComityError",
    "InputError",
    "InputTypeError",
    "ModelError",
    "Policy",
    "Result",
    "Span",
    "Verdicts",
]
