"""Headless Chromium, driven by Selenium."""

import contextlib
import os
import shutil

from harness import need

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900"
)


@contextlib.contextmanager
def chromium():
    """A driver. On leaving, it checks that the page logged no error."""
    browser, driver_path = shutil.which("chromium"), shutil.which("chromedriver")
    need(browser and driver_path, "chromium and chromium-driver")
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        need(False, "python3-selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    driver = webdriver.Chrome(service=Service(driver_path), options=options)
    try:
        yield driver
        assert [entry["message"] for entry in driver.get_log("browser")] == []
    finally:
        driver.quit()
