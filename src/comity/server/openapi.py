"""The OpenAPI description of our own API."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from comity import __version__
from comity.server.api import Answer, Answers, Description, Question
from comity.server.bodies import JSON

_REFERENCE = "#/components/schemas/{model}"


def openapi_document() -> dict[str, Any]:
    _, schemas = models_json_schema(
        [(shape, "validation") for shape in (Question, Answer, Answers, Description)],
        ref_template=_REFERENCE,
    )
    classify = _operation("classify", "Score one text or many", _json(Answer, Answers))
    classify["requestBody"] = {"required": True, "content": _json(Question)}
    model = _operation("model", "The model and its policy", _json(Description))
    health = _operation("health", "Liveness", {JSON: {}})
    health["security"] = []
    return {
        "openapi": "3.1.0",
        "info": {"title": "Comity", "version": __version__},
        "paths": {
            "/v1/classify": {"post": classify},
            "/v1/model": {"get": model},
            "/health": {"get": health},
            "/metrics": {"get": _operation("metrics", "Prometheus metrics", {"text/plain": {}})},
        },
        "security": [{"key": []}, {}],
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(name: str, summary: str, content: dict[str, Any]) -> dict[str, Any]:
    responses = {
        "200": {"description": "Success", "content": content},
        "default": {"description": "An `error` with a `code`, a `message` and a `status`"},
    }
    return {"operationId": name, "summary": summary, "responses": responses}


def _json(*shapes: type[BaseModel]) -> dict[str, Any]:
    references = [{"$ref": _REFERENCE.format(model=shape.__name__)} for shape in shapes]
    return {JSON: {"schema": {"anyOf": references} if len(shapes) > 1 else references[0]}}
