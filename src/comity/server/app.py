"""The routes."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import FastAPI, Request, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.exceptions import HTTPException

from comity import __version__
from comity.scoring.classifier import Classifier
from comity.server import api
from comity.server.access import Keys, public_address
from comity.server.batch import Call, answer_batch
from comity.server.bodies import Bodies, encode, parse
from comity.server.discovery import discovery_document
from comity.server.feedback import Feedback
from comity.server.lanes import Lanes
from comity.server.perspective import Perspective
from comity.server.refusal import Refusal

_JSON = "application/json"
_ANALYZE, _SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"
_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
Work = Callable[[Request, bytes], tuple[str, bytes]]
"""Returns a reply's content type and body."""


def create_app(
    model: Classifier,
    *,
    keys: Sequence[str] = (),
    feedback: Path | None = None,
    public_url: str | None = None,
    drop_unsupported: bool = False,
) -> FastAPI:
    """Return the ASGI application."""
    app = FastAPI(
        title="Comity", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False
    )
    accepted, bodies, lanes = Keys(keys), Bodies(), Lanes(model.threads)
    perspective = Perspective(model, Feedback(feedback) if feedback else None, drop_unsupported)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    counts = Counter("comity_requests", "Requests answered", ["route", "status"], registry=registry)
    times = Histogram("comity_request_seconds", "Time to answer", ["route"], registry=registry)
    waiting = Gauge("comity_requests_in_progress", "Being scored or queued", registry=registry)
    waiting.set_function(lambda: lanes.waiting)

    def scored(route: str, work: Work, *, keyed: bool = True) -> Callable[[Request], Any]:
        async def endpoint(request: Request) -> Response:
            start = time.perf_counter()
            try:
                if keyed:
                    accepted.check(_query(request), request.headers)
                async with bodies.read(request) as body:
                    kind, content = await lanes.run(len(body), lambda: work(request, body))
                response = Response(content, media_type=kind)
            except Refusal as refusal:
                response = _refused(request, refusal)
            counts.labels(route, response.status_code).inc()
            times.labels(route).observe(time.perf_counter() - start)
            return response

        return endpoint

    def call(request: Request, path: str, body: bytes) -> object:
        if path.endswith(_ANALYZE):
            return perspective.analyze(parse(body))
        if path.endswith(_SUGGEST):
            # Browsers name the page in every POST. Its host proves nothing, as DNS can be rebound.
            from_a_page = "origin" in request.headers and not accepted
            return perspective.suggest(parse(body), from_a_page=from_a_page)
        raise Refusal(404, "There is no such method.")

    def batch(request: Request, body: bytes) -> tuple[str, bytes]:
        def part(inner: Call) -> object:
            accepted.check(f"{inner.query}&{_query(request)}", {**request.headers, **inner.headers})
            return call(request, unquote(inner.path) if inner.method == "POST" else "", inner.body)

        return answer_batch(request.headers.get("content-type", ""), body, part)

    def single(request: Request, body: bytes) -> tuple[str, bytes]:
        return _JSON, encode(call(request, request.scope["path"], body))

    async def discovery(request: Request) -> Response:
        address = public_url or public_address(request.scope["scheme"], request.headers)
        return Response(
            encode(discovery_document(address)), 200, {"Cache-Control": "no-store"}, _JSON
        )

    app.add_api_route(
        "/v1/classify",
        scored("classify", lambda _, body: (_JSON, encode(api.classify(model, parse(body))))),
        methods=["POST"],
        name="classify",
        response_model=api.Answer | api.Answers,
        openapi_extra={
            "requestBody": {
                "required": True,
                "content": {_JSON: {"schema": api.Question.model_json_schema()}},
            }
        },
    )
    app.add_route(_ANALYZE, scored("analyze", single), ["POST"], include_in_schema=False)
    app.add_route(_SUGGEST, scored("suggestscore", single), ["POST"], include_in_schema=False)
    for path in ("/batch", "/batch/commentanalyzer/v1alpha1"):
        app.add_route(path, scored("batch", batch, keyed=False), ["POST"], include_in_schema=False)
    for path in ("/$discovery/rest", "/discovery/v1/apis/commentanalyzer/v1alpha1/rest"):
        app.add_route(path, discovery, include_in_schema=False)
    for path, (name, kind) in _PAGE.items():
        app.add_route(path, _file(name, kind), include_in_schema=False)

    @app.get("/v1/model", name="model")
    async def describe(request: Request) -> dict[str, Any]:
        """The labels and their thresholds."""
        accepted.check(_query(request), request.headers)
        return {"labels": model.labels, "thresholds": model.thresholds, "version": __version__}

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response)
    async def metrics(request: Request) -> Response:
        """Prometheus metrics."""
        accepted.check(_query(request), request.headers)
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    app.add_exception_handler(Refusal, _refused)
    app.add_exception_handler(HTTPException, _refused)
    return app


def _query(request: Request) -> str:
    return str(request.scope["query_string"].decode("latin-1"))


def _file(name: str, kind: str) -> Callable[[Request], Any]:
    content = (Path(__file__).with_name("page") / name).read_bytes()

    async def endpoint(request: Request) -> Response:
        return Response(content, 200, _PAGE_HEADERS, kind)

    return endpoint


def _refused(request: Request, error: Any) -> Response:
    refusal = error if isinstance(error, Refusal) else Refusal(error.status_code, error.detail)
    return Response(encode(refusal.body), refusal.code, error.headers, _JSON)
