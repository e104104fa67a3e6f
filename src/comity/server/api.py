"""Comity's own JSON API."""

from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from comity.errors import ComityError
from comity.scoring.classifier import Classifier
from comity.scoring.inputs import MAX_CHARACTERS
from comity.server.refusal import Refusal

MAX_TEXTS = 1000
M = TypeVar("M", bound=BaseModel)


class Question(BaseModel):
    """Give `text` or `texts`."""

    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = None
    texts: Annotated[list[str], Field(max_length=MAX_TEXTS)] | None = None
    explain: bool = Field(False, description="Add the spans to blame.")
    thresholds: float | dict[str, float] | None = Field(
        None, description="In place of the model's."
    )


class Span(BaseModel):
    start: int = Field(description="In Unicode code points.")
    end: int
    text: str


class Answer(BaseModel):
    scores: dict[str, float]
    labels: list[str] = Field(description="Those at or over their threshold.")
    flagged: bool
    supported: bool = Field(description="False if the text is not English.")
    spans: list[Span] | None = None


class Answers(BaseModel):
    results: list[Answer]


def classify(model: Classifier, body: dict[str, Any]) -> dict[str, Any]:
    question = validated(Question, body)
    if (question.text is None) == (question.texts is None):
        raise Refusal(400, 'Give either "text" or "texts".')
    texts = [question.text] if question.text is not None else question.texts or []
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise Refusal(413, f"A request may hold {MAX_CHARACTERS:,} characters of text in all.")
    if question.thresholds is not None:
        try:
            model = model.with_thresholds(question.thresholds)
        except ComityError as error:
            raise Refusal(400, str(error)) from error
    answers = []
    for text, result in zip(texts, model.classify_many(texts), strict=True):
        spans = {"spans": list(map(asdict, model.explain(text)))} if question.explain else {}
        answers.append(result.as_dict() | spans)
    return answers[0] if question.texts is None else {"results": answers}


def validated(shape: type[M], body: dict[str, Any]) -> M:
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise Refusal(400, f"Invalid value at '{where}': {first['msg']}.") from error
