"""Drives the dashboard in Chromium, for the tests, the benchmarks and the README's screenshot."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SETTLED = """() => document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
  && document.querySelector('.st-key-main, .cl-advice, .cl-say-finding')
  && !document.querySelector('[data-busy=true], [data-stale=true], [data-testid=stSkeleton]')
  && !document.querySelector('.st-key-tuner:not(:has(.cl-frame)), .cl-frame:not([data-drawn])')"""


def browser_path():
    return os.environ.get("CUTLINE_BROWSER") or next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path(), args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def firefox():
    """The system's own, through WebDriver BiDi. .ci/run says which Playwright can drive it."""
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=browser_path())
        yield browser
        browser.close()


@contextmanager
def serving(*arguments, command=("-m", "cutline", "--no-browser", "--port"), port=0, **options):
    """A server on a free port. `command` ends with the option that takes the port."""
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    line = [sys.executable, *command, str(port), *map(str, arguments)]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(line, stdout=log, stderr=log, **options) as process,
    ):

        def output():
            log.seek(0)
            return log.read().decode()

        try:
            while not _is_listening(port):
                assert process.poll() is None, output()
                time.sleep(0.05)
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}/", port=port, pid=process.pid, output=output)
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page):
    """Wait until Python has answered and every chart is drawn. A rerun starts a moment after its cause."""
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_function(SETTLED)


def start_upload(page, *paths):
    """Returns once the server has the files, when it puts up a new uploader."""
    uploader = page.locator("[data-testid=stSidebar] [class*=st-key-upload-]")
    key = re.search(r"st-key-upload-\d+", uploader.get_attribute("class"))[0]
    uploader.locator("input").set_input_files(paths)
    page.wait_for_function("key => !document.getElementsByClassName(key).length", arg=key)


def upload(page, *paths):
    start_upload(page, *paths)
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def pane(page, name):
    page.locator(".st-key-extra").get_by_text(name).click()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.evaluate("box => box.scrollIntoView({block: 'center'})")  # a scroll would close the open list
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def enter(page, label, text):
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    settle(page)


def hold_slider(page, *places):
    """Press the slider and move it through these shares of its length, without letting go."""
    box = page.get_by_role("slider", name="Decision threshold").bounding_box()
    for at, place in enumerate(places):
        page.mouse.move(box["x"] + box["width"] * place, box["y"] + box["height"] / 2)
        if not at:
            page.mouse.down()


def swipe(page, start, *steps):
    """One finger, down at `start` and moved by each step in turn. Chromium only."""
    touch, (x, y) = page.context.new_cdp_session(page), start
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for across, down in steps:
        x, y = x + across, y + down
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
