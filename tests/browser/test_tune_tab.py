import json
from xml.etree import ElementTree

import pytest
from driver import choose, click, enter, hold_slider, settle
from made_up import SPAM, binary, top_one
from playwright.sync_api import expect
from screen import assert_shows, download, threshold_on

import cutline


@pytest.mark.firefox
@pytest.mark.parametrize(
    "frame",
    [
        binary(20_000),
        top_one(),
        binary().eval("score = 1 - (1 - score) / 1e5"),
        binary().eval("score = score * 10 // 1"),
    ],
    ids=["flag", "automate", "crowded", "deciles"],
)
def test_everything_follows_during_a_drag(frame, uploaded):
    page, expected = uploaded(frame), cutline.load(frame)
    hold_slider(page, 0.5, 0.3)
    low, guides = assert_shows(page, expected), page.locator(".cl-overlay").first.inner_html()
    page.mouse.up()
    hold_slider(page, 0.3, 0.8)
    high = assert_shows(page, expected)
    assert expected.at(high).coverage < expected.at(low).coverage - 0.05
    assert page.locator(".cl-overlay").first.inner_html() != guides
    page.mouse.up()
    settle(page)
    assert assert_shows(page, expected) == high


@pytest.mark.firefox
def test_typing_the_keyboard_and_the_curve(visit, server):
    page, expected = visit(server.url), cutline.load(SPAM)
    enter(page, "Type a threshold", "0,123456")
    assert assert_shows(page, expected) == 0.123456
    page.get_by_role("slider").press("PageUp")
    settle(page)
    assert assert_shows(page, expected) > 0.123456
    box = page.locator(".cl-figure-precision .cl-frame").bounding_box()
    page.mouse.click(box["x"] + 58 + (box["width"] - 74) / 2, box["y"] + 20)
    settle(page)
    assert expected.at(assert_shows(page, expected)).recall == pytest.approx(0.5, abs=0.02)


def test_touch_on_a_phone(visit, server, write):
    page = visit(server.url, 390, 844, has_touch=True)
    for part in (
        page.get_by_role("button", name="Upload predictions", exact=True),
        page.get_by_text("Cutline").last,
    ):
        expect(part).to_be_in_viewport()
    page.locator(".cl-track").tap(position={"x": 30, "y": 16})
    settle(page)
    assert assert_shows(page, cutline.load(SPAM)) < 0.5
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload predictions", exact=True).tap()
    chooser.value.set_files(write(binary().rename(columns={"actual": "churn"}).to_csv(index=False)))
    expect(page.locator(".cl-sentence")).to_contain_text("flagged as “churn”")


def test_automate_mode_opens_with_everything_accepted(uploaded):
    page = uploaded(top_one().eval("confidence = log(confidence)"))
    expect(page.locator(".cl-sentence")).to_contain_text("With everything accepted, 100 of 100 cases")
    expect(page.get_by_label("Type a threshold")).to_have_value("")


def test_the_first_screen_needs_no_scrolling(visit, server):
    for sample in ("spam", "digits-good", "fraud"):
        box = visit(f"{server.url}?sample={sample}").locator(".cl-dashboard").bounding_box()
        assert box["y"] + box["height"] <= 900


def test_a_target_moves_the_slider_to_the_safe_threshold(visit, server):
    page, expected = visit(server.url), cutline.load(SPAM)
    enter(page, "Target", "3")
    tuning = expected.tune(max_error=0.03)
    assert assert_shows(page, expected) == tuning.safe.threshold
    assert page.locator(".cl-offers button").count() == 1
    click(page, "Other thresholds", "radio")
    click(page, "Use the observed threshold")
    assert assert_shows(page, expected) == tuning.observed.threshold
    page.get_by_label("Goal").select_option("min_recall")
    settle(page)
    assert assert_shows(page, expected) == expected.tune(min_recall=0.9).safe.threshold


