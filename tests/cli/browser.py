"""A page in headless Chromium, with a real mouse and keyboard."""

import contextlib
import os
from pathlib import Path

from harness import program
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By

QUIET = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-smooth-scrolling"]


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, width=1400, height=900, scheme="light", scripts=True):
        tell = self.driver.execute_cdp_cmd
        tell("Emulation.setDeviceMetricsOverride",
             {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        tell("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        tell("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.driver.get("about:blank")
        self.driver.get(Path(path).resolve().as_uri())
        return self.settle() if scripts else self

    def value(self, expression):
        """It is worked out even where the page's own scripts are off."""
        answer = self.driver.execute_cdp_cmd(
            "Runtime.evaluate", {"expression": expression, "returnByValue": True, "awaitPromise": True})
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        """Waits for what is due to be drawn. An error of the script's or a refused fetch fails the test."""
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        complaints = self.driver.get_log("browser")
        assert not complaints, complaints
        return self

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector, text=""):
        """The first that is shown and whose text starts so."""
        found = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].find("
            "each => each.checkVisibility() && each.textContent.startsWith(arguments[1]))", selector, text)
        assert found, (selector, text)
        return found

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].filter("
            "each => each.checkVisibility()).map(each => each.innerText)", selector)

    def click(self, selector, text=""):
        self.point(self.one(selector, text))
        ActionChains(self.driver).click().perform()
        return self.settle()

    def point(self, element, across=0.5, down=0.5):
        """Moves the mouse to that part of the element, and returns where that is in the window."""
        box = self.driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center', inline: 'nearest'});"
            "return arguments[0].getBoundingClientRect().toJSON()", element)
        place = round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*place)
        actions.perform()
        self.settle()
        return place

    def wheel(self, place, pixels):
        actions = ActionBuilder(self.driver, duration=0)
        actions.wheel_action.scroll(*place, delta_y=pixels)
        actions.perform()
        return self.settle()

    def drag(self, pixels):
        ActionChains(self.driver, duration=0).click_and_hold().move_by_offset(pixels, 0).release().perform()
        return self.settle()

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()
        return self.settle()


@contextlib.contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in QUIET + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(service=Service(program("chromedriver")), options=options) as driver:
        yield Browser(driver)
