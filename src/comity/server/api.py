"""Comity's own JSON API."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from comity import __version__
from comity.errors import ComityError
from comity.scoring.cancellation import checkpoint
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import MAX_CHARACTERS, checked_language
from comity.scoring.results import Result
from comity.server.bodies import encode, validated
from comity.server.jobs import Job, scoring_work
from comity.server.refusal import Refusal

MAX_TEXTS = 1000
_EXPLAINING_WORK = 3  # As a multiple of the work of scoring.


class Question(BaseModel):
    """Give `text` or `texts`."""

    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = None
    texts: Annotated[list[str], Field(max_length=MAX_TEXTS)] | None = None
    language: str | None = Field(None, description="A tag such as en, in place of detection.")
    explain: bool = Field(False, description="Add the spans to blame.")
    mask: bool = Field(False, description="Add the text with its abusive words starred out.")
    thresholds: float | dict[str, float] | None = Field(
        None, description="In place of the model's. They move `labels` and `flagged` only."
    )


class Span(BaseModel):
    start: int = Field(description="In Unicode code points.")
    end: int
    text: str


class Answer(BaseModel):
    scores: dict[str, float]
    labels: list[str] = Field(description="Those at or over their threshold.")
    flagged: bool
    supported: bool = Field(description="False if the model lacks the text's language.")
    language: str = Field(description="A tag such as en or hi-Latn; und if it cannot be told.")
    action: Literal["allow", "review", "block"] = Field(description="By the server's policy.")
    rule: str | None = Field(description="What decided the action, such as block:threat.")
    spans: list[Span] | None = None
    masked: str | None = None


class Answers(BaseModel):
    results: list[Answer]


class Description(BaseModel):
    labels: list[str]
    thresholds: dict[str, float]
    languages: list[str] = Field(description="Empty if the model takes every text as supported.")
    policy: dict[str, Any] = Field(description="With the keys of a policy file.")
    version: str


def describe(model: Classifier) -> Description:
    return Description(
        labels=list(model.labels),
        thresholds=model.thresholds,
        languages=list(model.languages),
        policy=model.policy.as_dict(),
        version=__version__,
    )


def classify(model: Classifier, body: dict[str, Any]) -> Job:
    question = validated(Question, body)
    if (question.text is None) == (question.texts is None):
        raise Refusal(400, 'Give either "text" or "texts".')
    texts = [question.text] if question.text is not None else question.texts or []
    check_size(texts)
    try:
        language = checked_language(question.language)
        if question.thresholds is not None:
            model = model.with_thresholds(question.thresholds)
    except ComityError as error:
        raise Refusal(400, str(error)) from error

    def reply(results: list[Result]) -> bytes:
        answers = [result.as_dict() for result in results]
        for text, answer in zip(texts, answers, strict=True):
            checkpoint()
            if question.explain:
                answer["spans"] = list(map(asdict, model.explain(text, language)))
            if question.mask:
                answer["masked"] = model.mask(text, language)
        return encode(answers[0] if question.texts is None else {"results": answers})

    passes = 1 + _EXPLAINING_WORK * (question.explain + question.mask)
    work = passes * scoring_work(texts)
    return Job(model, texts, reply, work, language, score_count=len(texts) * len(model.labels))


def check_size(texts: list[str]) -> None:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise Refusal(413, f"A request may hold {MAX_CHARACTERS:,} characters of text in all.")
