"""What the dashboard asks about a file, and the pickers that answer it."""

import numpy as np
import pandas as pd
from driver import choose, click, enter, settle, upload
from made_up import binary
from playwright.sync_api import expect
from screen import assert_shows

import cutline

FRAME = binary(300).round(3).assign(region=np.resize(["north", "south"], 300))


def test_all_questions_come_together_and_one_click_answers_them(uploaded):
    frame = FRAME.assign(actual=FRAME.actual.map({1: "fraud", 0: ""}), old_score=FRAME.score**2)
    frame = frame.rename(columns={"score": "new_score"})
    page, told = uploaded(frame), {"score": "new_score", "blank_truth": "negative"}
    expect(page.get_by_text("2 questions about this file")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(2)
    click(page, "Read the file this way")
    assert_shows(page, cutline.load(frame, **told))

    page.get_by_text("More reading options").click()
    settle(page)
    enter(page, "Keep rows where", "region=nort")
    expect(page.get_by_role("alert").filter(has_text='holds "north", "south"')).to_be_visible()
    enter(page, "Keep rows where", "region=north")
    assert_shows(page, cutline.load(frame, where="region=north", **told))


def test_no_pick_is_a_dead_end(visit, server, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx", engine="openpyxl") as book:
        pd.DataFrame(columns=["Read me"]).to_excel(book, sheet_name="Notes", index=False)
        rules = FRAME.assign(ticket=range(300), rule=(binary(300, seed=2).score > 0.5) * 1)
        rules.to_excel(book, sheet_name="Data", index=False)
    page = visit(server.url)
    upload(page, path)
    choose(page, "Sheet", "Notes")
    expect(page.get_by_role("alert").filter(has_text="Pick another sheet")).to_be_visible()
    choose(page, "Sheet", "Data")
    choose(page, "True class", "ticket")
    expect(page.get_by_role("alert").filter(has_text="holds ids")).to_be_visible()
    choose(page, "True class", "actual")
    choose(page, "Predicted class", "rule")
    enter(page, "Type a threshold", "0.6")
    assert_shows(page, cutline.load(FRAME))  # the score has stayed
