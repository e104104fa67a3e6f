"""Small reviews for the tests."""

from functools import partial

import numpy as np

from comity import Policy
from comity.review.app import review_app
from comity.review.comments import distinct
from comity.review.labels_file import LabelsFile
from comity.review.session import Review

POLICY = Policy(deny=("goldseller",), review={"toxic": 0.5, "threat": 0.4}, block={"toxic": 0.97})


def comments_of(texts):
    return distinct((text, f"in.csv, line {line}") for line, text in enumerate(texts, 2))


def review_of(texts, path, labels=("toxic",)):
    """Start or resume a review, with a model that knows only the word "idiot" and `toxic`."""
    comments = comments_of(texts)
    file = LabelsFile(path, comments)
    scores = np.full((len(comments), len(labels)), np.nan)
    scores[:, 0] = [0.85 if "idiot" in text else 0.12 for text in comments.texts]
    return Review(comments, labels, scores, answers=file.answers, save=partial(file.save, labels))


def app_of(review, goal=600, **options):
    return review_app(review, POLICY, goal=goal, **options)


def current_text(review):
    return review.comments.texts[review.current.comment]


def answer_by_word(review, count):
    for _ in range(count):
        review.answer([float("idiot" in current_text(review))] * len(review.labels))


def half_rude(count):
    return [f"{'idiot' if number % 2 else 'friend'} number {number}" for number in range(count)]
