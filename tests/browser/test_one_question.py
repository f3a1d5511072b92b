"""No two parts of the dashboard disagree about what was asked, and nothing that was set is lost."""

import json

from driver import choose, click, enter, hold_slider, pane, serving, settle, upload
from made_up import binary, top_one
from playwright.sync_api import expect
from screen import assert_shows, download, threshold_on

import cutline
from cutline.components.words.formats import percent

SHARE, VOLUME = "Real share of positives, in %", "Cases in production"


def saved_decision(page):
    pane(page, "Save or check a decision")
    return json.loads(download(page, "Save this decision").read_text())


def open_decision(page, path):
    pane(page, "Save or check a decision")
    page.locator("[class*=st-key-decision-file] input").set_input_files(path)
    expect(page.get_by_role("button", name="Close the decision")).to_be_visible()
    settle(page)


def aim(page, goal):
    page.get_by_label("Goal").select_option(goal)
    settle(page)


def test_a_real_share_typed_with_a_comma_reaches_the_headline_the_target_and_the_decision(uploaded):
    page = uploaded(binary())
    pane(page, "In production")
    enter(page, SHARE, "0,3")
    enter(page, "Target", "50")
    expected = cutline.load(binary()).tune(max_error=0.5, positive_share=0.003).observed
    assert threshold_on(page) == expected.threshold
    assert page.locator("[data-figure=error]").inner_text() == percent(expected.error_rate)
    expect(page.locator(".cl-sentence")).to_contain_text("where 0.3% of cases are")
    assert saved_decision(page)["positive_share"] == 0.003
    click(page, "Report", "tab")
    expect(page.get_by_text("where 0.3% of cases are")).to_be_visible()


def test_a_limit_on_reviews_outlives_a_move_by_hand(uploaded):
    page = uploaded(binary())
    aim(page, "max_reviews")
    enter(page, "Target", "300")
    enter(page, "Type a threshold", "0.2")
    decision = saved_decision(page)
    assert (decision["threshold"], decision["target"]["goal"], decision["target"]["value"]) == (
        0.2,
        "max_reviews",
        300,
    )
    expect(page.get_by_text("is not one that keeps reviews to 300")).to_be_visible()


def test_the_least_cost_waits_for_prices_and_reads_a_decimal_comma(uploaded):
    page = uploaded(binary())
    aim(page, "cost")
    expect(page.get_by_text("The least cost needs your prices.")).to_be_visible()
    enter(page, "A false alarm costs", "2,50")
    enter(page, "A miss costs", "1,000")
    expect(page.get_by_role("alert")).to_contain_text("could be 1000 or 1.0000")
    enter(page, "A miss costs", "10")
    assert threshold_on(page) == cutline.load(binary()).tune(costs=cutline.Costs(2.5, 10)).observed.threshold


def test_an_open_decision_checks_the_next_upload_even_with_a_renamed_score(uploaded, write, tmp_path):
    found = cutline.load(binary())
    found.save_decision(tmp_path / "d.json", tuning := found.tune(max_error=0.2))
    page = uploaded(binary())
    open_decision(page, tmp_path / "d.json")
    later = binary(seed=1).eval("score = score ** 0.1")
    upload(page, write(later.rename(columns={"score": "risk_score"}).to_csv(index=False), "later.csv"))
    click(page, "Read the file this way")
    expect(page.get_by_text("The decision is broken")).to_be_visible()
    assert assert_shows(page, cutline.load(later)) == tuning.safe.threshold
    upload(page, write(top_one().to_csv(index=False), "other.csv"))
    click(page, "Close the decision")
    assert_shows(page, cutline.load(top_one()))


def test_a_decision_with_a_threshold_for_each_class_is_shown_and_used(uploaded, tmp_path):
    found = cutline.load(top_one())
    found.save_decision(tmp_path / "d.json", each := found.tune_each_class(max_error=0.1))
    page = uploaded(top_one())
    open_decision(page, tmp_path / "d.json")
    expect(page.get_by_text("With the decision’s threshold for each class")).to_be_visible()
    click(page, "Report", "tab")
    expect(page.get_by_text(f"an accuracy of {percent(found.report(each).accuracy)}")).to_be_visible()


def test_nothing_carries_over_to_another_file(uploaded, write):
    page = uploaded(binary())
    pane(page, "In production")
    enter(page, VOLUME, "50.000")
    expect(page.get_by_text("In 50,000 cases")).to_be_visible()
    enter(page, SHARE, "2")
    click(page, "Share")
    enter(page, "Title", "March")
    page.keyboard.press("Escape")
    upload(page, write(binary(seed=1).to_csv(index=False), "april.csv"))
    assert [page.get_by_label(label, exact=True).input_value() for label in (VOLUME, SHARE)] == ["", ""]
    assert_shows(page, cutline.load(binary(seed=1)))
    click(page, "Share")
    expect(page.get_by_label("Title", exact=True)).to_have_value("")


def test_a_picked_column_applies_to_both_files(visit, server, write):
    page, good, noise = visit(server.url), binary(), binary(seed=1).score
    old, new = good.assign(second_try=noise), good.assign(score=noise, second_try=good.score)
    upload(page, write(old.to_csv(), "old.csv"), write(new.to_csv(), "new.csv"))
    choose(page, "Score", "second_try")
    click(page, "Compare", "tab")
    expect(page.get_by_text("“new” is better than “old”")).to_be_visible()


def test_picking_a_prediction_keeps_the_score(uploaded):
    frame = binary().assign(hunch=lambda frame: (frame.score > 0.7) * 1)
    page = uploaded(frame)
    choose(page, "Predicted class", "hunch")
    assert_shows(page, cutline.load(frame, prediction="hunch", score="score"))


def test_moves_add_nothing_to_the_history(visit, server):
    page = visit(server.url)
    entries = page.evaluate("history.length")
    for text in ("0.3", "0.4"):
        enter(page, "Type a threshold", text)
    assert (page.evaluate("history.length"), "threshold=0.4" in page.url) == (entries, True)


def test_an_upload_and_its_settings_outlive_a_reload(uploaded):
    page = uploaded(binary())
    enter(page, "Type a threshold", "0.77")
    page.reload()
    settle(page)
    assert assert_shows(page, cutline.load(binary())) == 0.77


def test_another_tab_cannot_open_an_upload(uploaded, visit):
    other = visit(uploaded(binary()).url)
    expect(other.get_by_role("alert")).to_contain_text("only its own tab can open")


def test_a_restart_loses_no_move_and_no_setting(visit, write):
    path = write(binary().to_csv(index=False))
    with serving() as server:
        sample, own = visit(f"{server.url}?sample=spam&threshold=0.2"), visit(server.url)
        enter(sample, "Target", "3")
        upload(own, path)
        enter(own, "Type a threshold", "0.77")
        assert "restart" not in server.output()
    hold_slider(sample, 0.5, 0.3)
    sample.mouse.up()
    moved = threshold_on(sample)
    with serving(port=server.port):
        expect(own.get_by_text("is no longer here")).to_be_visible(timeout=30_000)
        upload(own, path)
        assert assert_shows(own, cutline.load(binary())) == 0.77
        sample.wait_for_url(f"**threshold={moved}**")
        settle(sample)
        assert (threshold_on(sample), sample.get_by_label("Target").input_value()) == (moved, "3")
