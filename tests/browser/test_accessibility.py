from pathlib import Path

import pytest
from driver import click
from made_up import SPAM

import cutline

pytestmark = [pytest.mark.axe, pytest.mark.parametrize("scheme", ["light", "dark"])]
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def serious_findings(page, within):
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("within => axe.run(within, {preload: false})", within)
    assert found["passes"]
    serious = [one for one in found["violations"] if one["impact"] in ("serious", "critical")]
    return [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]]


@pytest.mark.parametrize("sample", ["spam", "digits-good"])
def test_the_dashboard(sample, scheme, visit, server):
    page = visit(f"{server.url}?sample={sample}", color_scheme=scheme)
    for tab in page.get_by_role("tab").all_inner_texts():
        click(page, tab, "tab")
        assert not serious_findings(page, ".cl, .cl-say, .cl-advice, .cl-glossary")


def test_the_shared_page(scheme, visit, tmp_path):
    found = cutline.load(SPAM)
    found.save(tmp_path / "r.html", found.tune(max_error=0.05), by="has_dollar_sign")
    page = visit((tmp_path / "r.html").as_uri(), color_scheme=scheme)
    page.locator(".cl-frame[data-drawn]").last.wait_for()
    assert not serious_findings(page, "html")
