"""Perspective's `analyze` method."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from comity.scoring.classifier import Classifier
from comity.scoring.results import Result
from comity.scoring.text.language import detect_languages
from comity.scoring.text.windows import split_sentences
from comity.server.bodies import validated
from comity.server.jobs import Job, check_score_count, scoring_work
from comity.server.perspective.attributes import Attributes
from comity.server.perspective.replies import error, reply_body
from comity.server.perspective.requests import Analyze, check_score_type, comment_text
from comity.server.refusal import Refusal


class _Span(NamedTuple):
    """Its bounds count UTF-16 code units."""

    begin: int
    end: int
    text: str


class Analyzer:
    def __init__(self, model: Classifier, attributes: Attributes) -> None:
        self._model, self._attributes = model, attributes
        self._languages = {_base_language(tag) for tag in model.languages} | {"und"}
        # An operator who raises a threshold does not mean abuse to get an error in place of scores.
        own = dict(zip(model.labels, model.manifest.thresholds, strict=True))
        in_use = model.policy.lowered(model.thresholds)
        self._abusive = {label: min(own[label], in_use[label]) for label in model.labels}
        self._scales = {
            label: (np.array(points["ours"]), np.array(points["theirs"]))
            for label, points in model.manifest.perspective.items()
        }

    def analyze(self, body: dict[str, Any]) -> Job:
        request = validated(Analyze, body)
        text = comment_text(request)
        if not request.requested_attributes:
            raise error("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
        labels = self._attributes.labels(
            list(request.requested_attributes), drop=request.drop_unsupported_attributes
        )
        for name in labels:
            check_score_type(name, request.requested_attributes[name].score_type)
        sentences = list(_sentences(text)) if request.span_annotations else []
        check_score_count(score_count := (1 + len(sentences)) * len(labels))
        texts = [text, *(sentence.text for sentence in sentences)]
        spans = sentences or [_Span(0, _code_units(text), text)]

        hint = self._hint(request)

        def reply(results: list[Result]) -> bytes:
            # With a hint, a result's language is the caller's word, and not what was detected.
            hinted = hint or self._model.language
            detected = detect_languages([text]) if hinted else [results[0].language]
            answered = labels
            if lacking := self._lacking_languages(request, results):
                # The operator's setting is for attributes: it must not let foreign text pass.
                if not request.drop_unsupported_attributes:
                    raise _unsupported_language(next(iter(labels)), request, detected, lacking)
                answered = {}
            scores = {}
            for name, label in answered.items():
                least = request.requested_attributes[name].score_threshold
                if attribute := _attribute(self._on_their_scale(label, results), spans, least):
                    scores[name] = attribute
            return reply_body(
                attributeScores=scores,
                languages=request.languages or detected,
                detectedLanguages=detected,
                clientToken=request.client_token,
            )

        work = scoring_work(texts) + score_count
        return Job(self._model, texts, reply, work, hint, score_count=score_count)

    def _hint(self, request: Analyze) -> str | None:
        """Return the one language that the caller names, if the model has a scorer for it."""
        named = {
            "hi-Latn" if tag == "hi-Latn" else _base_language(tag) for tag in request.languages
        }
        routed = {name for each in self._model.manifest.language_scorers for name in each.languages}
        return named.pop() if len(named) == 1 and named <= routed else None

    def _lacking_languages(self, request: Analyze, results: list[Result]) -> list[str]:
        """Return the languages for which to refuse. Abuse is never refused, as it would pass."""
        if not self._model.languages:
            return []
        # A caller who names the language is believed.
        if named := [tag for tag in request.languages if _base_language(tag) != "und"]:
            lacking = [tag for tag in named if _base_language(tag) not in self._languages]
        else:
            lacking = [] if results[0].supported else [results[0].language]
        return [] if lacking and any(map(self._is_abusive, results)) else lacking

    def _is_abusive(self, result: Result) -> bool:
        return any(result.scores[label] >= least for label, least in self._abusive.items())

    def _on_their_scale(self, label: str, results: list[Result]) -> list[float]:
        scores = [result.scores[label] for result in results]
        if label in self._scales:
            scores = np.interp(scores, *self._scales[label]).tolist()
        return [round(score, 7) for score in scores]


def _attribute(scores: list[float], spans: list[_Span], least: float) -> dict[str, Any]:
    """`scores` has the whole text's score, and then each sentence's if those were asked for."""
    whole, *sentences = scores
    kept = [
        {"begin": span.begin, "end": span.end, "score": _score(value)}
        for span, value in zip(spans, sentences or [whole], strict=True)
        if value >= least
    ]
    summary = {"summaryScore": _score(whole)} if whole >= least else {}
    return ({"spanScores": kept} if kept else {}) | summary


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _sentences(text: str) -> Iterator[_Span]:
    offset = 0
    for piece in split_sentences(text):
        if sentence := piece.strip():
            begin = offset + _code_units(piece[: piece.index(sentence)])
            yield _Span(begin, begin + _code_units(sentence), sentence)
        offset += _code_units(piece) + 1  # The splitter drops one space or newline.


def _code_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _base_language(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0] or "und"


def _unsupported_language(
    name: str, request: Analyze, detected: list[str], lacking: list[str]
) -> Refusal:
    about = {"attribute": name, "detectedLanguages": detected}
    if request.languages:
        about["requestedLanguages"] = request.languages
    return error(
        f"Attribute {name} does not support request languages: {', '.join(lacking)}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError=about,
    )