def test_reviews_are_out_of_a_number_of_cases(visit, server):
    page, expected = visit(server.url), cutline.load(SPAM)
    page.get_by_label("Goal").select_option("max_reviews")
    settle(page)
    page.get_by_label("Target", exact=True).fill("1,500")
    page.get_by_label("Out of how many cases").fill("10 000")
    settle(page)  # the answer to the first number must not wipe the second
    page.keyboard.press("Enter")
    settle(page)
    assert assert_shows(page, expected) == expected.tune(max_reviews=1500, volume=10_000).observed.threshold


def test_a_weak_classifier_shows_its_floor(visit, server):
    page = visit(f"{server.url}?sample=digits-weak&target=0.02")
    expect(page.locator(".cl-advice")).to_contain_text("No threshold keeps errors under 2%")
    expect(page.locator(".cl-figure-inverted")).to_contain_text("Errors never fall below")


def test_the_threshold_outlasts_a_change_of_tab_mode_or_file(visit, server):
    page = visit(server.url)
    enter(page, "Type a threshold", "0.77")
    click(page, "Report", "tab")
    expect(page.get_by_text("At a threshold of 0.77")).to_be_visible()
    click(page, "Tune", "tab")
    choose(page, "Mode", "Automate or review")
    assert_shows(page, cutline.load(SPAM, mode="automate"))
    choose(page, "Mode", "Flag one class")
    choose(page, "or open a sample", "Digits: a weak classifier")
    choose(page, "or open a sample", "Spam filter")
    assert assert_shows(page, cutline.load(SPAM)) == 0.77


def test_a_link_opens_the_same_view(visit, server):
    page = visit(server.url)
    choose(page, "Positive class", "not spam")
    enter(page, "Target", "4")
    again = visit(page.url)
    assert assert_shows(again, cutline.load(SPAM, positive="not spam")) == threshold_on(page)
    assert again.get_by_label("Target", exact=True).input_value() == "4"


def test_a_link_names_no_path_and_survives_nonsense(visit, server, write):
    path = write(top_one().to_csv())
    page = visit(f"{server.url}?sample={path}&file={path}&threshold=nan&target=7&class=x&model=9")
    assert assert_shows(page, cutline.load(SPAM)) == 0.5


def test_the_folded_panes(visit, server):
    page, expected = visit(server.url), cutline.load(SPAM)
    click(page, "Review band", "radio")
    band = json.loads(download(page, "Save as a decision").read_text())
    assert band["class_thresholds"] == expected.tune_each_class(max_error=0.05).recommended
    click(page, "Costs", "radio")
    for label, price in {
        "A false alarm costs": "5",
        "A miss costs": "2",
        "Looking at a flag costs": "1",
    }.items():
        enter(page, label, price)
    click(page, "Go to the least cost")
    assert assert_shows(page, expected) == expected.tune(costs=cutline.Costs(5, 2, 1)).observed.threshold
    click(page, "In production", "radio")
    enter(page, "Cases in production", "23010")
    flags = expected.at(threshold_on(page)).coverage * 23010
    expect(page.get_by_text(f"expect about {flags:,.0f} flags")).to_be_visible()


def test_a_decision_is_saved_and_checked_on_a_later_file(uploaded, visit, server, write):
    page = uploaded(binary(5000))
    enter(page, "Target", "5")
    click(page, "Save or check a decision", "radio")
    decision, chosen = download(page, "Save this decision"), threshold_on(page)
    later = uploaded(binary(50_000, seed=1), "later.csv")
    click(later, "Save or check a decision", "radio")
    later.locator("[class*=st-key-decision-file] input").set_input_files(decision)
    expect(later.get_by_text("The decision holds.")).to_be_visible()
    settle(later)
    assert assert_shows(later, cutline.load(binary(50_000, seed=1))) == chosen


def test_a_chart_saves_as_a_picture(visit, server):
    page = visit(server.url)
    assert download(page, "Save this chart as PNG").read_bytes().startswith(b"\x89PNG")
    drawing = ElementTree.parse(download(page, "Save this chart as SVG")).getroot()
    assert {"Wrong flags against caught", "Tolerated: 5% errors", "0.5"} <= set(drawing.itertext())
