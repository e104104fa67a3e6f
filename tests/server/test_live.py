"""Real clients against a real server."""

import json
import socket
import time

import httpx
from googleapiclient import discovery, errors

from samples import KIND, RUDE


def google(address, key):
    url = f"{address}/$discovery/rest?version=v1alpha1"
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=url,
        static_discovery=False,
        cache_discovery=False,
    )


def analyze(service, text):
    return service.comments().analyze(
        body={"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    )


def toxicity(reply):
    return reply["attributeScores"]["TOXICITY"]["summaryScore"]["value"]


def test_googles_client_single_and_batched_leaves_nothing_in_the_log(serving):
    with serving("--model", "fast", key="s3cret") as (address, process):
        service, replies = google(address, "s3cret"), {}
        assert toxicity(analyze(service, RUDE).execute()) > 0.8
        batch = service.new_batch_http_request(lambda name, *reply: replies.update({name: reply}))
        texts = [RUDE, f"{KIND} é😀 " * 300, ""]
        for text in texts:
            batch.add(analyze(service, text), request_id=f"id {text}")
        batch.add(analyze(google(address, "wrong"), RUDE), request_id="intruder")
        batch.execute()
        assert toxicity(replies[f"id {texts[0]}"][0]) > 0.8 > toxicity(replies[f"id {texts[1]}"][0])
        assert isinstance(replies["id "][1], errors.HttpError)
        assert "API key not valid" in replies["intruder"][1].reason
        process.terminate()
        assert process.communicate(timeout=60)[0] == ""


def test_sigterm_finishes_what_is_in_flight(serving):
    with serving("--model", "fast") as (address, process):
        body = json.dumps({"text": RUDE}).encode()
        with socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as connection:
            connection.sendall(
                b"POST /v1/classify HTTP/1.1\r\nHost: localhost\r\n"
                b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
            )
            assert b"100 Continue" in connection.recv(100)
            process.terminate()
            time.sleep(0.5)
            connection.sendall(body)
            assert b'"flagged":true' in connection.makefile("rb").read()
        assert process.wait(60) == 0
