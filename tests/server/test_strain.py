"""The server under strain. A stand-in model and small limits take the place of load and time."""

import json
import math
import select
from contextlib import suppress
from http.client import HTTPResponse

import pytest

from comity.server.limits import LaneLimits
from samples import KIND, RUDE

CLASSIFY, IN_PROGRESS = "/v1/classify", "comity_requests_in_progress"
MULTIPART = "Content-Type: multipart/mixed; boundary=b\r\n"
SMALL_LANES = {"lanes": (LaneLimits(2_000, room=1), LaneLimits(math.inf, room=3))}
SMALL_BODIES = {"small_body_bytes": 1_000, "large_bodies_bytes": 10_000}
PATIENCE = 60


def classifying(text, **more):
    return json.dumps({"text": text} | more, ensure_ascii=False).encode()


def reply_to(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read()


def is_closed(connection):
    """Wait for the server to close a connection; time out if it does not."""
    with suppress(ConnectionError):
        while connection.recv(2**16):
            pass
    return True


def batch(key, text):
    part = f"--b\r\n\r\nPOST {CLASSIFY}?key={key} HTTP/1.1\r\n\r\n".encode()
    return part + classifying(text) + b"\r\n--b--"


@pytest.mark.parametrize(
    "costly",
    [
        classifying("wait" + "😀" * 1990),
        classifying("wait" + "😀" * 200),
        classifying("wait " + "a " * 400, explain=True),
        json.dumps({"texts": ["wait"] * 100}).encode(),
    ],
    ids=["8 kB of emoji", "800 bytes of emoji", "explained", "many texts"],
)
def test_small_bodies_that_are_much_work_do_not_delay_a_greeting(running, slow, costly):
    server = running(slow)
    for _ in range(4):
        server.post(CLASSIFY, costly)
    server.until(IN_PROGRESS, 4)
    assert server.http.post(CLASSIFY, json={"text": "hi"}).is_success


def test_abandoned_work_stops_and_gives_its_room_back(running, slow):
    server = running(slow, SMALL_LANES)
    first = server.post(CLASSIFY, classifying("wait " * 2000))
    assert slow.started.acquire(timeout=PATIENCE)
    queued = [server.post(CLASSIFY, classifying("queued " * 2000)) for _ in range(2)]
    server.until(IN_PROGRESS, 3)
    large = {"text": "large " * 2000}
    refused = server.http.post(CLASSIFY, json=large)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    for connection in queued:
        connection.close()
    server.until(IN_PROGRESS, 1)
    first.close()
    assert slow.stopped.acquire(timeout=PATIENCE)
    assert server.http.post(CLASSIFY, json=large).is_success
    assert [call[0][:4] for call in slow.calls] == ["wait", "larg"]
    server.until('comity_requests_total{route="classify",status="499"}', 3)


def test_feedback_is_kept_though_its_caller_does_not_wait(running, slow, tmp_path):
    server = running(slow, feedback=tmp_path / "feedback.jsonl")
    scores = {"TOXICITY": {"summaryScore": {"value": 1}}}
    body = json.dumps({"comment": {"text": "wait"}, "attributeScores": scores}).encode()
    with server.post("/v1alpha1/comments:suggestscore", body):
        assert slow.started.acquire(timeout=PATIENCE)
    server.until(IN_PROGRESS, 1)
    slow.release.set()
    server.until(IN_PROGRESS, 0)
    assert (tmp_path / "feedback.jsonl").read_text() == '{"text": "wait", "toxic": 1.0}\n'


@pytest.mark.parametrize("neighbour", ["hello", "poison"])
def test_waiting_comments_share_a_call_and_each_gets_its_own_result(running, slow, fast, neighbour):
    server, texts = running(slow), [KIND, neighbour, RUDE]
    server.post(CLASSIFY, classifying("wait"))
    assert slow.started.acquire(timeout=PATIENCE)
    callers = [server.post(CLASSIFY, classifying(text)) for text in texts]
    hinted = server.post(CLASSIFY, classifying(KIND, language="sw"))
    server.until(IN_PROGRESS, 5)
    slow.release.set()
    for text, (status, body) in zip(texts, map(reply_to, callers), strict=True):
        assert status == (500 if text == "poison" else 200)
        if status == 200:
            assert json.loads(body)["scores"] == pytest.approx(fast.classify(text).scores, abs=1e-4)
    assert json.loads(reply_to(hinted)[1])["language"] == "sw"
    assert sorted(slow.calls[1]) == sorted(texts)


def test_uploads_without_a_key_take_no_room_from_callers_with_one(running):
    server = running(limits=SMALL_BODIES, keys=["k"])
    starts = [b" " * 9_000, batch("", "a" * 9_000), batch("wrong", "a" * 9_000)] * 2
    stalled = [server.post("/batch", start, length=10**6, headers=MULTIPART) for start in starts]
    assert [reply_to(each)[0] for each in stalled] == [403, 403, 400] * 2
    assert server.http.post(f"{CLASSIFY}?key=k", json={"text": "a " * 4_500}).is_success
    status, body = reply_to(server.post("/batch", batch("k", "a " * 4_500), headers=MULTIPART))
    assert status == 200 and b"200 OK" in body


def test_a_batch_without_a_key_never_enters_a_lane(running, slow):
    server = running(slow, {"lanes": (LaneLimits(math.inf, room=1),)}, keys=["k"])
    server.post(f"{CLASSIFY}?key=k", classifying("wait"))
    assert slow.started.acquire(timeout=PATIENCE)
    status, body = reply_to(server.post("/batch", batch("wrong", "a"), headers=MULTIPART))
    assert status == 200 and b"API_KEY_INVALID" in body and len(slow.calls) == 1


def test_large_bodies_share_a_budget_that_small_ones_do_not_need(running):
    server = running(limits=SMALL_BODIES)
    stalled = [server.post(CLASSIFY, b" " * 6_000, length=9_000) for _ in range(2)]
    (refused,), _, _ = select.select(stalled, [], [], PATIENCE)
    assert reply_to(refused)[0] == 429
    assert server.http.post(CLASSIFY, json={"text": "hi"}).is_success


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET /health HTTP/1.1\r\nHost: local",
        b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea",
        b"POST /nowhere HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\na",
    ],
    ids=["silent", "half a header", "half a second request", "half a refused body"],
)
def test_a_connection_that_stalls_is_closed(running, sent):
    server = running(limits={"header_seconds": 0.1, "idle_seconds": 0.1})
    assert is_closed(server.connect(sent))


def test_a_body_that_stalls_gets_a_408(running):
    assert reply_to(running(limits={"body_seconds": 0.05}).post(CLASSIFY, b"{", length=9))[0] == 408


def test_endless_headers_are_refused(running):
    server = running()
    start = b"GET / HTTP/1.1\r\nCookie: "
    status, body = reply_to(server.connect(start.ljust(64 * 2**10 + 1, b"a")))
    assert status == 400 and b"headers" in body
    assert server.http.post(CLASSIFY, json={"text": "A body may be longer. " * 4_000}).is_success


def test_silent_connections_give_way_to_callers_and_never_displace_one(running, slow):
    server = running(slow, {"connections": 10, "header_seconds": 10 * PATIENCE})
    answered = server.post(CLASSIFY, classifying("wait"))
    assert slow.started.acquire(timeout=PATIENCE)
    silent = [server.connect() for _ in range(260)]
    assert server.http.get("/health").is_success
    assert all(map(is_closed, silent[:250]))
    slow.release.set()
    assert reply_to(answered)[0] == 200
