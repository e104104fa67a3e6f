"""The teacher scores the Jigsaw rows on which a second opinion can differ from the label."""

import numpy as np
import pandas as pd
import torch
from tqdm import tqdm

from comity.training.loop import predict
from settings import LABELS, WORK
from teacher import untrained

ROWS = 42_000


def main() -> None:
    rows = pd.read_parquet(WORK / "labelled.parquet")
    rows = rows[rows.source.isin(["jigsaw", "wiki_context"]) & (rows.split == "train")]
    doubt = rows.suspicion + (rows[LABELS].max(axis=1) > 0.5)
    rows = rows.loc[(doubt / rows.window.str.len() ** 0.5).nlargest(ROWS).index]
    network, reader = untrained()
    network.load_state_dict(torch.load(WORK / "teacher.pt"))
    parts = np.array_split(rows.window.to_numpy(), 10)
    logits = np.concatenate([predict(network, reader, part.tolist()) for part in tqdm(parts)])
    pd.DataFrame(logits, rows.index, LABELS).to_parquet(WORK / "reread.parquet")


if __name__ == "__main__":
    main()
