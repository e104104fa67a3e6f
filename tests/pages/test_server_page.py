import asyncio
import tomllib
from urllib.parse import urlsplit

import pytest
from selenium.webdriver.common.keys import Keys
from starlette.responses import HTMLResponse, JSONResponse

from browser import serving
from comity.server.app import create_app
from samples import KIND, RUDE

POLICY = {
    "allow": ['a "b" \\ é\x7f'],
    "deny": ["goldseller"],
    "quotes": "ignore",
    "review": {"toxic": 0.3, "threat": 0.125},
    "block": {"toxic": 0.6},
}


class Proxy:
    """Counts the requests to score, and can hold them or answer in the server's place."""

    def __init__(self, app):
        self.app, self.scored, self.is_paused, self.reply = app, 0, False, None

    async def __call__(self, scope, receive, send):
        is_scoring = scope["path"] == "/v1/classify"
        self.scored += is_scoring
        while is_scoring and self.is_paused:
            await asyncio.sleep(0.02)
        await (self.reply if is_scoring and self.reply else self.app)(scope, receive, send)


@pytest.fixture(scope="module")
def app(fast):
    return create_app(fast.with_policy(POLICY))


@pytest.fixture
def proxy(app, browser):
    proxy = Proxy(app)
    with serving(proxy) as address:
        open_page(browser, address)
        yield proxy
        proxy.is_paused = False


def open_page(browser, address):
    browser.get(address)
    browser.wait_for("#labels", "toxic")


def judge(browser, text, action):
    browser.paste("#text", text)
    browser.wait_for("#action", action)


def slider(browser, name):
    return browser.one(f'input[aria-label="{name} from"]')


def offered(browser):
    return tomllib.loads(browser.one("#policy").get_property("value"))


def test_typed_text_gets_its_action_and_stays_text(browser, proxy):
    browser.paste("#text", "😀😀 <b>Hi.</b> ")
    browser.press("What a stupid idiot.")
    browser.until(lambda: "idiot." in browser.one("#marked").text)
    assert browser.one("#action").text == "Block"
    assert browser.every("mark")[-1].text.endswith("idiot")
    assert "<b>Hi.</b>" in browser.one("#marked").text
    assert not browser.overflows()


@pytest.mark.parametrize(
    "text", [KIND, RUDE, "Buy from goldseller today", "Спасибо за помощь, очень хорошая статья."]
)
def test_the_page_decides_as_the_library_does(browser, proxy, fast, text):
    judge(browser, text, fast.with_policy(POLICY).classify(text).action.capitalize())


def test_an_old_verdict_goes_at_once_and_a_slow_server_times_out(browser, proxy):
    judge(browser, KIND, "Allow")
    proxy.is_paused = True
    browser.paste("#text", f"{KIND} " * 50 + RUDE)
    assert browser.one("#verdict").text == "Scoring…"
    assert {score.text for score in browser.every(".score")} == {"-"}

    browser.execute_script("window.real = AbortSignal.timeout; AbortSignal.timeout = () => real(9)")
    browser.paste("#text", RUDE)
    browser.wait_for("#problem", "did not answer in")
    assert browser.one("#verdict").text == ""
    browser.execute_script("AbortSignal.timeout = real")
    proxy.is_paused = False
    browser.one("#retry").click()
    browser.wait_for("#action", "Block")
    assert not browser.one("#problem").is_displayed()


@pytest.mark.parametrize(
    "reply",
    [
        HTMLResponse("<h1>Bad Gateway</h1>", 502),
        JSONResponse({"error": "upstream"}, 502),
        HTMLResponse("<h1>Please sign in</h1>"),
    ],
)
def test_a_proxys_error_is_put_in_plain_words(browser, proxy, reply):
    proxy.reply = reply
    browser.paste("#text", RUDE)
    browser.wait_for("#problem", f"not answering as it should (HTTP {reply.status_code})")
    assert browser.one("#verdict").text == ""


def test_a_stopped_server_is_said_so_and_can_be_tried_again(browser, app):
    with serving(app) as address:
        open_page(browser, address)
    browser.paste("#text", RUDE)
    browser.wait_for("#problem", "cannot be reached")
    assert browser.one("#verdict").text == ""
    with serving(app, urlsplit(address).port):
        browser.one("#retry").click()
        browser.wait_for("#action", "Block")


def test_thresholds_move_with_no_request_and_make_a_policy_that_lasts(browser, proxy, fast):
    assert offered(browser) == POLICY
    judge(browser, RUDE, "Block")
    scored = proxy.scored
    slider(browser, "toxic: block").send_keys(Keys.END)
    assert browser.one("#action").text == "Review"
    slider(browser, "toxic: review").send_keys(Keys.ARROW_RIGHT)
    moved = POLICY | {"review": {"toxic": 0.31, "threat": 0.125}, "block": {}}
    assert offered(browser) == moved
    assert fast.with_policy(offered(browser)).classify(RUDE).action == "review"
    browser.one("#copy").click()
    browser.until(lambda: browser.one("#copied").text)
    assert proxy.scored == scored

    open_page(browser, browser.current_url)
    assert offered(browser) == moved
    browser.one("#reset").click()
    assert offered(browser) == POLICY


@pytest.mark.parametrize(
    ("label", "score", "shown", "action"),
    [
        ("toxic", 0.2999, "0.29", "Allow"),
        ("toxic", 0.3, "0.30", "Review"),
        ("toxic", 0.59999996, "0.59", "Review"),
        ("threat", 0.1249, "0.124", "Allow"),
        ("threat", 0.1251, "0.125", "Review"),
    ],
)
def test_figures_agree_with_the_verdict(browser, proxy, fast, label, score, shown, action):
    scores = dict.fromkeys(fast.labels, 0.0) | {label: score}
    proxy.reply = JSONResponse({"scores": scores, "supported": True, "spans": []})
    judge(browser, "anything", action)
    assert browser.every(".score")[fast.labels.index(label)].text == shown


def test_a_keyed_server_asks_for_its_key_by_the_keys_field(browser, fast):
    with serving(create_app(fast.with_policy(POLICY), keys=["s3crét"])) as address:
        browser.get(address)
        browser.wait_for("#key-message", "needs a key")
        assert browser.switch_to.active_element == browser.one("#key")
        browser.press("wrong", Keys.ENTER)
        browser.wait_for("#key-message", "not right")
        assert browser.one("#verdict").text == ""
        assert "Bearer" not in browser.one("body").text
        browser.press("s3crét", Keys.ENTER)
        browser.wait_for("#labels", "toxic")
        browser.press(RUDE)
        browser.wait_for("#action", "Block")


def test_the_first_mark_is_scrolled_to_and_arabic_runs_from_the_right(browser, proxy):
    judge(browser, f"{KIND}\n" * 60 + RUDE + f"\n{KIND}" * 20, "Block")
    assert browser.in_view(browser.one("mark"))
    judge(browser, f"مرحبا بكم. {RUDE}", "Block")
    for field in ("#text", "#marked"):
        assert browser.one(field).value_of_css_property("direction") == "rtl"
