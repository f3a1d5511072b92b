"""The shared page's answers are Python's, for questions that Python was never asked."""

import json
from functools import partial

import pytest
from made_up import SPAM, WEAK_DIGITS, binary, capture, payments, top_one
from playwright.sync_api import expect
from screen import download, threshold_on

import cutline
from cutline.components.export.records import decision_file
from cutline.components.tuner.table import constants, row_texts, stop_table
from cutline.components.words import formats
from cutline.metrics.answer import Answer
from cutline.metrics.checking import _with_error_rate_at
from cutline.metrics.question import Question

ASK = """boxes => {
  for (const [name, value] of Object.entries(boxes)) {
    const box = document.querySelector(`.cl-ask [name=${name}]`);
    if (box) Object.assign(box, {value}).dispatchEvent(new Event("input"));
  }
  const parts = [".cl-badge", ".cl-bill b", ".cl-copied"];
  const [badge, bill, copied] = parts.map(part => document.querySelector(part));
  document.querySelector(".cl-copy-decision").click();
  return {badge: badge.textContent, cost: bill?.textContent, decision: JSON.parse(copied.value)};
}"""
RUNGS = "() => [...document.querySelector('[name=rung]').options].map(option => Number(option.value))"
TEXTS = """() => Object.fromEntries(
  [...document.querySelectorAll("[data-text]")].map(one => [one.dataset.text, one.textContent]))"""


@pytest.fixture
def shared(shared):
    return partial(shared, charts=False)


def ask(page, **boxes):
    return page.evaluate(ASK, {name: str(value) for name, value in boxes.items()})


def assert_same_decision(said, found, **question):
    answer = Answer(found.reading, Question(**question))
    theirs, ours = dict(said["decision"]), json.loads(decision_file(answer.decision))
    counts, expected = theirs.pop("counts"), ours.pop("counts")
    assert theirs.pop("accepted") == pytest.approx(ours.pop("accepted"))
    if ours["positive_share"] is not None:  # the page claims nothing of the scores there
        ours |= {"scores": [], "independent_cases": None}
    assert theirs == ours
    # Part of the counts is left for Python to work out, at a share that only the reader chose.
    assert _with_error_rate_at(counts, ours["positive_share"]) == pytest.approx(expected)
    return answer


@pytest.mark.parametrize(
    ("frame", "shares"),
    [
        (binary(900), [None, 0.02]),
        (binary(900).eval("actual = 1 - actual").eval("score = 1 - score"), [0.6]),
        (top_one(rows=900), [None]),
    ],
    ids=["flag", "common", "automate"],
)
def test_every_rung_is_what_python_would_decide(frame, shares, shared):
    found = cutline.load(frame)
    page, badges = shared(found), set()
    goals = page.locator("[name=goal] option").evaluate_all("options => options.map(one => one.value)")
    for share in shares:
        for goal in goals[:-2]:
            ask(page, share=share * 100 if share else "", goal=goal)
            for value in page.evaluate(RUNGS)[::2]:
                said = ask(page, rung=value)
                tuning = found.tune(**{goal: value}, positive_share=share)
                badges.add(said["badge"])
                assert (said["badge"] == "Safe") == said["decision"]["assured"] == (tuning.safe is not None)
                if tuning.recommended:
                    assert_same_decision(said, found, goal=goal, value=value, positive_share=share)
    assert {"Safe", "Not assured"} <= badges


@pytest.mark.firefox
@pytest.mark.parametrize("share", [None, 0.03])
def test_prices_volume_and_share_move_the_threshold_and_the_money(share, shared):
    found = cutline.load(binary(20_000))
    page = shared(found, charts=share is not None)
    for prices in ((1, 20, 0), (7, 2.5, 0.5), (1500, 1, 0)):
        costs = cutline.Costs(*prices)
        typed = {name: f"{price:,}" for name, price in vars(costs).items()}
        said = ask(page, goal="cost", volume="50,000", share=share * 100 if share else "", **typed)
        answer = assert_same_decision(
            said, found, goal="cost", costs=costs, volume=50_000, positive_share=share
        )
        assert said["cost"] == formats.money(answer.cost.cost * 50)
        work = answer.forecast
        expected = [work.reviews, work.hits, work.false_alarms, work.missed]
        assert page.locator("[data-outcome]").all_inner_texts() == list(map(formats.about, expected))


def test_a_limit_on_reviews_and_the_figures_at_another_share(shared):
    found = cutline.load(binary(900))
    page = shared(found)
    said = ask(page, share="4", volume="10 000", goal="max_reviews", limit="300")
    answer = assert_same_decision(
        said, found, goal="max_reviews", value=300, volume=10_000, positive_share=0.04
    )
    thresholds = answer.stops(1000)
    table = stop_table(answer.analysis, thresholds, with_report=True)
    values = constants(answer.analysis) | row_texts(table, thresholds.searchsorted(answer.threshold))
    for template, text in page.evaluate(TEXTS).items():
        assert text == ("no range at this share" if "_range" in template else formats.fill(template, values))
    cells = answer.report.confusion.counts.ravel()
    assert page.locator(".cl-matrix td b").all_text_contents() == list(map(formats.count, cells))


