"""Step 6: the student scores rows for the n-gram networks to learn from."""

import numpy as np
import pandas as pd

from comity.scoring.model import sigmoid
from comity.training.loop import predict
from mixture import training_rows
from settings import LABELS, WORK
from warm_up import student

# Plainly clean Jigsaw rows would all get nearly 0, which they have already.
LEAST_SUSPICION = 0.012


def main() -> None:
    rows = training_rows()
    jigsaw = rows.source == "jigsaw"
    rows = rows[np.where(jigsaw, rows.suspicion > LEAST_SUSPICION, rows.window.str.len() < 260)]
    scores = sigmoid(predict(*student("student"), rows.window.tolist()))
    pd.DataFrame(scores, rows.index, LABELS).to_parquet(WORK / "soft.parquet")


if __name__ == "__main__":
    main()
