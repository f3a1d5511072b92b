"""A decision by segment, from its offer to next month's file."""

import json

import pandas as pd
from driver import choose, click, enter, pane, upload
from made_up import capture, payments
from playwright.sync_api import expect
from screen import download

import cutline
from cutline.components.words.formats import money, percent


def test_fields_are_offered_saved_checked_and_applied(uploaded, write):
    june, july = capture(3000), capture(500, seed=1)
    page = uploaded(june)
    click(page, "Decide on whole documents")
    enter(page, "Target", "3")
    each = cutline.load(june, whole=True).tune_each("field", max_error=0.03)
    expect(page.get_by_text(f"would automate {percent(each.combined.coverage, 0)}")).to_be_visible()
    click(page, "Show me")
    pane(page, "Save or check a decision")
    path = download(page, "Save this decision")
    assert json.loads(path.read_text())["segments"]["thresholds"] == each.rule.thresholds
    page.locator("[class*=st-key-decision-file] input").set_input_files(path)
    expect(page.get_by_text("The decision holds.")).to_be_visible()
    upload(page, write(july.drop(columns="true_value").to_csv(index=False), "july.csv"))
    expect(page.get_by_text("this says nothing of errors")).to_be_visible()
    rows = pd.read_csv(download(page, "Download the rows"))
    assert rows.decision.tolist() == cutline.apply(july, path).decision.tolist()


def test_money_follows_the_slider(uploaded):
    frame = payments()
    page = uploaded(frame)
    pane(page, "Costs")
    choose(page, "Money at stake", "value")
    enter(page, "Type a threshold", "0.6")
    caught = frame.query("actual == 1 and score >= 0.6").value.sum()
    expect(page.locator(".cl-money")).to_contain_text(money(caught))
    chart = page.locator(".cl-figure", has_text="Money and cases at each threshold")
    assert chart.locator(".cl-frame").bounding_box()["height"] > 200
