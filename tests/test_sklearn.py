import pickle

import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from comity import InputError
from comity.sklearn import ComityClassifier
from samples import KIND, RUDE

TEXTS, TRUTH = [RUDE, KIND] * 4, [1, 0] * 4


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc"])
def test_it_classifies(scoring):
    assert cross_val_score(ComityClassifier("fast"), TEXTS, TRUTH, cv=2, scoring=scoring).min() == 1


def test_it_follows_its_label_and_threshold(fast):
    threats = pickle.loads(pickle.dumps(ComityClassifier("fast", label="threat").fit()))
    assert threats.predict_proba([RUDE])[0, 1] == fast.classify(RUDE).scores["threat"]
    assert threats.predict([RUDE]).tolist() == [0]
    assert threats.set_params(threshold=1e-12).fit().predict([RUDE]).tolist() == [1]
    with pytest.raises(InputError, match="no label 'rude'"):
        threats.set_params(label="rude").predict([RUDE])


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_it_gives_features(fast, column):
    features = make_column_transformer(
        (ComityClassifier("fast"), column), verbose_feature_names_out=False
    )
    table = pd.DataFrame({"text": TEXTS})
    assert make_pipeline(features, LogisticRegression()).fit(table, TRUTH).score(table, TRUTH) == 1
    assert tuple(features.get_feature_names_out()) == fast.labels
