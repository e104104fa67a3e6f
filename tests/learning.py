"""Made-up labelled rows for the training tests, and the check that a model has learned them."""

import numpy as np

from comity import Classifier
from comity.examples import Examples
from comity.metrics.curves import mean_auc
from samples import labelled_rows

LABELS = ("rude", "spam")


def examples(count=200):
    rows = labelled_rows(count, seed=3)
    targets = np.array([[row[label] for label in LABELS] for row in rows], np.float32)
    return Examples([row["text"] for row in rows], LABELS, targets, np.ones(count, np.float32))


def assert_learned(folder):
    model, unseen = Classifier(folder), examples()
    scores = model.predict_proba(unseen.texts)[:, list(map(model.labels.index, LABELS))]
    assert mean_auc(unseen.targets, scores, unseen.weights) > 0.9
    return model
