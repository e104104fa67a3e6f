"""Real clients against a real server."""

import json
import os
import shutil
import socket
import time

import httpx
import pytest
from googleapiclient import discovery, errors
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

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
    with serving(key="s3cret") as (address, process):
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
                b"POST /v1/classify HTTP/1.1\r\nHost: a\r\n"
                b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
            )
            assert b"100 Continue" in connection.recv(100)
            process.terminate()
            time.sleep(0.5)
            connection.sendall(body)
            assert b'"flagged":true' in connection.makefile("rb").read()
        assert process.wait(60) == 0


@pytest.fixture
def browser():
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    for flag in [
        "--headless",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 360, "height": 700}}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_the_page_by_keyboard_on_a_phone(serving, browser):
    def wait_for(verdict):
        WebDriverWait(browser, 30).until(
            lambda _: verdict in browser.find_element("id", "verdict").text
        )

    with serving(key="s3cret") as (address, _):
        browser.get(address)
        wait_for("no API key")
        browser.find_element("id", "key").send_keys("s3cret", Keys.TAB)
        browser.execute_script("document.activeElement.value = '😀😀 <b>Hi.</b> '")
        browser.switch_to.active_element.send_keys("What an idiot.")
        wait_for("Flagged: toxic")
        assert browser.find_element("css selector", "mark").text.endswith("idiot")
        assert "<b>Hi.</b>" in browser.find_element("id", "marked").text
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        sliders = browser.find_elements("css selector", "input[type=range]")
        assert len(sliders) == 6
        for slider in sliders:
            slider.send_keys(Keys.END)
        wait_for("Not flagged")
