import re

import numpy as np
import pytest
from driver import hold_slider
from made_up import AWKWARD, SPAM, binary, top_one
from playwright.sync_api import expect
from screen import assert_shows, threshold_on

import cutline
from cutline.components.tuner import assets
from cutline.components.words import formats


@pytest.fixture
def shared(visit, tmp_path):
    def shared(evaluation, *arguments, browser=None, **options):
        evaluation.save(tmp_path / "report.html", *arguments, **options)
        page = visit((tmp_path / "report.html").as_uri(), offline=True, **(browser or {}))
        if (browser or {}).get("java_script_enabled", True):
            page.wait_for_function("() => !document.querySelector('.cl-frame:not([data-drawn])')")
        return page

    return shared


@pytest.mark.parametrize("frame", [binary(20_000), top_one()], ids=["flag", "automate"])
def test_the_page_is_alive_offline(frame, shared):
    expected = cutline.load(frame)
    tuning = expected.tune(max_error=0.05)
    page = shared(expected, tuning)
    assert assert_shows(page, expected) == tuning.safe.threshold
    hold_slider(page, 0.5, 0.8)
    report = expected.report(assert_shows(page, expected))
    recalls = page.locator(".cl-report tbody td:nth-child(3) span").all_inner_texts()
    assert recalls == [formats.percent(row.recall) for row in report.classes]
    assert (
        formats.decimal(report.averages["macro"].f1) in page.locator(".cl-report tfoot tr").first.inner_text()
    )
    assert threshold_on(page) != tuning.safe.threshold
    page.mouse.up()
    page.get_by_role("button", name="Back to the recommended threshold").click()
    assert assert_shows(page, expected) == tuning.safe.threshold


@pytest.mark.parametrize("rows", [50, 20_000])
def test_a_typed_threshold_never_stands_beside_anothers_counts(rows, shared):
    expected = cutline.load(binary(rows))
    page = shared(expected)
    page.get_by_label("Type a threshold").fill("0.654321")
    page.keyboard.press("Enter")
    assert assert_shows(page, expected) == pytest.approx(0.654321, abs=0 if rows == 50 else 0.01)


def test_with_scripts_off_the_decision_and_tables_show(shared):
    page = shared(cutline.load(SPAM), 0.8, browser={"java_script_enabled": False})
    expect(page.get_by_role("status")).to_contain_text("At a threshold of 0.8,")
    expect(page.locator(".cl-report")).to_contain_text("not spam")
    expect(page.get_by_role("slider")).to_be_hidden()


def test_users_text_stays_text(shared):
    frame, text = top_one(classes=AWKWARD).assign(**{"<u>g</u>": AWKWARD * 250}), " ".join(AWKWARD)
    page = shared(cutline.load(frame), title=text, note=text, by="<u>g</u>")
    assert page.title() == page.locator("h1").inner_text() == page.locator(".cl-note").inner_text() == text
    assert {*AWKWARD, "<u>g</u>"} <= set(page.locator(".cl-plot text").all_text_contents())
    assert not page.locator("img, u").count()


def test_it_fits_a_phone_and_prints_on_two_pages(shared):
    page = shared(cutline.load(SPAM), browser={"width": 360})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 1200, "height": 900})
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) in (1, 2)


def test_the_script_formats_numbers_as_python_does(visit):
    random = np.random.default_rng(0)
    shares = [0, 1, *np.arange(2001) / 2000, *random.random(200) ** 20, *(1 - random.random(200) ** 20)]
    counts = [0, 0.5, 999.95, *(random.random(200) * 40) ** 3]
    code = f"([s, c]) => {{ {assets.script('format.js')}; return [s.map(percent), c.map(count)]; }}"
    found = visit("about:blank").evaluate(code, [list(map(float, values)) for values in (shares, counts)])
    assert found == [list(map(formats.percent, shares)), list(map(formats.count, counts))]
