"""Reading the numbers off a page, to compare them with Python's."""

from cutline.components.words.formats import count, decimal, percent


def threshold_on(page):
    """The box is empty where everything is accepted."""
    typed = page.get_by_label("Type a threshold").input_value()
    return float(typed or page.get_by_role("slider").get_attribute("data-threshold"))


def assert_shows(page, evaluation):
    """The tiles, the sentence and the matrix are those of the threshold on show."""
    threshold = threshold_on(page)
    point, confusion = evaluation.at(threshold), evaluation.report(threshold).confusion
    tiles = [percent(point.recall), percent(point.error_rate), percent(point.coverage), decimal(point.f1)]
    assert page.locator("[data-figure]").all_inner_texts() == tiles
    assert tiles[1] in page.locator(".cl-sentence[role=status]").inner_text()
    assert page.locator(".cl-matrix td b").all_text_contents() == list(
        map(count, confusion.with_review.ravel())
    )
    return threshold


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    path = started.value.path()
    return path.rename(path.with_name(f"{path.name}-{started.value.suggested_filename}"))
