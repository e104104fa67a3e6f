"""Where the recipe reads and writes, and what both bundled models share."""

import os
from pathlib import Path

DATA = Path(os.environ.get("COMITY_DATA", "../shared/data"))
WORK = Path(os.environ.get("COMITY_WORK", "build/recipe"))
LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]
HATE_SOURCES = ["dynahate", "measuring_hate_speech", "hatemoji_build", "edos"]
WINDOW = 480
TOKEN_LIMIT = 192
TEACHER = "FacebookAI/roberta-base"
STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
