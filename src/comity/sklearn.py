"""Comity as a scikit-learn estimator."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from comity.errors import InputError, MissingExtraError
from comity.scoring.arrays import Floats
from comity.scoring.classifier import Classifier

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ModuleNotFoundError as error:
    raise MissingExtraError("sklearn", error.name) from error


class ComityClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts one label of texts as 0 or 1, or transforms them into every label's score.

    `fit` only loads the model; `comity train` adapts one.

    Args:
        model: "default", "fast", or the path of a model folder.
        label: The label to predict.
        threshold: The score from which it is 1; by default, the model's own.
        threads: How many threads score a batch; by default, as many as the process may use.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        label: str = "toxic",
        threshold: float | None = None,
        threads: int | None = None,
    ) -> None:
        self.model, self.label, self.threshold, self.threads = model, label, threshold, threads

    def fit(self, X: Any = None, y: Any = None) -> Self:
        self.classifier_ = Classifier(self.model, thresholds=self.threshold, threads=self.threads)
        self.classes_ = np.array([0, 1])
        return self

    def transform(self, X: Any) -> Floats:
        """Return every label's score, for texts or a table of one column."""
        check_is_fitted(self)
        if getattr(X, "shape", ())[1:] == (1,):
            X = np.asarray(X, object)[:, 0]
        return self.classifier_.predict_proba(X)

    def predict_proba(self, X: Any) -> Floats:
        scores = self.transform(X)[:, self._column()]
        return np.column_stack([1 - scores, scores])

    def predict(self, X: Any) -> NDArray[np.int_]:
        scores = self.transform(X)
        return self.classifier_.fired(scores)[:, self._column()].astype(np.int_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.classifier_.labels, object)

    def _column(self) -> int:
        labels = self.classifier_.labels
        if self.label not in labels:
            raise InputError(f"no label {self.label!r}; the model has {', '.join(labels)}")
        return labels.index(self.label)
