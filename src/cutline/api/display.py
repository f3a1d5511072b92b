"""Showing results in a notebook or a browser."""

import html
import sys
import tempfile
import webbrowser
from pathlib import Path
from typing import Any

from cutline.components.charts.style import Figure
from cutline.components.export.formats import exported
from cutline.components.export.shared import SharedAnswer


def as_plotly(figure: Figure) -> Any:
    import plotly.graph_objects as go

    paper = {"paper_bgcolor": "white", "plot_bgcolor": "white", "template": "none"}
    return go.Figure(figure["data"], figure["layout"] | paper)


def framed(shared: SharedAnswer) -> str:
    page = html.escape(exported(shared, "html").decode())
    return (
        '<iframe title="Cutline" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:1150px;border:0" srcdoc="{page}"></iframe>'
    )


def display(shared: SharedAnswer) -> None:
    ipython = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        ipython.display.display({"text/html": framed(shared)}, raw=True)
        return
    with tempfile.NamedTemporaryFile(prefix="cutline-", suffix=".html", delete=False) as file:
        file.write(exported(shared, "html"))
    webbrowser.open(Path(file.name).as_uri())
