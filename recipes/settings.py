"""Where the recipe reads and writes, and what both bundled models share."""

import os
from pathlib import Path

DATA = Path(os.environ.get("COMITY_DATA", "../shared/data"))
WORK = Path(os.environ.get("COMITY_WORK", "build/recipe"))
LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]
HATE_SOURCES = ["dynahate", "measuring_hate_speech", "hatemoji_build", "edos"]
WINDOW = 480
"""The most characters of a row that the dearer networks train on."""
DEFAULT_WINDOW, FAST_WINDOW = 900, 1200
TOKEN_LIMIT = 192
TEACHER = "FacebookAI/roberta-base"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
GLOVE = Path(os.environ.get("COMITY_GLOVE", WORK / "glove.840B.300d.txt"))
DICTIONARIES = Path(os.environ.get("COMITY_DICTIONARIES", "/usr/share/dict"))
PRIORS = [-1.5, -4.0, -2.5, -4.0, -2.5, -3.0]
"""Roughly the logit of each label's share of the training rows."""
