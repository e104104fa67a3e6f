"""The recipe's settings, and where it reads and writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from comity.atomic import replacing

LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]


@dataclass(frozen=True)
class Recipe:
    """`settings` is the content of `settings.toml`; `work` holds all that the steps make."""

    settings: dict[str, Any]
    data: Path
    work: Path
    previous: Path
    """The folder of the last release's default model."""
    glove: Path | None = None
    """GloVe's Common Crawl vectors as text, if not `glove.txt` in the work folder."""
    dictionaries: Path = Path("/usr/share/dict")

    @property
    def seed(self) -> int:
        return int(self.settings["seed"])

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        """Return a work file, having written it unless an earlier run did."""
        path = self.work / name
        if not path.exists():
            with replacing(path) as draft:
                write(draft)
        return path

    def table(self, name: str, make: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """Return a work table, having made it unless an earlier run did."""
        return pd.read_parquet(self.file(f"{name}.parquet", lambda path: make().to_parquet(path)))
