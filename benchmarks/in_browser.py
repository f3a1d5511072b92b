"""The dashboard in Chromium: uploads, drags, views, many tabs and memory."""

import statistics
import time
from pathlib import Path

import psutil

import cutline
from benchmarks import simulated
from benchmarks.measure import heading, row, timed
from benchmarks.simulated import MILLION, binary, file_of
from tests import driver

# Moves the slider once a frame. Gives the gaps between frames, and each move's script and layout time.
DRAG = """async () => {
  const range = document.querySelector('#cl-range'), gaps = [], work = [];
  let before = await new Promise(requestAnimationFrame);
  for (let step = 0; step < 300; step += 1) {
    const start = performance.now();
    range.value = Math.round((step / 299) * range.max);
    range.dispatchEvent(new Event('input'));
    document.body.getBoundingClientRect();
    work.push(performance.now() - start);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return [gaps, work];
}"""


def open_tab(browser, server):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(120_000)
    page.goto(server.url)
    return page


def dashboard_tab(browser, server):
    driver.settle(page := open_tab(browser, server))
    return page


def uploading(page, path, rows):
    def upload():
        driver.start_upload(page, path)
        page.wait_for_function(
            "rows => document.querySelector('.cl-tiles')?.textContent.includes(rows)", arg=f"all {rows:,} "
        )
        page.wait_for_function(driver.SETTLED)

    return timed(upload)


def uploads_and_drags(browser):
    heading("File", "Upload to charts", "Work a move", "Frames a second", "Frames dropped of 300")
    for name, kind, rows in (
        ("1,000 binary rows", binary, 1000),
        ("1M binary rows", binary, MILLION),
        ("10M binary rows", binary, 10 * MILLION),
        ("1M rows, 37 classes", simulated.named_classes, MILLION),
        ("1M rows, 1,000 classes", simulated.many_classes, MILLION),
        ("1M rows, 10 score columns", simulated.score_for_each_class, MILLION),
    ):
        with driver.serving() as server:
            seconds = []
            for _ in range(3):
                page = dashboard_tab(browser, server)
                seconds.append(uploading(page, file_of(kind, rows), rows))
                driver.settle(page)
                gaps, work = page.evaluate(DRAG)
                page.close()
        drag = (
            f"{statistics.median(work):.1f} ms",
            f"{1000 / statistics.mean(gaps):.0f}",
            sum(gap > 25 for gap in gaps),
        )
        row(name, f"{statistics.median(seconds):.1f} s", *drag)


def usual_slider(browser):
    path = file_of(binary, MILLION)
    command = "-m", "streamlit", "run", Path(__file__).parent / "peers" / "slider_app.py"
    expected, seconds = cutline.load(path), []
    with driver.serving(
        "--", path, command=(*command, "--server.headless", "true", "--server.port")
    ) as server:
        page = open_tab(browser, server)
        page.get_by_text("At 0.50").wait_for()
        for threshold in (0.51, 0.52, 0.53, 0.54, 0.55):
            start = time.perf_counter()
            page.get_by_role("slider").press("ArrowRight")
            shown = f"At {threshold}, recall is {expected.at(threshold).recall:.1%}"
            page.wait_for_function("shown => document.body.textContent.includes(shown)", arg=shown)
            seconds.append(time.perf_counter() - start)
        page.close()
    row(
        "Peer: `st.slider` and scikit-learn, threshold moved to screen updated",
        f"{statistics.median(seconds):.2f} s",
    )


def opening(page, name, role, words):
    def view():
        page.get_by_role(role, name=name).click()
        page.wait_for_function(
            "words => document.querySelector('.st-key-main').textContent.includes(words)", arg=words
        )
        page.wait_for_function(driver.SETTLED)

    row(f"Open {name}", f"{timed(view):.2f} s")
    driver.settle(page)


def views(browser):
    with driver.serving(file_of(simulated.payments, MILLION), "--score", "new_score") as server:
        page = dashboard_tab(browser, server)
        opening(page, "Review band", "radio", "a person sees")
        opening(page, "Report", "tab", "get the right answer")
        opening(page, "Mistakes", "tab", "the most confident first")
        opening(page, "Scores", "radio", "Brier")
        opening(page, "Groups", "radio", "a diamond differs")
        opening(page, "Compare", "tab", "DeLong")
        page.close()
    with driver.serving(file_of(simulated.score_for_each_class, MILLION)) as server:
        driver.click(page := dashboard_tab(browser, server), "Mistakes", "tab")
        opening(page, "Two classes", "radio", "cases overlap")
        page.close()


def megabytes(server):
    return f"{psutil.Process(server.pid).memory_info().rss / 1e6:,.0f} MB"


def many_tabs(browser):
    with driver.serving(file_of(binary, MILLION)) as server:
        pages, one = [dashboard_tab(browser, server)], megabytes(server)
        pages += [dashboard_tab(browser, server) for _ in range(19)]
        row("Server memory with 1 tab, then 20, on a preloaded file", f"{one}, {megabytes(server)}")

        def answer(page, target):
            page.get_by_label("Target", exact=True).fill(target)
            page.keyboard.press("Enter")
            page.wait_for_function(
                "words => document.querySelector('.cl-advice').textContent.includes(words)",
                arg=f"under {target}%",
            )

        waits = [timed(lambda page=page, at=at: answer(page, f"1.{at}1")) for at, page in enumerate(pages)]
        row(
            "A new target in each of the 20 tabs: median, slowest",
            f"{statistics.median(waits):.2f} s, {max(waits):.2f} s",
        )
        for page in pages:
            page.close()


def many_uploads(browser):
    with driver.serving() as server:
        page, held = dashboard_tab(browser, server), [megabytes(server)]
        for _ in range(10):
            uploading(page, file_of(binary, 10 * MILLION), 10 * MILLION)
            time.sleep(5)
            held.append(megabytes(server))
        page.close()
        row(
            "Server memory at rest, after one 10M-row upload, and after ten", ", ".join([*held[:2], held[-1]])
        )


def main():
    with driver.chromium() as browser:
        uploads_and_drags(browser)
        heading("At 1M rows", "Measured")
        for part in (usual_slider, views, many_tabs, many_uploads):
            part(browser)
