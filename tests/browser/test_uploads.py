import os

from driver import choose, click, enter, serving, settle, upload
from made_up import binary
from playwright.sync_api import expect
from screen import assert_shows

import cutline

# The server, with a short grace, printing how many uploads it still holds.
COUNTING = """
import gc, sys, threading, time
from cutline.cli import main
from cutline.components.panels import shelf
from cutline.loading.tables.source import Source
shelf.KEEP_SECONDS, shelf.HEARTBEAT_SECONDS = 4, 1
def count():
    while not time.sleep(0.5):
        held = sum(type(one) is Source and type(one.content) is bytes for one in gc.get_objects())
        print("held", held, flush=True)
threading.Thread(target=count, daemon=True).start()
main(sys.argv[1:])
"""


def test_a_bad_file_is_explained_and_loses_nothing(uploaded, write):
    page = uploaded(binary())
    enter(page, "Type a threshold", "0.77")
    upload(page, write("", "empty.csv"))
    expect(page.get_by_role("alert").filter(has_text="is empty")).to_be_visible()
    upload(page, write("actual,score\n1,0.9\n0,0.2\n1,high\n", "bad.csv"))
    expect(page.get_by_role("alert").filter(has_text='Column "score", line 4')).to_be_visible()
    choose(page, "File or sample", "predictions.csv")
    assert assert_shows(page, cutline.load(binary())) == 0.77


def test_an_upload_replaces_the_last_unless_it_is_added(uploaded, write):
    page, later = uploaded(binary()), binary(seed=1)
    upload(page, write(later.to_csv(), "later.csv"))
    assert_shows(page, cutline.load(later))
    assert "Compare" not in page.get_by_role("tab").all_inner_texts()
    page.get_by_text("Add the next upload to this").click()
    settle(page)
    upload(page, write(later.assign(score=binary().score).to_csv(), "rival.csv"))
    click(page, "Compare", "tab")
    expect(page.get_by_text("“later” is better than “rival”")).to_be_visible()


def test_two_files_uploaded_together_are_joined(visit, server, write):
    page, frame = visit(server.url), binary(300_000).rename_axis("id")
    upload(page, write(frame.actual.to_csv(), "truth.csv"), write(frame.score[::-1].to_csv(), "model.csv"))
    assert_shows(page, cutline.load(frame))


def test_the_likeliest_columns_are_offered_where_no_name_fits(uploaded):
    frame = binary().assign(noise=binary(seed=1).score)
    page = uploaded(frame.set_axis(["a", "b", "c"], axis=1))
    click(page, "Read the file this way")
    assert_shows(page, cutline.load(binary()))


def test_doubts_are_settled_with_a_click(uploaded):
    frame = binary()
    page = uploaded(frame.eval("score = 1 - score"))
    click(page, "Reverse the score")
    assert_shows(page, cutline.load(frame))
    words = frame.assign(actual=frame.actual.map({0: "ham", 1: "spam"}))
    page = uploaded(words.assign(actual=words.actual.mask(words.index == words.actual.argmax(), "Spam")))
    click(page, "Read the file this way")
    assert_shows(page, cutline.load(words))


def test_uploads_are_let_go_when_replaced_and_when_the_tab_closes(visit, write):
    with serving(command=("-c", COUNTING, "--no-browser", "--port")) as server:
        page = visit(server.url)

        def comes_to_hold(uploads):
            seen = len(server.output())
            return any(
                page.wait_for_timeout(200) or f"held {uploads}" + os.linesep in server.output()[seen:]
                for _ in range(150)
            )

        for seed in range(3):
            upload(page, write(binary(seed=seed).to_csv()))
            click(page, "Mistakes", "tab")
        assert comes_to_hold(1)
        page.goto("about:blank")
        assert comes_to_hold(0)
