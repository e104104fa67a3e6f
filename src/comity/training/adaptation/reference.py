"""Model-written English comments that stand for the world outside a community."""

import csv
import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ANCHORS = Path(__file__).with_name("anchors.tsv")
"""Learned from, so that harmless comments do not rise and abuse does not fall."""
CHECKS = Path(__file__).with_name("checks.toml")
"""Never learned from, so that they can show what was kept."""


def read_anchors() -> tuple[list[str], NDArray[np.str_]]:
    """Return the anchors' texts and kinds: "abuse", "harmless", or "identity" (harmless too)."""
    with ANCHORS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row["text"] for row in rows], np.array([row["kind"] for row in rows])


def read_checks() -> dict[str, list[str]]:
    """Return the comments of each kind."""
    kinds = tomllib.loads(CHECKS.read_text("utf-8"))
    return {kind: lines.splitlines() for kind, lines in kinds.items()}
