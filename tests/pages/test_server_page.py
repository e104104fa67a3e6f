from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait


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
