import pytest
from sklearn.metrics import precision_score, recall_score

from browser import DESKTOP, PHONE
from samples import KIND, RUDE, write_csv

LONG = f"{KIND} " * 100 + RUDE + f" {KIND}" * 30
HOSTILE = f"مرحبا <script>alert(1)</script> {RUDE} {'x' * 200}"
ROWS = [(KIND, 0), (RUDE, 1), (LONG, 0), (HOSTILE, 0), ("Nice work, as ever.", 1), ("Hello.", 0)]


@pytest.fixture
def report(comity, browser, tmp_path):
    """Run a command on a file with one broken row, and open its report with nothing folded."""
    path = write_csv(tmp_path / "forum <b>.csv", [{"text": t, "toxic": y} for t, y in ROWS])
    path.write_text(path.read_text(encoding="utf-8") + "one,too,many\n", encoding="utf-8")

    def run(*command):
        options = ["--model", "fast", "--threshold", "toxic=0.42", "--skip-broken"]
        comity(*command, path.name, *options, "--report", "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        browser.execute_script(
            "for (const d of document.querySelectorAll('details')) d.open = true"
        )

    return run


COMMANDS = pytest.mark.parametrize("command", [["evaluate"], ["score", "-o", "out.csv"]], ids=str)


@COMMANDS
def test_the_head_has_the_input_the_thresholds_and_the_skipped_rows(browser, report, command):
    report(*command)
    names, values = (browser.every(f"header {tag}") for tag in ("dt", "dd"))
    head = {name.text: value.text for name, value in zip(names, values, strict=True)}
    assert head["Input"] == "forum <b>.csv"
    assert head["Skipped rows"].startswith("1 ")
    assert "toxic 0.42" in browser.one("header .thresholds").text


@COMMANDS
def test_the_worst_comments_show_their_blamed_words_and_places_on_a_phone(browser, report, command):
    report(*command)
    quotes = {
        item.find_element("tag name", "bdi").text: item for item in browser.every("ol li, ul li")
    }
    long, hostile = (
        quotes[f"forum <b>.csv, line {line}"].find_element("class name", "comment")
        for line in (4, 5)
    )
    assert "idiot" in " ".join(mark.text for mark in long.find_elements("tag name", "mark"))
    assert long.text.count("characters left out") == 2
    assert len(long.text) < 600
    assert long.size["width"] > 0.85 * PHONE[0]
    assert hostile.text == HOSTILE
    assert hostile.value_of_css_property("direction") == "rtl"
    assert not browser.overflows()


@pytest.mark.parametrize("size", [PHONE, (760, 800), DESKTOP])
def test_thresholds_are_linked_to_figures_and_every_count_is_in_view(browser, report, fast, size):
    browser.resize(*size)
    report("evaluate")
    truth, scores = [y for _, y in ROWS], fast.predict_proba([text for text, _ in ROWS])[:, 0]
    table = [row.text.split() for row in browser.every(".by-threshold tr")[1:]]
    assert len(table) > 10
    for threshold, *_, precision, recall, _, _, _ in table:
        if (flagged := scores >= float(threshold)).any():
            expected = precision_score(truth, flagged), recall_score(truth, flagged)
            assert (float(precision), float(recall)) == pytest.approx(expected, abs=1e-3)
    assert any(row.text.startswith("0.42 flag") for row in browser.every("tr[aria-current]"))
    counts = [browser.one(f"[data-heading={name}]").text for name in ("TP", "FP", "FN", "TN")]
    assert counts == ["1", "2", "1", "2"]
    assert not browser.overflows()
