import tomllib
from urllib.parse import urlsplit

import pytest
from selenium.webdriver.common.keys import Keys
from starlette.responses import HTMLResponse

from browser import serving
from reviews import answer_by_word, app_of, current_text, half_rude, review_of
from samples import read_csv


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def done(browser, count):
    browser.until(lambda: browser.one("#count").text.startswith(f"{count} "))
    return browser.one("#comment").text


def test_labelling_by_keyboard_with_undo(browser, path):
    with serving(app_of(review_of(half_rude(9), path))) as address:
        browser.get(address)
        shown = [done(browser, 0)]
        for count, key in enumerate(["y", Keys.ARROW_LEFT, "s"], 1):
            browser.press(key)
            shown.append(done(browser, count))
        saved = [(row["text"], row["toxic"]) for row in read_csv(path)]
        assert saved == list(zip(shown, ["1", "0", ""], strict=False))
        for count in (2, 1):
            browser.press("u")
            assert done(browser, count) == shown[count]
        browser.execute_script(
            "document.body.dispatchEvent("
            "new KeyboardEvent('keydown', {key: 'n', repeat: true, bubbles: true}))"
        )
        browser.press("y")
        assert done(browser, 2) == shown[2]
        assert [row["toxic"] for row in read_csv(path)] == ["1", "1"]


def test_several_labels_on_a_keyed_server(browser, path):
    review = review_of(half_rude(9), path, ("toxic", "threat", "spam"))
    with serving(app_of(review, keys=["yes-no-skip"])) as address:
        browser.get(address)
        browser.wait_for("#key-message", "needs a key")
        browser.press("yes-no-skip", Keys.ENTER)
        done(browser, 0)
        browser.press("1", "3", Keys.ENTER)
        done(browser, 1)
        assert [read_csv(path)[0][label] for label in review.labels] == ["1", "0", "1"]
        assert not browser.every("#ticks :checked")
        browser.press("u")
        done(browser, 0)
        assert [box.is_selected() for box in browser.every("#ticks input")] == [True, False, True]


def test_a_long_comment_on_a_phone_stays_text_with_the_buttons_in_view(browser, path):
    text = "مرحبا <img src=x onerror=alert(1)> " + "x" * 500 + "\nmore" * 200
    with serving(app_of(review_of([text], path))) as address:
        browser.get(address)
        assert done(browser, 0) == text
        assert browser.one("#comment").value_of_css_property("direction") == "rtl"
        assert all(browser.in_view(browser.one(name)) for name in ("#yes", "#no", "#undo", "#skip"))
        assert not browser.overflows()
        browser.one("#yes").click()
        browser.wait_for("#results", "too few to suggest")
        browser.one("#switch").click()  # With no comment left, this undoes the last.
        assert done(browser, 0) == text


def test_a_label_that_was_not_saved_keeps_its_comment_until_a_restart_takes_it(browser, path):
    with serving(app_of(review_of(half_rude(9), path))) as address:
        browser.get(address)
        first = done(browser, 0)
    browser.press("y")
    browser.wait_for("#problem", "cannot be reached")
    assert done(browser, 0) == first
    with serving(app_of(review_of(half_rude(9), path)), urlsplit(address).port):
        browser.one("#retry").click()
        done(browser, 1)
    assert [(row["text"], row["toxic"]) for row in read_csv(path)] == [(first, "1")]


def test_a_tab_that_fell_behind_labels_nothing_and_catches_up(browser, path):
    review = review_of(half_rude(9), path)
    with serving(app_of(review)) as address:
        browser.get(address)
        done(browser, 0)
        review.answer([0.0])
        browser.press("y")
        assert done(browser, 1) == current_text(review)
        assert [row["toxic"] for row in read_csv(path)] == ["0"]


def test_the_end_offers_thresholds_and_a_policy_file(browser, path, fast, tmp_path):
    review = review_of(half_rude(200), path)
    answer_by_word(review, 79)
    with serving(app_of(review, goal=80)) as address:
        browser.get(address)
        browser.press("y" if "idiot" in done(browser, 79) else "n")
        browser.wait_for("#results", "Suggested: review from 0.15")
        assert not browser.overflows()
        browser.one('[aria-label="toxic: block from 0.8"]').send_keys(Keys.SPACE)
        saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        browser.one("#download").click()
        file = tmp_path / "policy.toml"
        browser.until(lambda: file.exists() and file.stat().st_size)
        assert tomllib.loads(file.read_text()) == {
            "deny": ["goldseller"],
            "review": {"toxic": 0.15, "threat": 0.4},
            "block": {"toxic": 0.8},
        }
        assert fast.with_policy(file).policy.block == {"toxic": 0.8}
        browser.one("#switch").click()
        done(browser, 80)


def test_a_page_elsewhere_cannot_post_a_label(browser, path):
    review = review_of(half_rude(9), path)
    body = {"id": review.comments.id(review.current.comment), "labels": []}
    script = """const [address, body, finish] = arguments;
        const post = (options) => fetch(address, {method: "POST", body: JSON.stringify(body),
            headers: {"Content-Type": "application/json"}, ...options});
        Promise.allSettled([post({}), post({mode: "no-cors"})]).then(finish)"""
    with serving(app_of(review)) as address, serving(HTMLResponse("Elsewhere")) as elsewhere:
        browser.get(elsewhere)
        browser.execute_async_script(script, f"{address}answer", body)
        browser.get_log("browser")  # It reports the refusals.
        assert review.answers == []
        browser.get(address)
        browser.execute_async_script(script, f"{address}answer", body)
        assert len(review.answers) == 1
