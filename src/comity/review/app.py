"""The routes of the review page."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from comity.errors import InputError
from comity.review.outcome import outcome
from comity.review.session import Review
from comity.scoring.policy.rules import Policy
from comity.server.bodies import JSON, Bodies, parse
from comity.server.guard import guarded_app, json_response, page_routes, require_key
from comity.server.limits import Limits
from comity.server.refusal import Refusal

_BODY_BYTES = 2**14


def review_app(
    review: Review,
    policy: Policy,
    *,
    goal: int,
    command: str = "",
    keys: Sequence[str] = (),
    hosts: Sequence[str] = (),
) -> ASGIApp:
    """Return the ASGI application. `command` is shown with the results, as the next step."""
    bodies, comments = Bodies(Limits(body_bytes=_BODY_BYTES)), review.comments

    def state() -> dict[str, Any]:
        current = last = None
        if review.current:
            number = review.current.comment
            current = {
                "id": comments.id(number),
                "text": comments.texts[number],
                "place": comments.places[number],
            }
        if review.answers:
            targets = review.answers[-1].targets
            ticked = [label for label, t in zip(review.labels, targets, strict=True) if t == 1]
            last = {
                "id": comments.id(review.answers[-1].draw.comment),
                "labels": None if math.isnan(targets[0]) else ticked,
            }
        return {
            "labels": review.labels,
            "answered": len(review.answers),
            "goal": min(goal, len(comments)),
            "current": current,
            "last": last,
        }

    def results() -> dict[str, Any]:
        return asdict(outcome(review, policy)) | {"command": command}

    def answer(body: dict[str, Any]) -> None:
        _check_id(body, state()["current"])
        if "labels" in body and body["labels"] is None:
            return review.answer([math.nan] * len(review.labels))
        ticked = body.get("labels")
        if not isinstance(ticked, list) or any(label not in review.labels for label in ticked):
            raise Refusal(400, f'"labels" must be null or a list of: {", ".join(review.labels)}.')
        return review.answer([float(label in ticked) for label in review.labels])

    def undo(body: dict[str, Any]) -> None:
        _check_id(body, state()["last"])
        review.undo()

    def reading(path: str, content: Callable[[], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            require_key(request)
            return json_response(content())

        return Route(path, endpoint)

    def changing(path: str, change: Callable[[dict[str, Any]], None]) -> Route:
        async def endpoint(request: Request) -> Response:
            require_key(request)
            _refuse_other_sites(request)
            async with bodies.read(request) as body:
                try:
                    change(parse(body))  # On the event loop, so changes cannot overlap.
                except (InputError, OSError) as error:
                    raise Refusal(503, f"That was not saved: {error}.") from error
            return json_response(state())

        return Route(path, endpoint, methods=["POST"])

    routes = [
        reading("/state", state),
        reading("/results", results),
        changing("/answer", answer),
        changing("/undo", undo),
        *page_routes(Path(__file__).with_name("page")),
    ]
    return guarded_app(routes, keys=keys, hosts=hosts)


def _check_id(body: dict[str, Any], expected: dict[str, Any] | None) -> None:
    """Keep a repeated request, or one from a second tab, from landing on another comment."""
    if expected is None or body.get("id") != expected["id"]:
        raise Refusal(409, "The review has moved on from that comment.", status="ABORTED")


def _refuse_other_sites(request: Request) -> None:
    """A browser sends JSON to another site only with that site's consent, which is never given."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type != JSON or request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise Refusal(400, f"Only the review's own page may send labels, as {JSON}.")
