"""Writing the anchors that hold an adapted model in place outside its community."""

import numpy as np

from comity.training.adaptation.reference import ANCHORS
from recipes.templates import sentences

COUNT = 3000
IDENTITY = ["naming an identity", "denying or denouncing hate", "harmless twins of hate"]
# What communities really disagree on is theirs to decide.
LEFT_OUT = [
    "abusive abbreviations",
    "flaming",
    "play, sport and banter",
    "slang praise and short chat",
    "swearing at nothing",
]


def main() -> None:
    rows = sentences(COUNT, seed=0)
    rows = rows[~rows.kind.isin(LEFT_OUT)].dropna(subset="toxic")
    kinds = np.select(
        [rows.toxic >= 0.5, rows.kind.isin(IDENTITY)], ["abuse", "identity"], "harmless"
    )
    rows.assign(kind=kinds)[["kind", "text"]].to_csv(
        ANCHORS, sep="\t", index=False, lineterminator="\n"
    )


if __name__ == "__main__":
    main()
