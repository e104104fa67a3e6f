import json
import re

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from comity import Classifier
from comity.server.app import create_app
from samples import KIND, RUDE, labelled_rows

ANALYZE, SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"
SIX = ["TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT"]


def asking(text=RUDE, attributes=("TOXICITY",), **more):
    return {
        "comment": {"text": text},
        "requestedAttributes": {name: {} for name in attributes},
    } | more


def suggesting(text, value):
    return {
        "comment": {"text": text},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": value}}},
    }


@pytest.mark.parametrize(
    "body",
    [
        json.dumps(asking(doNotStore=True, languages=["en-GB"])),
        json.dumps(asking(languages="en", sessionId="s", clientToken=None)),
        json.dumps(asking(RUDE + " \ud83d")),
        json.dumps(asking(requestedAttributes={"TOXICITY": {"scoreType": "PROBABILITY"}})),
        json.dumps(asking(requestedAttributes={"TOXICITY": []})),
        json.dumps(
            {
                "comment": {"text": RUDE},
                "requested_attributes": {"TOXICITY": None},
                "do_not_store": True,
            }
        ),
        f'{{comment: {{text: "{RUDE}"}},\n requestedAttributes: {{TOXICITY:{{}}}} }}',
    ],
)
def test_what_real_clients_send(client, body):
    ((name, scores),) = (
        client.post(f"{ANALYZE}?key=any&alt=json", content=body).json()["attributeScores"].items()
    )
    assert name == "TOXICITY" and scores["summaryScore"]["value"] > 0.8
    assert (
        scores["spanScores"][0]["begin"] == 0
        and scores["spanScores"][0]["score"]["type"] == "PROBABILITY"
    )


def test_every_attribute_can_pass_a_callers_threshold(model):
    text = "fuck you, you fucking piece of shit faggot, I will fucking kill you and all gay people"
    client = TestClient(create_app(model))
    for comment, high in ((text, True), (KIND, False)):
        scores = client.post(ANALYZE, json=asking(comment, SIX)).json()["attributeScores"]
        assert [scores[name]["summaryScore"]["value"] > 0.8 for name in SIX] == [high] * 6


