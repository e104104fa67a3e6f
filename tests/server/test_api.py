import asyncio
import threading

import pytest
from fastapi.testclient import TestClient

from comity.server.app import create_app
from comity.server.lanes import Lanes
from comity.server.refusal import Refusal
from samples import KIND, RUDE


def test_one_text_or_many(client, fast):
    one = client.post("/v1/classify", json={"text": RUDE, "explain": True}).json()
    assert one["scores"] == fast.classify(RUDE).scores and "idiot" in one["spans"][0]["text"]
    many = client.post(
        "/v1/classify", json={"texts": [KIND, RUDE], "thresholds": {"threat": 1e-12}}
    ).json()
    assert many["results"][0]["labels"] == ["threat"] and "insult" in many["results"][1]["labels"]


def test_health_metrics_and_description(client):
    client.post("/v1/classify", json={"text": "private words"})
    metrics = client.get("/metrics").text
    assert (
        'comity_requests_total{route="classify",status="200"}' in metrics
        and "private" not in metrics
    )
    assert client.get("/health").json() == {"status": "ok"}
    assert "requestBody" in client.get("/openapi.json").json()["paths"]["/v1/classify"]["post"]


@pytest.mark.parametrize(
    ("body", "code", "says"),
    [
        (b" " * (8 * 2**20 + 1), 413, "over the limit"),
        ([b" " * 2**20] * 9, 413, "over the limit"),
        (b"[" * 100_000, 400, "nested"),
        (b'{"a": [' + b"{}," * 200_000 + b"]}", 413, "values"),
        (b'{"texts": [' + b'"a",' * 1001 + b"]}", 400, "1000"),
        (b'{"text": "' + b"a," * 2**19 + b'a"}', 413, "characters"),
        (b'{"txt": "a"}', 400, "txt"),
        (b"{}", 400, "either"),
    ],
    ids=range(8),
)
def test_limits(client, body, code, says):
    response = client.post("/v1/classify", content=body)
    assert response.status_code == code and says in response.json()["error"]["message"]


def test_keys(fast):
    client, body = TestClient(create_app(fast, keys=["one", "two"])), {"text": "a"}
    assert (
        client.post("/v1/classify", json=body).status_code
        == client.get("/metrics").status_code
        == 403
    )
    assert (
        client.post("/v1/classify?key=é", json=body).json()["error"]["details"][0]["reason"]
        == "API_KEY_INVALID"
    )
    assert (
        client.post("/v1/classify?key=two", json=body).is_success
        and client.get("/health").is_success
    )
    for headers in {"Authorization": "Bearer one"}, {"X-Goog-Api-Key": "one"}:
        assert client.post("/v1/classify", json=body, headers=headers).is_success


def test_a_full_lane_refuses_and_leaves_the_others_free():
    async def scenario():
        lanes, release = Lanes(threads=1), threading.Event()
        huge = [asyncio.create_task(lanes.run(10**6, release.wait)) for _ in range(4)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal) as refused:
                await lanes.run(10**6, lambda: None)
            assert (refused.value.code, refused.value.headers) == (429, {"Retry-After": "1"})
            assert await lanes.run(100, lambda: "small") == "small"
        finally:
            release.set()
        assert await asyncio.gather(*huge) == [True] * 4 and lanes.waiting == 0

    asyncio.run(scenario())
