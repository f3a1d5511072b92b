import openpyxl
import pandas as pd
from driver import choose, click, enter, settle
from made_up import AWKWARD, GOOD_DIGITS, SPAM, binary, per_class
from playwright.sync_api import expect
from screen import assert_shows, download

import cutline


def finding(page):
    return page.locator(".cl-say-finding")


def test_the_report(visit, server):
    page, expected = visit(f"{server.url}?threshold=0.8"), cutline.load(SPAM).report(0.8)
    click(page, "Report", "tab")
    expect(finding(page)).to_contain_text(f"{expected.right:,} of 2,301")
    expect(page.locator(".cl-plot")).to_contain_text("False alarm · FP")
    assert pd.read_csv(download(page, "Report as CSV")).F1[1] == expected.classes[1].f1
    expect(page.get_by_text("“spam” needs attention first")).to_be_visible()
    click(page, "Share of row", "radio")
    assert pd.read_csv(download(page, "Whole matrix as CSV")).spam[1] == expected.classes[1].recall


def test_mistakes_and_compare(visit, server):
    page, expected = visit(f"{server.url}?sample=digits-good"), cutline.load(GOOD_DIGITS)
    click(page, "Mistakes", "tab")
    expect(finding(page)).to_contain_text("The commonest mistake")
    box = page.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 3.5 / 11, box["y"] + box["height"] * 0.35)
    settle(page)
    assert pd.read_csv(download(page, "These rows as CSV")).image_id.tolist() == list(
        map(int, expected.cases(3, 3).image_id)
    )
    for view, words in {
        "Two classes": "cases overlap",
        "Scores": "probabilities",
    }.items():
        click(page, view, "radio")
        expect(finding(page)).to_contain_text(words)
    click(page, "Compare", "tab")
    expect(finding(page)).to_contain_text("“digits_good” is better than “digits_weak”")


def test_compare_stays_when_a_prediction_is_picked(uploaded):
    frame = per_class()
    old = frame.predicted.where(frame.index % 4 > 0, "ant")
    page = uploaded(pd.DataFrame({"actual": frame.actual, "pred_old": old, "pred_new": frame.predicted}))
    choose(page, "Predicted class", "pred_new")
    click(page, "Compare", "tab")
    expect(finding(page)).to_contain_text("“pred_new” is better than “pred_old”")


def test_only_what_the_file_supports_is_offered(uploaded):
    page = uploaded("actual,predicted\na,a\nb,a\nc,c\n")
    assert page.get_by_role("tab").all_inner_texts() == ["Report", "Mistakes"]
    expect(page.get_by_text("This file has no scores")).to_be_visible()


def test_several_labels_a_case(uploaded):
    cats, dogs = binary(), binary(seed=1)
    frame = pd.DataFrame(
        {"cat": cats.actual, "dog": dogs.actual, "cat_score": cats.score, "dog_score": dogs.score}
    )
    page = uploaded(frame)
    expect(page.locator(".cl-sentence")).to_contain_text("of the labels")
    click(page, "Mistakes", "tab")
    expect(finding(page)).to_contain_text("has the most mistakes")
    click(page, "Tune", "tab")
    choose(page, "Positive class", "dog")
    assert_shows(page, cutline.load(dogs))


def test_share_gives_the_page_and_the_workbook_at_the_threshold_on_screen(uploaded, visit):
    page = uploaded(binary())
    enter(page, "Type a threshold", "0.77")
    click(page, "Share")
    expect(page.get_by_text("an upload stays with its own tab")).to_be_visible()
    page.get_by_label("Title").fill("Typed just before the click")
    shared = visit(download(page, "Download the page").as_uri())
    expect(shared.get_by_role("heading", level=1)).to_have_text("Typed just before the click")
    assert assert_shows(shared, cutline.load(binary())) == 0.77
    rows = openpyxl.load_workbook(download(page, "Excel workbook"))["Summary"].values
    assert ("Threshold", 0.77) in [row[:2] for row in rows]
    again = []
    page.on("download", lambda started: again.append(started))
    page.keyboard.press("Escape")
    click(page, "Share")
    expect(page.get_by_label("Title")).to_have_value("Typed just before the click")
    assert not again


def test_users_text_stays_text_in_every_tab(uploaded):
    frame = per_class(classes=AWKWARD).assign(**{"<i>![g](h)": (AWKWARD * 250)})
    page = uploaded(frame, "![f](g).csv")
    assert set(page.locator(".cl-matrix th[scope=row]").all_inner_texts()) == set(AWKWARD)
    for view, role in (("Report", "tab"), ("Mistakes", "tab"), ("Two classes", "radio"), ("Groups", "radio")):
        click(page, view, role)
        if view != "Two classes":
            assert set(AWKWARD) <= set(page.locator(".xtick text").all_text_contents())
        assert not page.locator("[data-testid=stApp] img, [data-testid=stApp] i, .katex").count()
