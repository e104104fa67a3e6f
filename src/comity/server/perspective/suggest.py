"""Perspective's `suggestscore` method."""

from typing import Any

from comity.scoring.classifier import Classifier
from comity.scoring.results import Result
from comity.server.bodies import validated
from comity.server.jobs import Job, scoring_work
from comity.server.perspective.attributes import Attributes
from comity.server.perspective.feedback import Feedback
from comity.server.perspective.replies import error, reply_body
from comity.server.perspective.requests import (
    MAX_BYTES,
    SpanScore,
    Suggest,
    check_score_type,
    comment_text,
)
from comity.server.refusal import Refusal

_MAX_STORED_CHARACTERS = 10 * MAX_BYTES
_WRITING_WORK = 3_000  # Waiting for the disk does not belong in the quickest lane.


def suggest(
    model: Classifier, attributes: Attributes, feedback: Feedback | None, body: dict[str, Any]
) -> Job:
    request = validated(Suggest, body)
    text = comment_text(request)
    if not request.attribute_scores:
        raise error("Missing attribute_scores")
    rows = _rows(request, attributes.labels(list(request.attribute_scores)))
    if feedback is None:
        message = "This server keeps no feedback. Its operator can start it with --feedback."
        raise Refusal(400, message, status="FAILED_PRECONDITION")

    echoed = {"requestedLanguages": request.languages, "clientToken": request.client_token}

    def reply(results: list[Result]) -> bytes:
        feedback.add(rows)
        return reply_body(detectedLanguages=[results[0].language], **echoed)

    return Job(model, [text], reply, scoring_work([text]) + _WRITING_WORK)


def _rows(request: Suggest, labels: dict[str, str]) -> dict[str, dict[str, float]]:
    """Return the scores to keep, by text. A span's score is about that span, not the comment."""
    text = request.comment.text
    utf16, rows, size = text.encode("utf-16-le"), dict[str, dict[str, float]](), 0
    for name, label in labels.items():
        given = request.attribute_scores[name]
        spans = [SpanScore(score=given.summary_score)] if given.summary_score else given.span_scores
        if not spans:
            raise error(f"Attribute {name} has neither a summaryScore nor spanScores")
        for span in spans:
            check_score_type(name, span.score.type)
            part = text if span.begin is span.end is None else _span_text(utf16, span, name)
            size += 0 if part in rows else len(part)
            if size > _MAX_STORED_CHARACTERS:
                raise error(f"The spans hold over {_MAX_STORED_CHARACTERS:,} characters in all")
            rows.setdefault(part, {})[label] = span.score.value
    return rows


def _span_text(utf16: bytes, span: SpanScore, name: str) -> str:
    length = len(utf16) // 2
    if span.begin is None or span.end is None or not 0 <= span.begin < span.end <= length:
        raise error(
            f"A span of attribute {name} needs a begin and a later end, "
            f"from 0 to {length} in UTF-16 code units"
        )
    return utf16[2 * span.begin : 2 * span.end].decode("utf-16-le", errors="replace")
