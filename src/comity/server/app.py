"""The routes."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from comity.scoring.classifier import Classifier
from comity.server import api, moderations
from comity.server.access import Keys, public_address
from comity.server.bodies import JSON, encode, parse
from comity.server.dispatch import Dispatcher, Endpoint
from comity.server.guard import (
    PAGE_FOLDER,
    error_response,
    guarded_app,
    json_response,
    page_routes,
    require_key,
)
from comity.server.jobs import Job
from comity.server.limits import DEFAULT_LIMITS, Limits
from comity.server.metrics import Metrics
from comity.server.openapi import openapi_document
from comity.server.perspective.analyze import Analyzer
from comity.server.perspective.attributes import Attributes
from comity.server.perspective.batch import Batches, Method
from comity.server.perspective.discovery import discovery_document
from comity.server.perspective.feedback import Feedback
from comity.server.perspective.suggest import suggest
from comity.server.refusal import Refusal

_CLASSIFY = "/v1/classify"
_ANALYZE, _SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"
_BATCH = ("/batch", "/batch/commentanalyzer/v1alpha1")
_DISCOVERY = ("/$discovery/rest", "/discovery/v1/apis/commentanalyzer/v1alpha1/rest")


def create_app(
    model: Classifier,
    *,
    keys: Sequence[str] = (),
    hosts: Sequence[str] = (),
    feedback: Path | None = None,
    public_url: str | None = None,
    drop_unsupported: bool = False,
    openai: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    shared_folder: Path | None = None,
) -> ASGIApp:
    """Return the ASGI application. Workers of one server have the same `shared_folder`."""
    metrics = Metrics(shared_folder)
    scored = Dispatcher(model.threads, metrics, limits).endpoint
    attributes = Attributes(model.labels, always_drop=drop_unsupported)
    analyzer = Analyzer(model, attributes)
    store = Feedback(feedback, shared_folder) if feedback else None

    def suggest_scores(request: Request, body: bytes) -> Job:
        # Any site can make a browser send a POST, and the browser then names that site.
        if "origin" in request.headers and not keys:
            raise Refusal(403, "A web page cannot suggest scores to a server with no API key.")
        return suggest(model, attributes, store, parse(body))

    async def discovery(request: Request) -> Response:
        address = public_url or public_address(request.scope["scheme"], request.headers)
        return json_response(discovery_document(address))

    async def report(request: Request) -> Response:
        require_key(request)
        return Response(metrics.report(), media_type=CONTENT_TYPE_LATEST)

    methods: dict[str, Method] = {
        _CLASSIFY: lambda _, body: api.classify(model, parse(body)),
        _ANALYZE: lambda _, body: analyzer.analyze(parse(body)),
        _SUGGEST: suggest_scores,
    }
    batches = Batches(model, Keys(keys), methods)
    posts = {
        _CLASSIFY: scored("classify", methods[_CLASSIFY]),
        _ANALYZE: scored("analyze", methods[_ANALYZE]),
        _SUGGEST: scored("suggestscore", methods[_SUGGEST], stores=True),
        moderations.PATH: _openai_is_off,
        **dict.fromkeys(_BATCH, scored("batch", batches.prepare, admit=batches.admit)),
    }
    if openai:
        moderate = moderations.Moderations(model).create
        posts[moderations.PATH] = scored("moderations", lambda _, body: moderate(parse(body)))
    gets = {
        "/health": _fixed({"status": "ok"}),
        "/metrics": report,
        "/v1/model": _fixed(api.describe(model).model_dump(), needs_key=True),
        "/openapi.json": _fixed(openapi_document()),
        **dict.fromkeys(_DISCOVERY, discovery),
    }
    routes = [
        *(Route(path, endpoint, methods=["POST"]) for path, endpoint in posts.items()),
        *(Route(path, endpoint) for path, endpoint in gets.items()),
        *page_routes(PAGE_FOLDER),
    ]
    if public_url:
        hosts = [*hosts, urlsplit(public_url).netloc]
    return guarded_app(routes, keys=keys, hosts=hosts, refuse=_refuse)


def _fixed(value: object, *, needs_key: bool = False) -> Endpoint:
    content = encode(value)

    async def endpoint(request: Request) -> Response:
        if needs_key:
            require_key(request)
        return Response(content, media_type=JSON)

    return endpoint


async def _openai_is_off(request: Request) -> Response:
    raise Refusal(404, "OpenAI's route is off. The server's operator can start it with --openai.")


def _refuse(request: Request, refusal: Refusal) -> Response:
    if request.scope["path"] != moderations.PATH:
        return error_response(request, refusal)
    status, body = moderations.error(refusal)
    return Response(encode(body), status, refusal.headers, JSON)