def test_only_the_safe_threshold_itself_is_called_safe(shared):
    found = cutline.load(SPAM)
    page = shared(found, found.tune(max_error=0.05))
    page.get_by_role("slider").press("ArrowLeft")
    said = ask(page)
    assert (said["badge"], said["decision"]["assured"]) == ("", False)
    assert_same_decision(said, found, goal="max_error", value=0.05, threshold=threshold_on(page))
    page.get_by_role("slider").press("Home")
    expect(page.locator(".cl-choice")).to_contain_text("This misses the target")
    page.get_by_role("button", name="Start again").click()
    assert ask(page)["badge"] == "Safe"
    out_of_fold = cutline.load(binary().eval("fold = index % 5"))
    assert ask(shared(out_of_fold), rung=0.2)["badge"] == "Not assured"


def test_nothing_is_called_recommended_unless_it_was(shared):
    weak = cutline.load(WEAK_DIGITS)
    page = shared(weak, weak.tune(max_error=0.01))
    expect(page.locator(".cl-verdict")).to_contain_text("No threshold keeps wrong answers under 1%")
    page.get_by_role("slider").press("PageUp")
    expect(page.locator(".cl-back")).to_be_hidden()
    page = shared(cutline.load(SPAM))
    expect(page.locator(".cl-verdict")).to_contain_text("only a suggestion")
    expect(page.locator(".cl-back")).to_have_text("Use 0.674")


def test_with_only_flagged_cases_labelled_no_workload_is_made_up(shared):
    frame = binary(20_000)
    found = cutline.load(frame.assign(actual=frame.actual.where(frame.score > 0.5)), blank_truth="unlabelled")
    page = shared(found, charts=True)
    assert not page.locator("[data-outcome], [data-price], [name=share]").count()
    assert_same_decision(ask(page, rung=0.1), found, goal="max_error", value=0.1)
    page.get_by_role("slider").press("Home")
    expect(page.locator(".cl-verdict")).to_contain_text("This misses the target")


def test_amounts_follow_the_prices_the_volume_and_the_share(shared):
    found = cutline.load(payments(10_000), amount="value")
    page, costs = shared(found), cutline.Costs(review=8)
    said = ask(page, goal="cost", review=8, volume="40,000", share="5")
    answer = assert_same_decision(said, found, goal="cost", costs=costs, volume=40_000, positive_share=0.05)
    assert said["cost"] == formats.money(answer.cost.cost * 40)
    caught = answer.analysis.sweep.money.at(answer.threshold).hits * 40_000 / answer.analysis.total
    expect(page.locator(".cl-amounts")).to_contain_text(f": {formats.money(caught)} of")
    expect(page.locator(".cl-as-sent")).to_be_visible()


def test_whole_documents_follow_the_target(shared):
    frame = capture()
    page, whole = shared(cutline.load(frame)), cutline.load(frame, whole=True)
    point = whole.at(ask(page, rung=0.02)["decision"]["threshold"])
    shown = page.locator(".cl-wholes b").all_inner_texts()
    assert shown == [formats.percent(point.coverage), formats.percent(point.error_rate)]


def test_several_thresholds_come_with_their_workload_and_their_file(visit, run, write, tmp_path):
    target = write(capture().to_csv(index=False)), "--each", "field", "--max-error", "0.05"
    run("tune", *target, "-o", tmp_path / "r.html")
    tuned, page = run("tune", *target, "--format", "json").json(), visit((tmp_path / "r.html").as_uri())
    expect(page.locator("[data-outcome=errors]")).to_have_text(formats.count(tuned["point"]["misses"]))
    with page.expect_download() as started:
        page.get_by_role("link", name="Save the decision file").click()
    assert json.loads(started.value.path().read_text()) == tuned["decision"]


def test_a_box_that_cannot_be_read_changes_nothing_and_says_so(shared):
    page = shared(cutline.load(SPAM))
    before = ask(page, share="2", volume="100", miss="3")
    assert ask(page, share="120", volume="-4", miss="dear") == before
    expect(page.get_by_role("alert")).to_contain_text("Type")
    assert page.locator("[aria-invalid=true]").count() == 3


@pytest.mark.parametrize("scripts", [True, False])
def test_the_page_opens_at_the_senders_question_with_or_without_scripts(scripts, shared):
    found = cutline.load(binary(20_000))
    tuning = found.tune(max_error=0.123, positive_share=0.05, volume=2000, costs=cutline.Costs(1, 9))
    page = shared(found, tuning, browser={"java_script_enabled": scripts})
    card = page.locator(".cl-verdict")
    expect(card).to_contain_text(f"Recommended: a threshold of {tuning.observed.threshold} Not assured")
    expect(card).to_contain_text("keeps wrong flags under 12.3%")
    expect(page.locator(".cl-bill b")).to_have_text(formats.money(tuning.bill.cost * 2))


def test_the_readers_decision_can_be_checked_and_applied(shared, run, write, tmp_path):
    found, later = cutline.load(binary(5000)), binary(30_000, seed=1)
    page = shared(found)
    page.get_by_label("Goal").select_option("min_recall")
    page.get_by_label("Target", exact=True).select_option("80%")
    decision, threshold = download(page, "Save the decision file"), found.tune(min_recall=0.8).safe.threshold
    path = write(later.to_csv(index=False))
    checked = run("report", path, "--decision", decision)
    assert (checked.status, "The decision holds" in checked.out) == (0, True)
    assert run("apply", path, "--decision", decision, "-o", tmp_path / "out.csv").status == 0
    flags = [line.rsplit(",", 1)[1] for line in (tmp_path / "out.csv").read_text().splitlines()[1:]]
    assert flags.count("1") == (later.score >= threshold).sum()
    page.get_by_role("button", name="Copy this text").click()
    assert (
        page.get_by_label("What was copied")
        .input_value()
        .startswith(f"Use a threshold of {threshold} (safe).")
    )
