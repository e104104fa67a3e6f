import json
import re

import pytest
from starlette.testclient import TestClient

from comity.server.app import create_app
from samples import KIND, RUDE

GERMAN = "Vielen Dank für die Quellen, ich werde sie heute Abend in den Artikel einbauen."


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
        (b'{"text": "a", "language": "not a tag"}', 400, "language"),
        (rb'{"text":"\U00110000"}', 400, "Unicode"),
        (rb'{"\UFFFFFFFF": 1}', 400, "Unicode"),
    ],
    ids=range(11),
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


def test_answers_follow_the_policy_as_the_library_does(fast):
    model = fast.with_policy({"deny": ["goldseller"], "review": {"toxic": 0.3}})
    client, texts = TestClient(create_app(model)), [KIND, RUDE, "Ask g0ldseller", GERMAN]
    answers = client.post("/v1/classify", json={"texts": texts, "mask": True}).json()["results"]
    assert [(each["action"], each["rule"]) for each in answers] == [
        ("allow", None),
        ("review", "review:toxic"),
        ("block", "deny:goldseller"),
        ("review", "unsupported"),
    ]
    assert [each["language"] for each in answers] == model.judge(texts).languages
    assert [each["masked"] for each in answers] == list(map(model.mask, texts))
    assert "idiot" not in answers[1]["masked"]
    described = client.get("/v1/model").json()
    assert described["policy"] == model.policy.as_dict()
    assert described["languages"] == list(model.languages)


def test_a_language_hint_replaces_detection(client):
    answer = client.post("/v1/classify", json={"text": KIND, "language": "sw-KE"}).json()
    assert (answer["language"], answer["supported"], answer["action"]) == ("sw", False, "review")


def test_the_openapi_description_holds_for_real_replies(client):
    document = client.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", json.dumps(document))) == set(schemas)
    answer = client.post("/v1/classify", json={"text": RUDE, "explain": True, "mask": True}).json()
    assert set(answer) == set(schemas["Answer"]["properties"])


@pytest.mark.parametrize("path", ["/", "/health", "/nowhere", "/v1/classify"])
def test_every_reply_has_the_security_headers(client, path):
    headers = client.get(path).headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"
