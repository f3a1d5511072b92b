"""Labelling in the dashboard, by keys and by batches."""

import json

import driver
import numpy as np
import pandas as pd
from playwright.sync_api import expect
from screen import download

PATIENCE = 60_000
TEXT = "**Win** <img src=http://127.0.0.1:9/x> now"


def press(page, keys):
    """As fast as cases come. Gives the row that each key was pressed on."""
    rows = []
    for key in keys:
        rows.append(int(page.locator('.cl-case:not([data-row=""])').get_attribute("data-row")))
        page.keyboard.press(key)
    expect(page.locator(".cl-saved")).to_have_text("Saved", timeout=PATIENCE)
    return rows


def test_an_upload_with_no_truth_is_labelled_and_nothing_is_lost(visit, write, run, tmp_path, monkeypatch):
    pool = pd.DataFrame({"text": [f"{TEXT} {at}" for at in range(2000)], "score": np.linspace(0, 1, 2000)})
    path = write(pool.to_csv(index=False))
    monkeypatch.setenv("CUTLINE_LABELS_DIR", str(tmp_path / "own"))

    def kept():
        (file,) = (tmp_path / "own").iterdir()
        return {one["row"] - 1: one["answer"] for one in json.loads(file.read_text())["answers"]}

    with driver.serving() as server:
        driver.upload(page := visit(server.url), path)
        expect(page.locator(".cl-advice")).to_contain_text("This takes at least")
        driver.click(page, "Start labelling")
        first, second, third, fourth, again = press(page, "ynyus")
        assert kept() == {first: "yes", second: "no", third: "skip"}
        assert again == third
        assert page.locator(".cl-cells > *").all_inner_texts() == ["text", f"{TEXT} {fourth}"]

        page.reload()
        expect(page.get_by_test_id("stProgress")).to_contain_text("3 of 300", timeout=PATIENCE)
        page.get_by_text("Label in a spreadsheet").click()
        batch = pd.read_csv(download(page, "Next batch as CSV")).assign(cutline_answer="yes")
        uploader = page.locator("[class*=st-key-A-filled-in]").locator("input[type=file]")
        uploader.set_input_files(write(batch.to_csv(index=False, sep=";"), "back.csv"))
        expect(page.get_by_text(f"Took {len(batch)} answers")).to_be_visible(timeout=PATIENCE)
        assert len(kept()) == 3 + len(batch)
        page.goto("about:blank")

    assert run("label", path, "--format", "json").json()["labels"] == 3 + len(batch)


def test_the_sample_says_who_answers_and_ends_in_a_decision(visit, server):
    page = visit(f"{server.url}?sample=labelling")
    driver.click(page, "Start labelling")
    expect(page.locator(".cl-stand-in")).to_contain_text("true label")
    driver.click(page, "Let them finish")
    threshold = json.loads(download(page, "Save the decision").read_text())["threshold"]
    assert page.locator(".cl-plot .scatterlayer .trace").count() == 2
    page.reload()
    expect(page.get_by_text(f"A threshold of {threshold} is safe")).to_be_visible(timeout=PATIENCE)
    page.get_by_text("Your progress file", exact=True).click()
    page.get_by_role("button", name="Start again").last.click()
    expect(page.get_by_role("button", name="Start labelling")).to_be_visible(timeout=PATIENCE)
