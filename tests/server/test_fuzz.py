"""No body or header, however damaged, gets a 500. The test client raises what would cause one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

from comity.server.app import create_app

EXAMPLES = settings(max_examples=60)
ANALYZE = "/v1alpha1/comments:analyze"
SCORE = {"value": 0.5, "type": "PROBABILITY"}
COMMON = {
    "comment": {"text": "a 😀. b", "type": "PLAIN_TEXT"},
    "languages": ["en"],
    "context": {"entries": [{"text": "a"}]},
    "clientToken": "t",
}
BODIES = {
    ANALYZE: COMMON
    | {"requestedAttributes": {"TOXICITY": {"scoreThreshold": 0}}, "spanAnnotations": True},
    "/v1alpha1/comments:suggestscore": COMMON
    | {
        "attributeScores": {
            "TOXICITY": {"summaryScore": SCORE},
            "INSULT": {"spanScores": [{"begin": 0, "end": 3, "score": SCORE}]},
        }
    },
    "/v1/classify": {"texts": ["a"], "language": "en", "mask": True, "thresholds": {"toxic": 1}},
    "/v1/moderations": {"input": [{"type": "text", "text": "a"}], "model": "m"},
}
BATCH = (
    f"--b\r\nContent-Type: application/http\r\nContent-ID: <u +\r\n 1>\r\n\r\n"
    f"POST {ANALYZE}?key=k HTTP/1.1\r\nHost: a\r\n\r\n{json.dumps(BODIES[ANALYZE])}\r\n--b--"
).encode()
HEADERS = {
    "content-type": b'multipart/mixed; boundary="b"',
    "host": b"[::1]:8000",
    "authorization": b"Bearer k",
    "x-goog-api-key": b"k",
    "forwarded": b'for=a;proto=https;host="a.example"',
    "x-forwarded-prefix": b"/a",
    "origin": b"null",
}
NOISE = st.binary(max_size=6) | st.sampled_from(
    [
        *rb"--b \ud800 \udc00\ud800 \U0000d800 \U00110000 \UFFFFFFFF \x \u0000 \ NaN 1e999".split(),
        *b"""-Infinity 0x /* // " ' ; *0= *=utf-8''%ff %ff [ ] : = , \xed\xa0\x80""".split(),
        *(b"\r\n", b"[" * 99, b"9" * 5000, b"0x" + b"f" * 5000),
    ]
)
TEXT = st.text(st.characters(exclude_categories=()), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.just(10**400) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def clients(fast, tmp_path_factory):
    options = {"openai": True, "feedback": tmp_path_factory.mktemp("fuzz") / "feedback.jsonl"}
    with (
        TestClient(create_app(fast, **options)) as keyless,
        TestClient(create_app(fast, keys=["k"], **options)) as keyed,
    ):
        yield keyless, keyed


@st.composite
def damaged(draw, valid):
    start = draw(st.integers(0, len(valid)))
    return valid[:start] + draw(NOISE) + valid[start + draw(st.integers(0, 9)) :]


def with_one_replaced(body, value):
    """Yield the body with each of its values, at any depth, replaced in turn."""
    yield value
    if isinstance(body, dict):
        for key, inner in body.items():
            yield from (body | {key: each} for each in with_one_replaced(inner, value))
    elif isinstance(body, list):
        yield from ([each] for each in with_one_replaced(body[0], value))


@pytest.mark.parametrize("path", BODIES)
@EXAMPLES
@given(st.data())
def test_damaged_json(clients, path, data):
    body = data.draw(damaged(json.dumps(BODIES[path]).encode()))
    assert clients[0].post(path, content=body).status_code < 500


@pytest.mark.parametrize("path", BODIES)
@settings(max_examples=EXAMPLES.max_examples // 4)
@given(VALUES)
def test_odd_values(clients, path, value):
    assert clients[0].post(path, json=BODIES[path]).is_success
    for body in with_one_replaced(BODIES[path], value):
        assert clients[0].post(path, content=json.dumps(body)).status_code < 500


@EXAMPLES
@given(damaged(BATCH))
def test_damaged_batches(clients, body):
    for client in clients:
        reply = client.post(
            "/batch", content=body, headers={"content-type": HEADERS["content-type"]}
        )
        assert reply.status_code < 500


@EXAMPLES
@given(st.data())
def test_damaged_headers(clients, data):
    name = data.draw(st.sampled_from(list(HEADERS)))
    headers = HEADERS | {name: data.draw(damaged(HEADERS[name])).decode("latin-1").encode()}
    for client in clients:
        assert client.post("/batch", content=BATCH, headers=headers).status_code < 500
        assert client.get("/$discovery/rest", headers=headers).status_code < 500


@pytest.mark.parametrize(
    "parameters", ["boundary*0=b; boundary*=c", "boundary*=x''%ff", 'boundary=""', "boundary", ""]
)
def test_a_batch_with_no_usable_boundary_is_a_400(client, parameters):
    headers = {"content-type": f"multipart/mixed; {parameters}"}
    assert client.post("/batch", content=BATCH, headers=headers).status_code == 400
