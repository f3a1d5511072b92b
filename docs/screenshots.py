"""Makes the docs' pictures: `python -m docs.screenshots`."""

import io
from pathlib import Path

from PIL import Image

from tests import driver

FOLDER = Path(__file__).parent

with driver.serving() as server, driver.chromium() as browser:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(server.url)
    driver.settle(page)
    driver.click(page, "Use 0.")
    page.mouse.move(0, 0)
    page.screenshot(path=FOLDER / "tune.png")

    graphs = []
    for sample, threshold in (("digits-good", 0.8), ("digits-weak", 0.999999)):
        page.goto(f"{server.url}?sample={sample}&target=0.01&threshold={threshold}")
        driver.settle(page)
        graphs.append(Image.open(io.BytesIO(page.locator(".cl-figure-inverted .cl-frame").screenshot())))
    both = Image.new("RGB", (graphs[0].width * 2 + 40, graphs[0].height), "white")
    for at, graph in enumerate(graphs):
        both.paste(graph, (at * (graph.width + 40), 0))
    both.save(FOLDER / "good-and-weak.png")
