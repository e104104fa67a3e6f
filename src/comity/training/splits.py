"""Dividing and sampling labelled rows, with every label's share kept."""

import numpy as np
from numpy.typing import NDArray

from comity.errors import InputError
from comity.examples import Examples
from comity.metrics.curves import POSITIVE

_VALIDATION_NAMES = ("validation", "valid", "val", "dev")
_LEAST_ROWS = 10


def check_learnable(rows: Examples, name: str = "the training file") -> None:
    """Refuse rows from which some label cannot be learned or measured."""
    if len(rows) < _LEAST_ROWS:
        raise InputError(f"{name} has {len(rows)} labelled rows; at least {_LEAST_ROWS} are needed")
    for label, column in zip(rows.labels, rows.targets.T, strict=True):
        for kind, found in (("positive", column >= POSITIVE), ("negative", column < POSITIVE)):
            if not found.any():
                raise InputError(
                    f"the label {label!r} has no {kind} rows in {name}; "
                    "add some, or leave it out with --labels"
                )


def fold_numbers(rows: Examples, count: int, seed: int) -> NDArray[np.intp]:
    """Deal rows into folds, by their rarest label. Copies of one text share a fold."""
    positive = rows.targets >= POSITIVE
    rarity = np.argsort(np.argsort(positive.sum(axis=0), kind="stable"))
    stratum = np.where(positive, rarity, len(rarity)).min(axis=1)
    firsts: dict[str, int] = {}
    first: NDArray[np.intp] = np.array(
        [firsts.setdefault(text, row) for row, text in enumerate(rows.texts)]
    )
    dealt = np.random.default_rng(seed).permutation(list(firsts.values()))
    dealt = dealt[np.argsort(stratum[dealt], kind="stable")]
    numbers = np.empty(len(rows), np.intp)
    numbers[dealt] = np.arange(len(dealt)) % count
    return numbers.take(first)


def divide(rows: Examples, held: NDArray[np.bool_]) -> tuple[Examples, Examples]:
    """Return the rows that are not `held`, and those that are."""
    return rows.take(np.flatnonzero(~held)), rows.take(np.flatnonzero(held))


def hold_out(rows: Examples, one_in: int, seed: int) -> tuple[Examples, Examples]:
    # Not fold 0, which is dealt the first row of the rarest label: training needs it more.
    kept, held = divide(rows, fold_numbers(rows, one_in, seed) == 1)
    if not len(held):
        raise InputError("the rows are all copies of one text; add different ones")
    return kept, held


def without_test_rows(rows: Examples) -> Examples:
    if rows.splits is not None:
        rows = rows.take(np.flatnonzero(~np.isin(rows.splits, ["test"])))
        check_learnable(rows, "the rows outside the test split")
    return rows


def training_and_validation(rows: Examples, seed: int) -> tuple[Examples, Examples]:
    """Follow the file's `split` column where it marks validation rows; else hold some out."""
    rows = without_test_rows(rows)
    marked = np.isin(rows.splits or [], _VALIDATION_NAMES)
    if marked.any() and not marked.all():
        return divide(rows, marked)
    return hold_out(rows, 10 if len(rows) > 5000 else 5, seed)


def sample(rows: Examples, size: int | None, seed: int, *, reweigh: bool = True) -> Examples:
    """Return `size` rows, up to half of them with a label, weighted to stand for all."""
    if size is None or len(rows) <= size:
        return rows
    labelled = (rows.targets >= POSITIVE).any(axis=1)
    wanted = min(int(labelled.sum()), max(size // 2, size - int((~labelled).sum())))
    rng, chosen, weights = np.random.default_rng(seed), [], rows.weights.copy()
    for group, count in ((labelled, wanted), (~labelled, size - wanted)):
        chosen.append(rng.choice(np.flatnonzero(group), count, replace=False))
        weights[group] *= group.sum() / max(count, 1) if reweigh else 1
    weighted = Examples(rows.texts, rows.labels, rows.targets, weights)
    return weighted.take(np.sort(np.concatenate(chosen)))
