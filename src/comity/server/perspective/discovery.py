"""The discovery document, from which Google's clients build themselves."""

from typing import Any

_STRING, _FLAG = {"type": "string"}, {"type": "boolean"}
_STRINGS = {"type": "array", "items": _STRING}
_NUMBER, _OFFSET = {"type": "number", "format": "float"}, {"type": "integer", "format": "int32"}
_QUERY = (
    "key", "alt", "prettyPrint", "fields", "quotaUser", "callback", "access_token", "oauth_token",
    "uploadType", "upload_protocol", "$.xgafv",
)  # fmt: skip


def _ref(name: str) -> dict[str, Any]:
    return {"$ref": name}


def _map(name: str) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": _ref(name)}


_SENT = {"comment": _ref("TextEntry"), "context": _ref("Context"), "languages": _STRINGS}
_SENT |= dict.fromkeys(("clientToken", "sessionId", "communityId"), _STRING)
_RETURNED = {"clientToken": _STRING, "detectedLanguages": _STRINGS}
_SCORES = {"attributeScores": _map("AttributeScores")}
_SCHEMAS: dict[str, dict[str, Any]] = {
    "TextEntry": {"text": _STRING, "type": _STRING},
    "Context": {"entries": {"type": "array", "items": _ref("TextEntry")}},
    "AttributeParameters": {"scoreType": _STRING, "scoreThreshold": _NUMBER},
    "Score": {"value": _NUMBER, "type": _STRING},
    "SpanScore": {"begin": _OFFSET, "end": _OFFSET, "score": _ref("Score")},
    "AttributeScores": {
        "summaryScore": _ref("Score"),
        "spanScores": {"type": "array", "items": _ref("SpanScore")},
    },
    "AnalyzeCommentRequest": _SENT
    | {"requestedAttributes": _map("AttributeParameters")}
    | dict.fromkeys(("spanAnnotations", "doNotStore", "dropUnsupportedAttributes"), _FLAG),
    "AnalyzeCommentResponse": _RETURNED | _SCORES | {"languages": _STRINGS},
    "SuggestCommentScoreRequest": _SENT | _SCORES,
    "SuggestCommentScoreResponse": _RETURNED | {"requestedLanguages": _STRINGS},
}
_METHODS = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}


def discovery_document(address: str) -> dict[str, Any]:
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": f"v1alpha1/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": _ref(f"{schema}Request"),
            "response": _ref(f"{schema}Response"),
        }
        for name, schema in _METHODS.items()
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "title": "Comity, speaking the Perspective API",
        "protocol": "rest",
        "rootUrl": address,
        "baseUrl": address,
        "servicePath": "",
        "batchPath": "batch",
        "parameters": dict.fromkeys(_QUERY, _STRING | {"location": "query"}),
        "resources": {"comments": {"methods": methods}},
        "schemas": {
            name: {"id": name, "type": "object", "properties": properties}
            for name, properties in _SCHEMAS.items()
        },
    }
