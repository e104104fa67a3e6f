"""Making the tuned network small enough to ship."""

from dataclasses import replace

import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn

from comity.scoring.scorers import Network
from comity.training.export import export
from recipes.multilingual import network, vocabulary
from recipes.settings import Recipe

_SAMPLE = 60_000


class PackedVectors(nn.Module):
    """Product quantisation: a vector is a length, and a byte for each group of its numbers.

    The byte picks the nearest of 256 typical groups.
    """

    mean: Tensor
    lengths: Tensor
    typical: Tensor
    codes: Tensor

    def __init__(self, vectors: Tensor, group: int, seed: int) -> None:
        super().__init__()
        self.register_buffer("mean", vectors.mean(0))
        self.register_buffer("lengths", (vectors - self.mean).std(1, keepdim=True))
        groups = ((vectors - self.mean) / self.lengths).reshape(-1, group).numpy()
        clusters = KMeans(256, n_init=1, max_iter=40, random_state=seed)
        clusters.fit(groups[:: len(groups) // _SAMPLE | 1])
        self.register_buffer("typical", torch.from_numpy(clusters.cluster_centers_))
        codes = torch.from_numpy(clusters.predict(groups)).to(torch.uint8)
        self.register_buffer("codes", codes.reshape(len(vectors), -1))

    def forward(self, ids: Tensor) -> Tensor:
        return self.typical[self.codes[ids].long()].flatten(2) * self.lengths[ids] + self.mean


def packed(recipe: Recipe) -> Network:
    """Return the tuned network as it is shipped."""
    settings, tokenizer = recipe.settings["multilingual"], vocabulary.tokenizer(recipe)

    def onnx() -> bytes:
        tuned = network.trained(recipe)
        vectors = tuned.encoder.get_input_embeddings()
        with torch.no_grad():
            table = vectors(torch.arange(len(vectors.pretrained)))
        tuned.encoder.set_input_embeddings(
            PackedVectors(table, settings["numbers_a_byte"], recipe.seed)
        )
        # Not `checked_export`: sparing the layers with outliers would gain next to nothing here.
        return export(tuned, tokenizer).onnx

    path = recipe.file("multilingual.onnx", lambda path: path.write_bytes(onnx()))
    return Network(replace(tokenizer, limit=settings["scored_tokens"]), path.read_bytes())
