"""Remake the manual's pictures of the server's page and the review page."""

import csv
import sys
from pathlib import Path

from comity import Classifier
from comity.review.app import review_app
from comity.review.comments import distinct
from comity.review.session import Review
from comity.server.app import create_app

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from browser import Browser, serving  # noqa: E402

COMMENT = "I have restored the table. Learn to read, you 1d10t."


def save(browser, name, last):
    """Save the page down to the foot of the element `last`."""
    box = browser.one(last).rect
    browser.resize(760, round(box["y"] + box["height"]) + 8)
    browser.save_screenshot(ROOT / "docs" / name)


def example_review(model):
    with open(ROOT / "examples/comments.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    comments = distinct((row["text"], f"comments.csv, line {n}") for n, row in enumerate(rows, 2))
    toxic = {row["text"]: float(row["toxic"]) for row in rows}
    review = Review(comments, model.labels[:1], model.predict_proba(comments.texts)[:, :1])
    for _ in range(12):
        review.answer([toxic[comments.texts[review.current.comment]]])
    return review


def main():
    model = Classifier()
    with Browser() as browser:
        browser.resize(760, 900)
        browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        with serving(create_app(model)) as address:
            browser.get(address)
            browser.paste("#text", COMMENT)
            browser.until(lambda: browser.one("#action").text)
            save(browser, "page.png", "#labels")
        browser.resize(760, 900)
        with serving(review_app(example_review(model), model.policy, goal=600)) as address:
            browser.get(address)
            browser.wait_for("#count", "done")
            save(browser, "review.png", "footer")


if __name__ == "__main__":
    main()
