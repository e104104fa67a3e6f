"""Write the bundled models' cards, with the figures that `benchmarks/quality.py` saved."""

import json
import sys
from pathlib import Path

from comity import Classifier
from comity.scoring.storage.folder import BUNDLED, CARD, locate

ABOUT = {
    "default": "Spelling is mended, and a GRU and part of `fast` screen every window. The "
    "suspect ones also go to `sentence-transformers/all-MiniLM-L6-v2` (Apache-2.0), tuned here, "
    "and the scores are blended.",
    "fast": "A small network over words and letters. It sees three words at a time, so it follows "
    "negation, quotation and veiled hate far less well than the default model.",
}

if __name__ == "__main__":
    measured = json.loads(Path(sys.argv[1]).read_text())
    template = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    for name in BUNDLED:
        figures = "\n".join(f"| {what} | {value:.4f} |" for what, value in measured[name].items())
        thresholds = ", ".join(f"`{k}` {v}" for k, v in Classifier(name).thresholds.items())
        card = template.format(name=name, about=ABOUT[name], figures=figures, thresholds=thresholds)
        (locate(name) / CARD).write_text(card, encoding="utf-8")
