"""Perspective's two methods, `analyze` and `suggestscore`."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from comity.scoring.classifier import Classifier
from comity.server.api import validated
from comity.server.feedback import Feedback
from comity.server.perspective_requests import Analyze, Common, Suggest
from comity.server.refusal import Refusal

MAX_BYTES = 20_480
LABELS = {
    "TOXICITY": "toxic",
    "SEVERE_TOXICITY": "severe_toxic",
    "IDENTITY_ATTACK": "identity_hate",
    "INSULT": "insult",
    "PROFANITY": "obscene",
    "THREAT": "threat",
    "OBSCENE": "obscene",
}
_NAME = re.compile(r"(\w+?)(?:_EXPERIMENTAL|_FAST)?(?:@\d+)?")
_SENTENCE = re.compile(r"\S.*?(?:[.!?]++[\"')\]]*+(?=\s)|(?=\r?\n)|\Z)", re.DOTALL)
_PROBABILITY = ("PROBABILITY", "SCORE_TYPE_UNSPECIFIED")


class Perspective:
    def __init__(self, model: Classifier, feedback: Feedback | None, drop_unsupported: bool):
        self._model, self._feedback, self._drop = model, feedback, drop_unsupported

    def analyze(self, body: dict[str, Any]) -> dict[str, Any]:
        request = validated(Analyze, body)
        text = _text(request)
        if not request.requested_attributes:
            raise _error("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
        drop = self._drop or request.drop_unsupported_attributes
        labels = self._labels(list(request.requested_attributes), drop)
        for name in labels:
            _check_type(name, request.requested_attributes[name].score_type)
        spans = list(_sentences(text)) if request.span_annotations else []
        scores, supported = self._model.assess([text, *(sentence for *_, sentence in spans)])
        detected = ["en" if supported[0] else "und"]
        # A caller who says that the text is English is believed.
        languages = request.languages or detected
        foreign = [code for code in languages if re.split("[-_]", code.lower())[0] != "en"]
        if foreign and self._model.manifest.english:
            # The operator's setting is for attributes: it must not let foreign text pass quietly.
            if not request.drop_unsupported_attributes:
                raise _unsupported_language(
                    next(iter(request.requested_attributes)), request, detected, foreign
                )
            labels = {}
        found = {}
        for name, label in labels.items():
            whole, *parts = self._on_their_scale(label, scores[:, self._model.labels.index(label)])
            least = request.requested_attributes[name].score_threshold
            scored = zip(spans or [(0, _units(text), text)], parts or [whole], strict=True)
            kept = [
                {"begin": begin, "end": end, "score": _score(value)}
                for (begin, end, _), value in scored
                if value >= least
            ]
            summary = {"summaryScore": _score(whole)} if whole >= least else {}
            if attribute := ({"spanScores": kept} if kept else {}) | summary:
                found[name] = attribute
        reply = {"attributeScores": found, "languages": languages, "detectedLanguages": detected}
        return _present(reply | {"clientToken": request.client_token})

    def suggest(self, body: dict[str, Any], *, from_a_page: bool) -> dict[str, Any]:
        if from_a_page:
            raise Refusal(403, "A web page cannot suggest scores to a server with no API key.")
        request = validated(Suggest, body)
        text = _text(request)
        if not request.attribute_scores:
            raise _error("Missing attribute_scores")
        scores = {}
        for name, label in self._labels(list(request.attribute_scores), self._drop).items():
            if (summary := request.attribute_scores[name].summary_score) is None:
                raise _error(f"Attribute {name} has no summaryScore; span scores are not kept")
            _check_type(name, summary.type)
            scores[label] = summary.value
        if self._feedback is None:
            message = "This server keeps no feedback. Its operator can start it with --feedback."
            raise Refusal(400, message, status="FAILED_PRECONDITION")
        self._feedback.add(text, scores)
        detected = ["en" if self._model.classify(text).supported else "und"]
        reply = {"detectedLanguages": detected, "requestedLanguages": request.languages}
        return _present(reply | {"clientToken": request.client_token})

    def _labels(self, names: list[str], drop: bool) -> dict[str, str]:
        """Return the model's label for each attribute. One that it lacks never gets a score."""
        own = {label.upper(): label for label in self._model.labels}
        own |= {name: label for name, label in LABELS.items() if label in self._model.labels}
        labels = {}
        for name in names:
            bare = _NAME.fullmatch(name[:100])
            if label := own.get(name) or (bare and own.get(bare[1])):
                labels[name] = label
            elif not drop:
                raise _error(f"Unknown requested attribute: {name}")
        if not labels:
            raise _error(f"Unknown requested attribute: {names[0]}")
        return labels

    def _on_their_scale(self, label: str, scores: Any) -> list[float]:
        if points := self._model.manifest.perspective.get(label):
            scores = np.interp(scores, points["ours"], points["theirs"])
        return [round(float(score), 7) for score in scores]


def _text(request: Common) -> str:
    comment = request.comment
    if comment.type == "HTML":
        raise _error("Currently, only 'PLAIN_TEXT' comments are supported")
    if comment.type not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise _error("Unknown text type")
    if not comment.text:
        raise _error("Comment must be non-empty.", "COMMENT_EMPTY")
    # A client that cut the text to the limit may have split a character, now three bytes.
    if (size := len(comment.text.removesuffix("\ufffd").encode())) > MAX_BYTES:
        raise _error(
            f"Comment text too long. Comment text was too many bytes. "
            f"Value ({size}) exceeded limit ({MAX_BYTES}).",
            "COMMENT_TOO_LONG",
        )
    if request.context.entries and request.context.article_and_parent_comment:
        raise _error("Context can have either 'entries' or 'article_and_parent_comment', not both")
    return comment.text


def _sentences(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence, after its bounds in UTF-16 code units."""
    done, end = 0, 0
    for found in _SENTENCE.finditer(text):
        sentence = found[0].rstrip()
        begin = end + _units(text[done : found.start()])
        done, end = found.start() + len(sentence), begin + _units(sentence)
        yield begin, end, sentence


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _present(reply: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in reply.items() if value}


def _check_type(attribute: str, kind: str) -> None:
    if kind not in _PROBABILITY:
        raise _error(f"Requested score type {kind} is not supported by attribute {attribute}")


def _unsupported_language(
    name: str, request: Analyze, detected: list[str], foreign: list[str]
) -> Refusal:
    about = {
        "attribute": name,
        "detectedLanguages": detected,
        "requestedLanguages": request.languages,
    }
    return _error(
        f"Attribute {name} does not support request languages: {', '.join(foreign)}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError=_present(about),
    )


def _error(message: str, kind: str = "INVALID_REQUEST", **more: Any) -> Refusal:
    detail = {"@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"}
    return Refusal(400, message, detail | {"errorType": kind} | more)
