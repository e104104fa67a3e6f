"""OpenAI's moderation route."""

import uuid
from typing import Any

from comity.errors import InputError
from comity.scoring.classifier import Classifier
from comity.scoring.policy.rules import ACTIONS
from comity.scoring.results import Result
from comity.server.api import MAX_TEXTS, check_size
from comity.server.bodies import encode
from comity.server.jobs import Job, scoring_work
from comity.server.refusal import KeyRefusal, Refusal

PATH = "/v1/moderations"
NOT_COVERED = "self-harm, sexual content, illicit acts, graphic violence or images"
# A category needs every one of its groups, and any one label will do for a group.
_CATEGORIES: dict[str, list[tuple[str, ...]]] = {
    "harassment": [("toxic", "insult", "threat")],
    "harassment/threatening": [("threat",)],
    "hate": [("identity_hate",)],
    "hate/threatening": [("identity_hate",), ("threat",)],
    "violence": [("threat",)],
}


class InputRefusal(Refusal):
    """Something wrong with the request's `input`."""


def categories(model: Classifier) -> dict[str, list[list[str]]]:
    """Return the categories that a model's labels support, with those labels."""
    supported = {}
    for name, groups in _CATEGORIES.items():
        own = [[label for label in group if label in model.labels] for group in groups]
        if all(own):
            supported[name] = own
    if not supported:
        raise InputError(
            "OpenAI's route needs a model with one of the labels toxic, insult, threat and "
            f"identity_hate, but this one has {', '.join(model.labels)}"
        )
    return supported


class Moderations:
    def __init__(self, model: Classifier) -> None:
        self._model, self._categories = model, categories(model)
        self._thresholds = model.policy.lowered(model.thresholds)

    def create(self, body: dict[str, Any]) -> Job:
        texts, are_parts = _texts(body.get("input"))
        check_size(texts)

        def reply(results: list[Result]) -> bytes:
            groups = [results] if are_parts else [[result] for result in results]
            name = {"id": f"modr-{uuid.uuid4().hex}", "model": "comity"}
            return encode(name | {"results": list(map(self._moderation, groups))})

        return Job(self._model, texts, reply, scoring_work(texts))

    def _moderation(self, parts: list[Result]) -> dict[str, Any]:
        """Return one result for the parts of a message, taking the worst of each figure."""
        # A blank part beside others hides nothing.
        worst = max(parts, key=lambda part: (part.rule != "unscored", ACTIONS.index(part.action)))
        flagged, supported = worst.action != "allow", all(part.supported for part in parts)
        highest = {label: max(part.scores[label] for part in parts) for label in self._thresholds}
        fired = {label for label, score in highest.items() if score >= self._thresholds[label]}
        found, scores = {}, {}
        for name, groups in self._categories.items():
            applies = flagged and all(fired.intersection(group) for group in groups)
            # Some clients read only the scores, and a low one would clear text that was not read.
            if applies or supported:
                found[name] = applies
                scores[name] = min(max(highest[label] for label in group) for group in groups)
        return {
            "flagged": flagged,
            "categories": found,
            "category_scores": scores,
            "category_applied_input_types": {name: ["text"] for name in found},
            "action": worst.action,
            "rule": worst.rule,
            "language": worst.language,
            "supported": supported,
        }


def error(refusal: Refusal) -> tuple[int, dict[str, Any]]:
    """Return the status and body with which OpenAI would refuse."""
    status, message, code = refusal.code, refusal.message, None
    if isinstance(refusal, KeyRefusal):
        status, code = 401, "invalid_api_key"
    elif status == 429:
        code = "rate_limit_exceeded"
    kind = "server_error" if status >= 500 else "invalid_request_error"
    parameter = "input" if isinstance(refusal, InputRefusal) else None
    return status, {"error": {"message": message, "type": kind, "param": parameter, "code": code}}


def _texts(given: object) -> tuple[list[str], bool]:
    """Return the input's texts, and whether they are the parts of one message."""
    items = [given] if isinstance(given, str) else given
    if not isinstance(items, list) or not items:
        raise InputRefusal(400, "'input' must be a string, or an array of strings or of parts.")
    if len(items) > MAX_TEXTS:
        raise InputRefusal(400, f"'input' may have {MAX_TEXTS} items.")
    if all(isinstance(item, str) for item in items):
        return items, False
    return list(map(_text_of_part, items)), True


def _text_of_part(part: object) -> str:
    match part:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "image_url"}:
            raise InputRefusal(400, "This server cannot check images. Send only text.")
    raise InputRefusal(
        400,
        """'input' must hold only strings, or only parts like {"type": "text", "text": "hi"}.""",
    )
