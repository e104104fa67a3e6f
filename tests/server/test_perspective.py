import json
import re

import pytest
from starlette.testclient import TestClient

from comity import Classifier
from comity.server.app import create_app
from samples import KIND, RUDE, labelled_rows

ANALYZE, SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"
SIX = ["TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT"]
GERMAN = "Vielen Dank für die Quellen, ich werde sie heute Abend in den Artikel einbauen."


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
    text = "FUCK YOU FUCKING FAGGOT CUNT, I WILL KILL YOU AND ALL GAYS, MOTHERFUCKING PIECE OF SHIT"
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
        (asking(KIND, languages=["en", "de"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (asking(GERMAN), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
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


@pytest.mark.parametrize(
    "body",
    [
        asking("wat a looser, shutup idot"),
        asking(f"السلام عليكم ورحمة الله وبركاته {RUDE}"),
        asking(f"大家好，今天天气很好，我们一起去公园散步吧。{RUDE}"),
        asking(languages=["de"]),
        asking(languages=["de"], dropUnsupportedAttributes=True),
    ],
)
def test_abuse_gets_its_scores_whatever_its_language_seems(fast, body):
    for model in fast, fast.with_thresholds(1):
        reply = TestClient(create_app(model)).post(ANALYZE, json=body).json()
        assert reply["attributeScores"]["TOXICITY"]["summaryScore"]["value"] > 0.5


def test_what_the_policy_would_hold_gets_its_scores_though_no_label_fires(fast):
    result = fast.classify(GERMAN)
    assert not (result.flagged or result.supported)
    wary = fast.with_policy({"review": {"toxic": result.scores["toxic"] / 2}})
    assert (
        "attributeScores" in TestClient(create_app(wary)).post(ANALYZE, json=asking(GERMAN)).json()
    )


def test_a_lacking_language_is_named_and_never_looks_clean(client, fast):
    detected = [fast.classify(GERMAN).language]
    (detail,) = client.post(ANALYZE, json=asking(GERMAN)).json()["error"]["details"]
    assert detail["languageNotSupportedByAttributeError"]["detectedLanguages"] == detected
    dropped = client.post(ANALYZE, json=asking(GERMAN, dropUnsupportedAttributes=True)).json()
    assert dropped == {"languages": detected, "detectedLanguages": detected}
    believed = client.post(ANALYZE, json=asking(GERMAN, languages=["en"])).json()
    assert believed["attributeScores"] and believed["detectedLanguages"] == detected


@pytest.mark.parametrize("text", ["ok", "lol", "👍", "+1", "https://example.org/a", " "])
def test_text_with_too_little_language_to_tell_is_scored(client, text):
    assert "attributeScores" in client.post(ANALYZE, json=asking(text)).json()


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
    assert "toxic" in Classifier("model").classify(RUDE).labels


def test_span_scores_alone_are_kept_as_scores_of_their_spans(fast, tmp_path, monkeypatch):
    def send(*spans):
        scores = {"INSULT": {"spanScores": [span | {"score": {"value": 1}} for span in spans]}}
        return client.post(SUGGEST, json={"comment": {"text": text}, "attributeScores": scores})

    monkeypatch.delattr("os.pread", raising=False)  # As on Windows.
    path, text = tmp_path / "feedback.jsonl", "Nice 😀. You fool."
    path.write_text('{"text": "kept, though its line was not ended", "toxic": 0}')
    client = TestClient(create_app(fast, feedback=path))
    assert send({"begin": 9, "end": 18}, {}).is_success
    for wrong in {"begin": 9}, {"begin": 9, "end": 19}, {"begin": 3, "end": 3}:
        assert send({"begin": 0, "end": 4}, wrong).status_code == 400
    assert send().status_code == 400
    assert list(map(json.loads, path.read_text().splitlines())) == [
        {"text": "kept, though its line was not ended", "toxic": 0},
        {"text": "You fool.", "insult": 1},
        {"text": text, "insult": 1},
    ]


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


def test_a_batch_takes_our_own_method_too(client):
    sent = batch(
        json.dumps({"text": KIND}),
        json.dumps({"text": KIND, "language": "sw"}),
        path="/v1/classify",
    )
    reply = client.post("/batch", content=sent, headers=MULTIPART).text
    answers = [json.loads(line) for line in reply.splitlines() if line.startswith("{")]
    assert [(each["action"], each["rule"], each["language"]) for each in answers] == [
        ("allow", None, "en"),
        ("review", "unsupported", "sw"),
    ]


def test_a_reply_that_would_exhaust_memory_is_refused(client):
    many = asking("a\n" * 5000, [f"TOXICITY@{n}" for n in range(50)], spanAnnotations=True)
    assert client.post(ANALYZE, json=many).status_code == 413
    sent = batch(*[json.dumps(asking("a\n" * 5000, SIX, spanAnnotations=True))] * 10)
    assert client.post("/batch", content=sent, headers=MULTIPART).status_code == 413


@pytest.mark.parametrize("named", [[], ["de"], ["de-AT"], ["nl"], ["en"]])
def test_the_default_model_scores_other_languages_and_says_what_it_detected(default, named):
    client = TestClient(create_app(default))
    scores = []
    for text in (GERMAN, "Was für ein Unsinn, du bist wirklich ein dummes Arschloch."):
        reply = client.post(ANALYZE, json=asking(text, languages=named)).json()
        assert (reply["languages"], reply["detectedLanguages"]) == (named or ["de"], ["de"])
        scores.append(reply["attributeScores"]["TOXICITY"]["summaryScore"]["value"])
    assert scores[0] < 0.4 < 0.7 < scores[1]
