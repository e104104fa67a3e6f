"""An ASGI application behind the checks that every route needs."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from comity.server.access import Hosts, Keys
from comity.server.bodies import JSON, encode
from comity.server.refusal import Refusal

PAGE_FOLDER = Path(__file__).with_name("page")
_CONTENT_POLICY = (
    b"default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    b"frame-ancestors 'none'"
)
_SECURITY_HEADERS = [
    (b"content-security-policy", _CONTENT_POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_SECRET_PARAMETERS = (b"key", b"access_token", b"oauth_token")
_SECRET_HEADERS = (b"authorization", b"x-goog-api-key")
_KEY_REFUSAL = "comity.key_refusal"
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


def json_response(value: object) -> Response:
    return Response(encode(value), media_type=JSON)


def error_response(request: Request, refusal: Refusal) -> Response:
    return Response(encode(refusal.body), refusal.code, refusal.headers, JSON)


def guarded_app(
    routes: Sequence[BaseRoute],
    *,
    keys: Iterable[str] = (),
    hosts: Iterable[str] = (),
    refuse: Callable[[Request, Refusal], Response] = error_response,
) -> ASGIApp:
    """Return an application that checks `Host`, hides keys and sends security headers.

    Args:
        routes: Those that need a key call `require_key`. Any of them may raise a `Refusal`.
        keys: The API keys that are accepted. With none, so is every caller.
        hosts: The names that a server with no key answers to, besides localhost and addresses.
        refuse: Writes the reply to a refusal.
    """
    accepted, known_hosts = Keys(keys), Hosts(hosts)

    async def on_error(request: Request, error: Any) -> Response:
        if isinstance(error, HTTPException):
            response = refuse(request, Refusal(error.status_code, error.detail))
            response.headers.update(error.headers or {})
            return response
        failure = Refusal(500, "The server failed. Its log has the cause.")
        return refuse(request, error if isinstance(error, Refusal) else failure)

    handlers = dict.fromkeys((Refusal, HTTPException, Exception), on_error)
    inner = Starlette(routes=routes, exception_handlers=handlers)
    inner.router.redirect_slashes = False

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await inner(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SECURITY_HEADERS]
            await send(message)

        headers = Headers(scope=scope)
        scope[_KEY_REFUSAL] = accepted.refusal(scope["query_string"].decode("latin-1"), headers)
        # A page that rebinds its name to this machine cannot know a key, so a key is guard enough.
        refusal = None if accepted else known_hosts.refusal(headers.get("host", ""), scope)
        _remove_secrets(scope)
        answer = refuse(Request(scope), refusal) if refusal else inner
        return await answer(scope, receive, send_with_headers)

    return app


def key_refusal(request: Request) -> Refusal | None:
    """Return what is wrong with the request's key, if anything."""
    refusal: Refusal | None = request.scope[_KEY_REFUSAL]
    return refusal


def require_key(request: Request) -> None:
    if refusal := key_refusal(request):
        raise refusal


def page_routes(folder: Path) -> list[Route]:
    """Return routes for a folder's `index.html` at "/", its other files, and the shared ones."""

    def route(file: Path) -> Route:
        content = file.read_bytes()

        async def endpoint(request: Request) -> Response:
            return Response(content, media_type=_MEDIA_TYPES[file.suffix])

        return Route("/" if file.name == "index.html" else f"/{file.name}", endpoint)

    files = [*folder.iterdir(), *PAGE_FOLDER.glob("shared/*")]
    return [route(file) for file in files if file.suffix in _MEDIA_TYPES]


def _remove_secrets(scope: Scope) -> None:
    """Tracing tools hook into the framework and export what it sees, so it never sees a key."""
    scope["query_string"] = b"&".join(
        pair
        for pair in scope["query_string"].split(b"&")
        if unquote_to_bytes(pair.partition(b"=")[0]) not in _SECRET_PARAMETERS
    )
    scope["headers"] = [pair for pair in scope["headers"] if pair[0] not in _SECRET_HEADERS]
