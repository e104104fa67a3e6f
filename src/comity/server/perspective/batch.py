"""Answering a batch. Each part has its own key, and succeeds or fails alone."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response

from comity.scoring.classifier import Classifier
from comity.scoring.results import Result
from comity.server.access import Keys
from comity.server.bodies import encode
from comity.server.guard import key_refusal
from comity.server.jobs import Job, answer, check_score_count
from comity.server.perspective import multipart
from comity.server.refusal import Refusal

Method = Callable[[Request, bytes], Job]


class Batches:
    """Google's clients put the key in each part, so a batch is read before its caller is known.

    Until a valid key has been seen, it gets no room among the large bodies or in a lane.
    """

    def __init__(self, model: Classifier, keys: Keys, methods: dict[str, Method]) -> None:
        self._model, self._keys, self._methods = model, keys, methods

    def admit(self, request: Request, start: bytes) -> None:
        """Refuse a large batch unless its start shows a valid key."""
        if outer := key_refusal(request):
            parts = multipart.read_parts(_content_type(request), start, whole=False)
            refusals = [self._key_refusal(request, part) for part in parts]
            if None not in refusals:
                raise next(filter(None, refusals), outer)

    def prepare(self, request: Request, body: bytes) -> Job | Response:
        parts = multipart.read_parts(_content_type(request), body)
        prepared, score_count = list[Job | multipart.Reply](), 0
        for part in parts:
            job = self._key_refusal(request, part) or self._job(request, part)
            # A refusal is written at once, since its traceback holds all that was parsed.
            prepared.append(job if isinstance(job, Job) else _reply(job))
            score_count += job.score_count if isinstance(job, Job) else 0
            check_score_count(score_count)
        jobs = [each for each in prepared if isinstance(each, Job)]
        boundary = multipart.new_boundary()

        def reply(_: list[Result]) -> bytes:
            answers = map(_reply, answer(jobs))
            replies = (next(answers) if isinstance(each, Job) else each for each in prepared)
            return multipart.write_parts(boundary, zip(parts, replies, strict=True))

        media_type = multipart.media_type(boundary)
        if not jobs:
            return Response(reply([]), media_type=media_type)
        return Job(self._model, [], reply, sum(job.work for job in jobs), media_type=media_type)

    def _key_refusal(self, request: Request, part: multipart.Part) -> Refusal | None:
        if (outer := key_refusal(request)) is None:
            return None
        own = self._keys.refusal(part.query, part.headers)
        # A wrong key on the batch says more than a missing one on the part.
        return own and min(own, outer, key=lambda refusal: refusal.code)

    def _job(self, request: Request, part: multipart.Part) -> Job | Refusal:
        if not part.path:
            return Refusal(400, "The part does not hold an HTTP request.")
        # Behind a proxy, a part's path has the proxy's prefix.
        for path, method in self._methods.items():
            if part.method == "POST" and part.path.endswith(path):
                try:
                    return method(request, part.body)
                except Refusal as refusal:
                    return refusal
        return Refusal(404, "There is no such method.")


def _reply(outcome: bytes | Refusal) -> multipart.Reply:
    return (outcome.code, encode(outcome.body)) if isinstance(outcome, Refusal) else (200, outcome)


def _content_type(request: Request) -> str:
    return request.headers.get("content-type", "")
