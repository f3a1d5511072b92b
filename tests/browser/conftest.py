import os
import re

import driver
import pytest
from playwright.sync_api import expect

_PATIENCE = 60_000
"""Milliseconds. Only a failing test waits this long, and a busy machine must not fail one."""
_NO_PLOTLY = "globalThis.cutlinePlotly = {installing: true}"
"""Loading plotly.js takes most of a page's time, so a test of words and numbers does without."""
expect.set_options(timeout=_PATIENCE / 3)


@pytest.fixture(scope="session")
def browser():
    if not driver.browser_path():
        advice = "no browser: install Chromium or Chrome, and put it on PATH or in CUTLINE_BROWSER"
        (pytest.fail if os.environ.get("CUTLINE_REQUIRE_BROWSER") else pytest.skip)(advice)
    with (driver.firefox if "firefox" in driver.browser_path() else driver.chromium)() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with driver.serving() as server:
        yield server


@pytest.fixture
def visit(browser):
    """Open an address. The test fails if the page throws, shows a traceback or asks for anything else."""
    pages, problems = [], []

    def visit(url, width=1440, height=900, script=None, **options):
        page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
        page.set_default_timeout(_PATIENCE)
        page.route(
            re.compile(
                f"^(?!{re.escape(url.split('?')[0])}|data:|blob:)"
            ),  # a function would slow each request
            lambda route: (problems.append(route.request.url), route.abort()),
        )
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and problems.append(said.text))
        if script:
            page.add_init_script(script)
        page.goto(url)
        pages.append(page)
        if url.startswith("http"):
            driver.settle(page)
        return page

    yield visit
    for page in pages:
        problems += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not problems


@pytest.fixture
def uploaded(visit, server, write):
    def uploaded(frame, name="predictions.csv"):
        page = visit(server.url)
        driver.upload(page, write(frame if isinstance(frame, str) else frame.to_csv(index=False), name))
        return page

    return uploaded


@pytest.fixture
def shared(visit, tmp_path):
    def shared(evaluation, *arguments, browser=None, charts=True, **options):
        evaluation.save(tmp_path / "report.html", *arguments, **options)
        page = visit(
            (tmp_path / "report.html").as_uri(),
            script=None if charts else _NO_PLOTLY,
            offline=True,
            **(browser or {}),
        )
        if (browser or {}).get("java_script_enabled", True):
            page.locator(".cl-choice:not(:empty)").wait_for()
            if charts:
                page.wait_for_function("() => !document.querySelector('.cl-frame:not([data-drawn])')")
        return page

    return shared
