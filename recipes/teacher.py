"""Tune a large encoder on Jigsaw alone. It fills in the labels that other sources lack."""

import numpy as np
import pandas as pd
import torch
from tqdm import tqdm

from comity.scoring.tokenizers.pieces import PieceReader
from comity.training.loop import Schedule, fit
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from sampling import as_examples, jigsaw_sample
from settings import LABELS, TEACHER, WORK


def untrained() -> tuple[TransformerNetwork, PieceReader]:
    torch.manual_seed(0)
    encoder, reader = load_encoder(TEACHER, 112)
    return TransformerNetwork(encoder, len(LABELS), head="mean-max", dropout=0.1), reader


def main() -> None:
    corpus = pd.read_parquet(WORK / "corpus.parquet")
    rng = np.random.default_rng(0)
    rows = jigsaw_sample(corpus, 26_000, rng)
    # The texts that it will label are short, and short rows cost less.
    rare = rows.threat + rows.identity_hate > 0
    rows = rows[rare | (rng.random(len(rows)) < 190 / rows.text.str.len())]
    examples = as_examples(rows)
    network, reader = untrained()
    network.freeze(4)
    print(len(rows), "rows,", sum(map(reader.length, examples.texts)), "tokens", flush=True)
    with tqdm(total=100, mininterval=30) as bar:
        schedule = Schedule(epochs=1, learning_rate=5e-5, batch_tokens=1200)
        fit(
            network,
            reader,
            lambda _: examples,
            schedule,
            report=lambda s: bar.update(100 * s - bar.n),
        )
    torch.save(network.state_dict(), WORK / "teacher.pt")


if __name__ == "__main__":
    main()
