"""The figures that Maslej-Krešňáková et al. (2020) report, as mean AUC and macro F1."""

from pathlib import Path

from comity.training.settings import Settings

_FIGURES = {
    "bilstm-cnn tfidf no-pp": (0.8437, 0.03),
    "bilstm-cnn tfidf pp": (0.8533, 0.19),
    "bilstm-cnn word2vec no-pp": (0.9791, 0.51),
    "bilstm-cnn word2vec pp": (0.9769, 0.46),
    "bilstm-cnn glove-cc no-pp": (0.9796, 0.53),
    "bilstm-cnn glove-cc pp": (0.9766, 0.46),
    "bilstm-cnn glove-twitter no-pp": (0.9798, 0.56),
    "bilstm-cnn glove-twitter pp": (0.9771, 0.54),
    "bilstm-cnn fasttext no-pp": (0.9787, 0.51),
    "bilstm-cnn fasttext pp": (0.9749, 0.43),
    "ffnn glove-cc no-pp": (None, 0.34),
    "cnn glove-cc no-pp": (None, 0.42),
    "gru glove-cc no-pp": (None, 0.56),
    "lstm glove-cc no-pp": (None, 0.55),
    "bigru-cnn glove-cc no-pp": (None, 0.47),
    "bert-base-cased stacked raw": (0.9624, None),
    "bert-base-uncased stacked raw": (0.9700, None),
    "bert-base-cased bare raw": (0.9802, 0.51),
    "bert-base-uncased bare raw": (0.9839, 0.57),
    "bert-large-cased bare raw": (0.9801, 0.51),
    "bert-large-uncased bare raw": (0.9806, 0.42),
    "distilbert-base-cased stacked raw": (0.9649, 0.34),
    "distilbert-base-uncased stacked raw": (0.9781, 0.34),
    "xlnet-base-cased stacked raw": (0.9530, 0.33),
}
_SEARCHED = {"bert-base-uncased bare raw": (0.9842, 0.55)}


def paper_figures(settings: Settings, searched: bool) -> tuple[float | None, float | None]:
    if settings.architecture == "transformer":
        key = f"{Path(settings.encoder).name} {settings.head} {settings.preparation}"
    else:
        key = f"{settings.architecture} {settings.representation} {settings.preparation}"
    return (_SEARCHED if searched else _FIGURES).get(key, (None, None))
