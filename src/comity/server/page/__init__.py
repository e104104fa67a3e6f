"""Serving a page's files, under a policy that runs no script but theirs."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import Response

_FOLDER = Path(__file__).parent
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def add_page(app: Starlette, folder: Path = _FOLDER) -> None:
    """Serve a folder's `index.html` at "/", its other files, and those that all pages share."""
    for file in [*folder.iterdir(), *_FOLDER.glob("shared/*")]:
        if kind := _TYPES.get(file.suffix):
            path = "/" if file.name == "index.html" else f"/{file.name}"
            reply = Response(file.read_bytes(), 200, _HEADERS, kind)
            app.router.add_route(path, reply, ["GET"], include_in_schema=False)  # type: ignore[arg-type]
