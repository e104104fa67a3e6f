"""The shapes of Perspective's requests. Names may be camelCase or snake_case, and values null."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

_MOST = 100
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
    entries: list[Any] = Field(default_factory=list)
    article_and_parent_comment: dict[str, Any] = Field(default_factory=dict)


class Wanted(_Lenient):
    score_type: str = "PROBABILITY"
    score_threshold: float = Field(0.0, allow_inf_nan=False)


class Score(_Lenient):
    value: Share
    type: str = "PROBABILITY"


class Suggested(_Lenient):
    summary_score: Score | None = None


class Common(_Lenient):
    comment: Comment = Comment()
    context: Context = Context()
    languages: Languages = Field(default_factory=list)
    client_token: str | None = None


class Analyze(Common):
    requested_attributes: dict[str, Wanted] = Field(default_factory=dict, max_length=_MOST)
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False


class Suggest(Common):
    attribute_scores: dict[str, Suggested] = Field(default_factory=dict, max_length=_MOST)