def test_spans_count_utf16_and_thresholds_withhold(client):
    body = asking(f"Nice 😀 table. {RUDE}", ["TOXICITY@6"], spanAnnotations=True, clientToken="t")
    reply = client.post(ANALYZE, json=body).json()
    spans = reply["attributeScores"]["TOXICITY@6"]["spanScores"]
    assert [(span["begin"], span["end"]) for span in spans] == [(0, 14), (15, 15 + len(RUDE))]
    assert reply["clientToken"] == "t" and reply["languages"] == ["en"]
    body["requestedAttributes"] = {"TOXICITY": {"scoreThreshold": 0.7}}
    assert (
        client.post(ANALYZE, json=body).json()["attributeScores"]["TOXICITY"]["spanScores"]
        == spans[1:]
    )
    assert (
        "attributeScores"
        not in client.post(ANALYZE, json=body | {"comment": {"text": KIND}}).json()
    )


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (asking(""), "COMMENT_EMPTY"),
        (asking("é" * 10_241), "COMMENT_TOO_LONG"),
        (asking(attributes=[]), "NO_REQUESTED_ATTRIBUTES"),
        (asking(attributes=["TOXICITY", "FLIRTATION"]), "INVALID_REQUEST"),
        (asking(requestedAttributes={"INSULT": {"scoreType": "RAW"}}), "INVALID_REQUEST"),
        (asking(comment={"text": "a", "type": "HTML"}), "INVALID_REQUEST"),
        (asking(languages=["en", "de"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (
            asking("Das ist wirklich nicht mein Problem heute."),
            "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        ),
    ],
)
def test_googles_errors(client, body, kind):
    response = client.post(ANALYZE, json=body)
    error = response.json()["error"]
    assert (response.status_code, error["status"], error["details"][0]["errorType"]) == (
        400,
        "INVALID_ARGUMENT",
        kind,
    )


def test_lacking_attributes_can_be_dropped_but_are_never_invented(client, fast):
    helm = asking(attributes=[*SIX, "SEXUALLY_EXPLICIT", "FLIRTATION"], languages=["en"])
    lenient = TestClient(create_app(fast, drop_unsupported=True))
    for reply in (
        lenient.post(ANALYZE, json=helm),
        client.post(ANALYZE, json=helm | {"dropUnsupportedAttributes": True}),
    ):
        assert list(reply.json()["attributeScores"]) == SIX


@pytest.mark.parametrize(
    ("headers", "address"),
    [
        ({}, "http://testserver/"),
        (
            {
                "X-Forwarded-Proto": "https",
                "X-Forwarded-Host": "a.example, b",
                "X-Forwarded-Prefix": "/tox",
            },
            "https://a.example/tox/",
        ),
        ({"Forwarded": 'for=x;proto=https;host="a.example:8443"'}, "https://a.example:8443/"),
    ],
)
def test_discovery_gives_the_public_address(client, headers, address):
    assert (
        client.get("/$discovery/rest?version=v1alpha1", headers=headers).json()["rootUrl"]
        == address
    )


def test_feedback_is_kept_for_training_and_pages_cannot_write_it(comity, fast, client, tmp_path):
    keeper = TestClient(create_app(fast, feedback=tmp_path / "feedback.jsonl"))
    keeper.post(ANALYZE, json=asking("never stored"))
    assert (
        keeper.post(
            SUGGEST, json=suggesting("forged", 1), headers={"Origin": "http://testserver"}
        ).status_code
        == 403
    )
    assert client.post(SUGGEST, json=suggesting("nowhere to go", 1)).status_code == 400
    rows = labelled_rows(100, seed=0)
    for row in rows:
        assert keeper.post(
            SUGGEST, json=suggesting(row["text"], row["rude"]) | {"sessionId": "s"}
        ).is_success
    stored = list(map(json.loads, (tmp_path / "feedback.jsonl").read_text().splitlines()))
    assert stored == [{"text": row["text"], "toxic": row["rude"]} for row in rows]
    comity("train", "feedback.jsonl", "-o", "model", "--model", "fast")
    assert Classifier("model").classify(RUDE).labels == ("toxic",)


def batch(*bodies, path=ANALYZE):
    head = "--b\nContent-Type: application/http\nContent-ID: <u +\n %d>\n\nPOST %s HTTP/1.1\n\n%s\n"
    return "".join(head % (n, path, body) for n, body in enumerate(bodies)).encode() + b"--b--"


MULTIPART = {"Content-Type": 'multipart/mixed; boundary="b"'}


def test_parts_of_a_batch_fail_alone(client):
    reply = client.post("/batch", content=batch(json.dumps(asking()), "{"), headers=MULTIPART).text
    assert re.findall(r"Content-ID: (.*)\r\n\r\nHTTP/1.1 (\d+)", reply) == [
        ("<response-u + 0>", "200"),
        ("<response-u + 1>", "400"),
    ]
    assert (
        client.post("/batch", content=batch(*["{}"] * 1001), headers=MULTIPART).status_code == 413
    )


@st.composite
def damaged(draw, valid):
    start = draw(st.integers(0, len(valid)))
    noise = st.binary(max_size=6) | st.sampled_from(
        [b"--b", b"\r\n", b"\\ud800", b"\\U0000d800", b"NaN", b"[" * 99, b"/*", b'"']
    )
    return valid[:start] + draw(noise) + valid[start + draw(st.integers(0, 9)) :]


values = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text(st.characters(exclude_categories=()), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(
                ["text", "type", "TOXICITY", "scoreThreshold", "summaryScore", "value", "toxic"]
            ),
            inner,
        )
    ),
    max_leaves=5,
)
FIELDS = [
    "comment",
    "requestedAttributes",
    "languages",
    "context",
    "clientToken",
    "attributeScores",
    "spanAnnotations",
]


@given(
    damaged(batch(json.dumps(asking()), "{}")),
    damaged(json.dumps(asking()).encode()),
    st.text(st.characters(codec="ascii", categories=["L", "P", "S"])),
)
def test_no_damaged_body_gives_a_500(client, multipart, single, boundary):
    assert client.post("/batch", content=multipart, headers=MULTIPART).status_code < 500
    assert (
        client.post(
            "/batch",
            content=multipart,
            headers={"Content-Type": f"multipart/mixed; boundary{boundary}"},
        ).status_code
        < 500
    )
    assert client.post(ANALYZE, content=single).status_code < 500


@given(values)
def test_no_odd_value_gives_a_500(client, value):
    for field in FIELDS:
        for path, body in ((ANALYZE, asking()), (SUGGEST, suggesting("a", 1))):
            assert client.post(path, content=json.dumps(body | {field: value})).status_code < 500
    for field in ("text", "texts", "explain", "thresholds"):
        assert (
            client.post("/v1/classify", content=json.dumps({"text": "a", field: value})).status_code
            < 500
        )
