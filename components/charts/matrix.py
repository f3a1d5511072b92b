"""The confusion matrix as a heat map."""

from typing import Any

import numpy as np

from cutline.components.charts import style
from cutline.components.charts.style import Figure, axis, caption, figure, literal
from cutline.components.words.formats import count, percent, shortened
from cutline.components.words.tables import Shares, matrix_columns, matrix_values, outcome_names
from cutline.metrics.arrays import Ints
from cutline.metrics.report import Confusion

MOST_CLASSES = 60
_WITH_NUMBERS = 20


def most_confused(confusion: Confusion, most: int) -> Ints:
    """Every class of a small matrix; of a large one, those in the commonest mistakes."""
    size = len(confusion.labels)
    if size <= most:
        return np.arange(size)
    true, said = np.nonzero(confusion.counts)
    worst = np.argsort(-confusion.counts[true, said] * (true != said), kind="stable")[: most * 4]
    return np.array(
        list(dict.fromkeys(np.column_stack([true[worst], said[worst]]).ravel().tolist()))[:most] or [0]
    )


def matrix_title(confusion: Confusion, most: int = MOST_CLASSES) -> str:
    size = len(confusion.labels)
    title = "Confusion matrix" if confusion.is_fair else "Confusion matrix, of the labelled cases only"
    return title + f": the classes in the commonest mistakes, of {size:,}" * (size > most)


def confusion_matrix(
    confusion: Confusion, positive: str | None = None, shares: Shares = "counts", most: int = MOST_CLASSES
) -> Figure:
    """A cell's depth of colour is its share of the row, so that small classes show."""
    codes = most_confused(confusion, most)
    size = len(codes)
    columns = codes if confusion.review is None else np.append(codes, len(confusion.labels))
    values = matrix_values(confusion, shares)[np.ix_(codes, columns)]
    depth = np.sqrt(
        np.nan_to_num(
            matrix_values(confusion, "column" if shares == "column" else "row")[np.ix_(codes, columns)]
        )
    )
    headings = [matrix_columns(confusion)[code] for code in columns]
    texts = [[(count if shares == "counts" else percent)(value) for value in row] for row in values.tolist()]
    names = outcome_names(confusion.labels, positive)
    kinds = np.where(np.eye(size, len(columns), dtype=bool), 0, 1)
    kinds[:, size:] = 3
    if names:
        kinds[:, :2] = [[{"TP": 0, "FP": 1, "FN": 2, "TN": 3}[short] for _, short in row] for row in names]
    # One colour scale in four stretches, since overlapping heat maps would hide each other's hover.
    colours = (style.RIGHT, style.WRONG, style.MISSED, style.REST)
    scale = [
        [(kind + end) / 4, style.faint(colour, end * 0.62)]
        for kind, colour in enumerate(colours)
        for end in (0, 1)
    ]
    safe = [literal(heading) for heading in shortened(headings, 60)]
    heat = {
        "type": "heatmap",
        "z": np.round(kinds + 0.01 + 0.98 * np.where(depth > 0, 0.15 + 0.85 * depth, 0), 3).tolist(),
        "text": [
            [f"True {safe[r]}<br>Answered {safe[c]}<br>{text}" for c, text in enumerate(row)]
            for r, row in enumerate(texts)
        ],
        "hoverinfo": "text",
        "colorscale": scale,
        "zmin": 0,
        "zmax": 4,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }
    notes = []
    for row, column in np.ndindex(values.shape) if size <= _WITH_NUMBERS else ():
        text = (
            f"<b>{texts[row][column]}</b><br>{' · '.join(names[row][column])}"
            if names and column < size
            else texts[row][column]
        )
        if values[row, column] > 0 or size <= 4:
            notes.append(
                caption(
                    text,
                    column,
                    row,
                    xanchor="center",
                    yanchor="middle",
                    font={"size": 14 if size <= 4 else 11},
                )
            )

    short = shortened(headings, 24)
    # Names that stand upright above their columns need room of their own.
    upright = min(max(map(len, short)), 24) * 6 * (size > 4 and max(map(len, short[:size])) > 6)

    def classes(title: str, labels: list[str], **more: Any) -> dict[str, Any]:
        ticks = {"tickvals": list(range(len(labels))), "ticktext": list(map(literal, labels))}
        plain = {
            "showgrid": False,
            "showline": False,
            "automargin": True,
            "tickfont": {"size": 12 if size <= 30 else 10},
        }
        return axis(title, **ticks, **plain, **more)

    return figure(
        [heat],
        xaxis=classes(
            "Predicted class", short, side="top", autotickangles=[0, -90], ticklabeloverflow="allow"
        ),
        yaxis=classes("True class", short[:size], autorange="reversed"),
        margin={"l": 40, "r": 8, "t": 40, "b": 8},
        annotations=notes,
        height=int(
            np.clip(
                150 + upright + size * (30 if size <= 12 else 20 if size <= _WITH_NUMBERS else 14), 320, 1000
            )
        ),
        meta={"rows": codes.tolist(), "columns": columns.tolist()},
    )
