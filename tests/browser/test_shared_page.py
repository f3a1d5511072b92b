import re

import numpy as np
import pytest
from driver import hold_slider, swipe
from made_up import AWKWARD, GOOD_DIGITS, SPAM, WEAK_DIGITS, binary, top_one
from playwright.sync_api import expect
from screen import assert_shows, threshold_on

import cutline
from cutline.components.tuner import assets
from cutline.components.words import formats


@pytest.mark.firefox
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


@pytest.mark.firefox
@pytest.mark.parametrize("rows", [50, 20_000])
def test_a_typed_threshold_never_stands_beside_anothers_counts(rows, shared):
    expected = cutline.load(binary(rows))
    page = shared(expected)
    page.get_by_label("Type a threshold").fill("0.654321")
    page.keyboard.press("Enter")
    assert assert_shows(page, expected) == pytest.approx(0.654321, abs=0 if rows == 50 else 0.01)


def test_with_scripts_off_the_decision_and_tables_show(shared):
    found = cutline.load(SPAM)
    page = shared(found, 0.8, browser={"java_script_enabled": False})
    expect(page.get_by_role("status")).to_contain_text("At a threshold of 0.8,")
    expect(page.locator("[data-outcome=hits]")).to_have_text(formats.count(found.at(0.8).hits))
    expect(page.locator(".cl-sketch polyline")).to_be_visible()
    expect(page.locator(".cl-report")).to_contain_text("not spam")
    expect(page.get_by_role("slider")).to_be_hidden()


@pytest.mark.firefox
def test_users_text_stays_text(shared):
    frame, text = top_one(classes=AWKWARD).assign(**{"<u>g</u>": AWKWARD * 250}), " ".join(AWKWARD)
    page = shared(cutline.load(frame), title=text, note=text, by="<u>g</u>")
    assert page.title() == page.locator("h1").inner_text() == page.locator(".cl-note").inner_text() == text
    assert {*AWKWARD, "<u>g</u>"} <= set(page.locator(".cl-plot text").all_text_contents())
    assert not page.locator("img, u").count()


@pytest.mark.firefox
@pytest.mark.parametrize(("width", "height"), [(360, 740), (1280, 720)])
def test_the_first_screen_is_the_whole_brief(width, height, shared):
    found = cutline.load(SPAM)
    page = shared(found, found.tune(max_error=0.05), browser={"width": width, "height": height})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for part in (".cl-verdict", ".cl-buys", ".cl-graph .cl-frame"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= height


def test_the_brief_fits_the_first_printed_page(shared):
    page = shared(cutline.load(SPAM))
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) in (1, 2)
    page.evaluate("document.querySelectorAll('.cl-take ~ *').forEach(part => part.remove())")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 1


def test_a_comparison_leads_with_its_verdict(visit, tmp_path):
    cutline.compare([cutline.load(GOOD_DIGITS), cutline.load(WEAK_DIGITS)]).save(tmp_path / "r.html")
    page = visit((tmp_path / "r.html").as_uri())
    expect(page.locator(".cl-advice").first).to_contain_text("“digits_good”")
    expect(page.locator(".cl-advice").first).to_be_in_viewport()


def test_a_finger_that_scrolls_moves_no_threshold(shared):
    phone = {"width": 390, "height": 844, "has_touch": True}
    page = shared(cutline.load(SPAM), 0.5, browser=phone)
    for part in ("#cl-range", ".cl-graph .cl-frame"):
        page.evaluate("scrollTo(0, 0)")
        box = page.locator(part).bounding_box()
        start = box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2
        swipe(page, start, (3, -1), (0, -30), (4, -40), (0, 0))
        page.wait_for_function("() => scrollY > 0")
        assert threshold_on(page) == 0.5
    page = shared(cutline.load(SPAM), 0.5, browser=phone)  # a reload would scroll back under the finger
    box = page.get_by_role("slider").bounding_box()
    swipe(page, (box["x"] + box["width"] / 2, box["y"] + 16), (20, 1), (20, 2), (20, 0))
    assert threshold_on(page) > 0.5


@pytest.mark.firefox
def test_the_script_formats_numbers_as_python_does(visit):
    random = np.random.default_rng(0)
    shares = [0, 1, *np.arange(2001) / 2000, *random.random(200) ** 20, *(1 - random.random(200) ** 20)]
    counts = [0, 0.5, 999.95, *(random.random(200) * 40) ** 3]
    texts = "[s.map(percent), c.map(count), c.map(about), c.map(money)]"
    code = f"([s, c]) => {{ {assets.script('format.js')}; return {texts}; }}"
    found = visit("about:blank").evaluate(code, [list(map(float, values)) for values in (shares, counts)])
    assert found == [
        list(map(formats.percent, shares)),
        *(list(map(form, counts)) for form in (formats.count, formats.about, formats.money)),
    ]
