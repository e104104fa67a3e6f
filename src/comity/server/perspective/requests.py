"""The shapes of Perspective's requests. Names may be camelCase or snake_case, and values null."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from comity.server.perspective.replies import error

MAX_BYTES = 20_480
_MOST = 100
_PROBABILITY = ("PROBABILITY", "SCORE_TYPE_UNSPECIFIED")
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Languages = Annotated[
    list[Annotated[str, Field(max_length=40)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(max_length=_MOST),
]


class _Lenient(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        # PHP and R write an empty object as [].
        given = {} if given is None or given == [] else given
        return (
            {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given
        )


class Comment(_Lenient):
    text: str = ""
    type: str = "PLAIN_TEXT"


class Context(_Lenient):
    """It has no effect on scores, so only whether each field was given is kept."""

    entries: Annotated[bool, BeforeValidator(bool)] = False
    article_and_parent_comment: Annotated[bool, BeforeValidator(bool)] = False


class Wanted(_Lenient):
    score_type: str = "PROBABILITY"
    score_threshold: float = Field(0.0, allow_inf_nan=False)


class Score(_Lenient):
    value: Share
    type: str = "PROBABILITY"


class SpanScore(_Lenient):
    """With no bounds, it covers the whole comment."""

    begin: int | None = None
    end: int | None = None
    score: Score


class Suggested(_Lenient):
    summary_score: Score | None = None
    span_scores: list[SpanScore] = Field(default_factory=list)


class Common(_Lenient):
    comment: Comment = Field(default_factory=Comment)
    context: Context | None = None
    languages: Languages = Field(default_factory=list)
    client_token: str | None = None


class Analyze(Common):
    requested_attributes: dict[str, Wanted] = Field(default_factory=dict, max_length=_MOST)
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False


class Suggest(Common):
    attribute_scores: dict[str, Suggested] = Field(default_factory=dict, max_length=_MOST)


def comment_text(request: Common) -> str:
    """Return the comment, or refuse it as Google did."""
    comment, context = request.comment, request.context
    if comment.type == "HTML":
        raise error("Currently, only 'PLAIN_TEXT' comments are supported")
    if comment.type not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise error("Unknown text type")
    if not comment.text:
        raise error("Comment must be non-empty.", "COMMENT_EMPTY")
    # A client that cut the text to the limit may have split a character, now three bytes.
    if (size := len(comment.text.removesuffix("\ufffd").encode())) > MAX_BYTES:
        raise error(
            f"Comment text too long. Comment text was too many bytes. "
            f"Value ({size}) exceeded limit ({MAX_BYTES}).",
            "COMMENT_TOO_LONG",
        )
    if context and context.entries and context.article_and_parent_comment:
        raise error("Context can have either 'entries' or 'article_and_parent_comment', not both")
    return comment.text


def check_score_type(attribute: str, kind: str) -> None:
    if kind not in _PROBABILITY:
        raise error(f"Requested score type {kind} is not supported by attribute {attribute}")
