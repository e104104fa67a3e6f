"""A headless browser, and servers on loopback for it to call."""

import os
import shutil
import threading
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.ui import WebDriverWait

from comity.server.running import Address, Server

PHONE, DESKTOP = (360, 700), (1000, 800)
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in _FLAGS + ["--no-sandbox"] * is_root:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(options, webdriver.ChromeService(shutil.which("chromedriver")))

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def one(self, selector):
        return self.find_element("css selector", selector)

    def every(self, selector):
        return self.find_elements("css selector", selector)

    def until(self, condition):
        return WebDriverWait(self, 60, poll_frequency=0.05).until(lambda _: condition())

    def wait_for(self, selector, words):
        self.until(lambda: words in self.one(selector).text)

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()

    def paste(self, selector, text):
        """Replace a field's value at once. Unlike typing, this takes any character."""
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.execute_script(script, self.one(selector), text)

    def in_view(self, element):
        """Whether an element's middle shows, with no scrolling and nothing over it."""
        script = """const box = arguments[0].getClientRects()[0];
            const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return arguments[0].contains(top)"""
        return self.execute_script(script, element)

    def overflows(self):
        """Whether the page, or one of its tables, has to be scrolled sideways."""
        script = """return [document.documentElement, ...document.querySelectorAll("table")]
            .some((each) => each.scrollWidth > each.clientWidth + 1)"""
        return self.execute_script(script)


@contextmanager
def serving(app, port=0):
    """Run an ASGI application in a thread, and give its address."""
    server = Server(app)
    with Address.resolve("127.0.0.1", port).listen() as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.serve_until_stopped, args=[listener])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
