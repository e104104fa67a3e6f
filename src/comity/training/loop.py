"""The one training loop for every neural network."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from comity.examples import Examples
from comity.scoring.arrays import Floats
from comity.scoring.tokenizers.base import AlignedTokenizer, Inputs, Tokenizer
from comity.training.checkpoints import Checkpoint

_POOL = 64  # Batches sorted together: more pads less, fewer mixes better.
_BLAME_SHARE = 0.3


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train. With `batch_tokens`, a batch is sized by tokens, not rows."""

    epochs: int
    learning_rate: float
    batch_size: int = 32
    batch_tokens: int | None = None
    optimiser: str = "adam"
    seed: int = 0
    clipping: float = 1.0
    """The largest norm that a gradient keeps; 0 for no limit."""
    boosts: Mapping[str, float] = field(default_factory=dict)
    """How much faster some of the network's child modules learn, by their names."""


def fit(
    network: nn.Module,
    tokenizer: Tokenizer,
    examples: Callable[[int], Examples],
    schedule: Schedule,
    *,
    validation: Examples | None = None,
    judge: Callable[[NDArray[np.float32]], float] | None = None,
    checkpoint: Path | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> int:
    """Train on `examples(epoch)` and return the epoch kept, counted from 1.

    With `validation`, that is the epoch whose logits `judge` rates highest; without, the last.
    A `checkpoint` file is written between epochs and every few minutes, and a run goes on from it.
    """
    network.to(_device())
    optimiser = _optimiser(network, schedule)
    stored = Checkpoint(checkpoint, network, optimiser)
    done = stored.restore()

    for epoch in range(done.epochs, schedule.epochs):
        torch.manual_seed(schedule.seed + epoch)
        rows = examples(epoch)
        batches = _batches(
            tokenizer, rows.texts, schedule, np.random.default_rng(schedule.seed + epoch)
        )
        # One divisor for all batches, so that a row counts the same in a small one and a large one.
        divisor = float(rows.weights.sum()) * len(rows.labels) / len(batches)
        if done.random_state is not None:
            torch.set_rng_state(done.random_state)
        network.train()
        for step, batch in enumerate(batches[done.steps :], done.steps):
            share = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            ramp = min(share / 0.05, (1 - share) / 0.95)
            for group in optimiser.param_groups:
                group["lr"] = schedule.learning_rate * ramp * group["boost"]
            (_loss(network, tokenizer, rows.take(batch)) / divisor).backward()  # type: ignore[no-untyped-call]
            if schedule.clipping:
                nn.utils.clip_grad_norm_(network.parameters(), schedule.clipping, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            if stored.is_due:
                stored.save(replace(done, steps=step + 1, random_state=torch.get_rng_state()))
            report(share)
        done = replace(done, epochs=epoch + 1, steps=0, random_state=None)
        if validation is not None and judge is not None and schedule.epochs > 1:
            rating = judge(predict(network, tokenizer, validation.texts))
            # In a tie, or with nothing to rate, the later epoch stands.
            if not rating < done.best_rating:
                done.best_rating, done.best_epoch = rating, epoch + 1
                done.best_weights = copy.deepcopy(network.state_dict())
        if done.epochs < schedule.epochs:
            stored.save(done)

    network.eval()
    if done.best_weights is None:
        return schedule.epochs
    network.load_state_dict(done.best_weights)
    return done.best_epoch


def predict(network: nn.Module, tokenizer: Tokenizer, texts: Sequence[str]) -> NDArray[np.float32]:
    """Return the logits (texts, labels) of prepared texts, each cut to the tokenizer's limit."""
    lengths = [tokenizer.length(text) for text in texts]
    return predict_by_length(
        network, lengths, lambda rows: tokenizer.encode([texts[r] for r in rows])
    )


@torch.no_grad()
def predict_by_length(
    network: nn.Module, lengths: Sequence[int], encode: Callable[[NDArray[np.intp]], Inputs]
) -> NDArray[np.float32]:
    """Return each row's logits, from batches of rows of like length."""
    network.to(_device()).eval()
    order, size = np.argsort(lengths, kind="stable"), 512 if has_gpu() else 64
    batches = (order[at : at + size] for at in range(0, len(order), size))
    logits = [_forward(network, encode(batch))[0] for batch in batches]
    by_length: Floats = torch.cat(logits).cpu().numpy()
    return by_length[np.argsort(order)]


def has_gpu() -> bool:
    return torch.cuda.is_available()


def _device() -> torch.device:
    return torch.device("cuda" if has_gpu() else "cpu")


def _on_device(array: NDArray[np.generic]) -> Tensor:
    # A blocking copy would wait for the GPU to finish the step before.
    return torch.from_numpy(array).to(_device(), non_blocking=True)


@cache
def _has_bf16() -> bool:
    if has_gpu():
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def _optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    trained = [
        {"params": parameters, "boost": schedule.boosts.get(name, 1.0)}
        for name, part in network.named_children()
        if (parameters := [parameter for parameter in part.parameters() if parameter.requires_grad])
    ]
    if schedule.optimiser == "sgd":
        return torch.optim.SGD(trained, schedule.learning_rate)
    if schedule.optimiser == "rmsprop":
        return torch.optim.RMSprop(trained, schedule.learning_rate, alpha=0.9)
    return torch.optim.Adam(trained, schedule.learning_rate, fused=True)


def _batches(
    tokenizer: Tokenizer, texts: Sequence[str], schedule: Schedule, rng: np.random.Generator
) -> list[NDArray[np.intp]]:
    """Group rows of like length, in a random order."""
    lengths = np.array([max(tokenizer.length(text), 1) for text in texts])
    sizes = lengths if schedule.batch_tokens else np.ones_like(lengths)
    room = schedule.batch_tokens or schedule.batch_size
    batches = []
    pools = math.ceil(sizes.sum() / (room * _POOL))
    for pool in np.array_split(rng.permutation(len(texts)), pools):
        ordered = pool[np.argsort(lengths[pool], kind="stable")]
        number = (np.cumsum(sizes[ordered]) - 1) // room
        batches += np.split(ordered, np.flatnonzero(np.diff(number)) + 1)
    return [batches[index] for index in rng.permutation(len(batches))]


def _forward(network: nn.Module, inputs: Inputs) -> list[Tensor]:
    tensors = {name: _on_device(array) for name, array in inputs.items()}
    # On a GPU, autocast would run a recurrent layer in float16, where small gradients vanish.
    exact = has_gpu() and any(isinstance(part, nn.RNNBase) for part in network.modules())
    with torch.autocast(_device().type, torch.bfloat16, enabled=_has_bf16() and not exact):
        return [output.float() for output in network(**tensors)]


def _loss(network: nn.Module, tokenizer: Tokenizer, batch: Examples) -> Tensor:
    """Return the weighted sum of cross-entropies over the targets that are known."""
    inputs = tokenizer.encode(batch.texts)
    logits, *blame = _forward(network, inputs)
    loss = _known_loss(logits, batch.targets, batch.weights[:, None])
    if not blame or batch.spans is None or not isinstance(tokenizer, AlignedTokenizer):
        return loss
    marked = np.full(len(blame[0]), np.nan, np.float32)
    rows = zip(batch.texts, batch.spans, tokenizer.token_slices(inputs), strict=True)
    for text, abusive_spans, own_tokens in rows:
        if abusive_spans is None:
            continue
        token_spans = tokenizer.token_spans(text)[: len(marked[own_tokens])]
        own = marked[own_tokens][: len(token_spans)]
        own[:] = 0
        for start, end in abusive_spans:
            own[(token_spans[:, 0] < end) & (token_spans[:, 1] > start)] = 1
    return loss + _known_loss(blame[0], marked, np.full_like(marked, _BLAME_SHARE))


def _known_loss(logits: Tensor, targets: Floats, weights: Floats) -> Tensor:
    known = _on_device(weights * ~np.isnan(targets))
    return cross_entropy(logits, _on_device(np.nan_to_num(targets)), known, reduction="sum")
