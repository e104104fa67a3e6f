"""The three ways of preparing text that the study compares."""

import re
import string

_LINK = re.compile(r"https?://\S+|www\.[\w-]{1,63}\.\S+")
_PUNCTUATION_TO_SPACE = str.maketrans(dict.fromkeys(string.punctuation.replace("'", ""), " "))
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_CLITIC = re.compile(r"n't\b|'(?:s|m|d|re|ve|ll)\b|[,;:!?()\[\]\"]")
# The words of NLTK's English stop list that can survive the steps before it.
_STOP_WORDS = frozenset(
    """a about above after again against ain all am an and any are aren as at be because been before
    being below between both but by can couldn d did didn do does doesn doing don down during each
    few for from further had hadn has hasn have haven having he her here hers herself him himself
    his how i if in into is isn it its itself just ll m ma me mightn more most mustn my myself needn
    no nor not now o of off on once only or other our ours ourselves out over own re s same shan she
    should shouldn so some such t than that the their theirs them themselves then there these they
    this those through to too under until up ve very was wasn we were weren what when where which
    while who whom why will with won wouldn y you your yours yourself yourselves""".split()  # noqa: SIM905
)


def raw(text: str) -> str:
    # Links go in every arm: the Jigsaw copy has them in its toxic rows far more than its clean.
    return " ".join(_LINK.sub(" ", text.encode(errors="ignore").decode()).split())


def no_pp(text: str) -> str:
    return " ".join(raw(text).lower().translate(_PUNCTUATION_TO_SPACE).split())


def pp(text: str) -> str:
    words = _CLITIC.sub(r" \g<0> ", raw(text).lower()).translate(_NO_PUNCTUATION).split()
    return " ".join(word for word in words if word.isalpha() and word not in _STOP_WORDS)
