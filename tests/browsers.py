"""Chromium through Playwright and Firefox through Selenium, behind the few moves that a reader makes."""

import os
import shutil
import time
from contextlib import contextmanager

import pytest

CHROMIUM = shutil.which("chromium")
FIREFOX, GECKODRIVER = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
WIDE = {"width": 1400, "height": 900}


def require(is_there, what):
    if not is_there and os.environ.get("REQUIRE_BROWSERS"):
        pytest.fail(f"needs {what}")
    if not is_there:
        pytest.skip(f"needs {what}")


class Reader:
    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map((node) => node.textContent)")

    def address(self):
        return self.value("location.href")

    def focus(self):
        return self.value("document.activeElement.id || document.activeElement.textContent")

    def sees(self, look, expected):
        """History moves in the browser's own time."""
        for _ in range(200):
            if look() == expected:
                return
            time.sleep(0.05)
        assert look() == expected


class Chromium(Reader):
    def __init__(self, page):
        self.page = page
        self.value, self.click, self.back, self.forward = page.evaluate, page.click, page.go_back, page.go_forward
        self.type, self.choose, self.reload = page.keyboard.type, page.select_option, page.reload

    def open(self, address):
        self.page.goto("about:blank")
        self.page.goto(address)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class Firefox(Reader):
    def __init__(self, driver):
        self.driver = driver
        self.back, self.forward, self.reload = driver.back, driver.forward, driver.refresh

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def choose(self, selector, value):
        self.click(f"{selector} [value='{value}']")

    def type(self, text):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(text).perform()

    def press(self, *keys):
        from selenium.webdriver import Keys

        self.type("".join(getattr(Keys, key.replace("Arrow", "").upper(), key) for key in keys))


@contextmanager
def chromium():
    require(CHROMIUM, "chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def watched_page(browser, **options):
    """It must raise no error and load nothing but itself."""
    trouble = []
    page = browser.new_page(**{"viewport": WIDE} | options)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


@contextmanager
def firefox():
    require(FIREFOX and GECKODRIVER, "firefox and geckodriver on PATH")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    for argument in ("--headless", *(f"--{side}={pixels}" for side, pixels in WIDE.items())):
        options.add_argument(argument)
    options.set_preference("network.dns.disabled", True)  # it reads only files, and is to call nobody
    options.set_preference("fission.autostart", False)  # or each page opened costs a process
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        yield Firefox(driver)
