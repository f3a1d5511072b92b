"""Simulated predictions for the tests."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.special import expit, softmax

from cutline.sample_data import FOLDER

SPAM, GOOD_DIGITS, WEAK_DIGITS = (
    FOLDER / name for name in ("spam.csv", "digits_good.csv", "digits_weak.csv")
)
AWKWARD = ["</script>", "<b>x</b>", "![a](b)", "$x$", "%{y}", "=1+1"]
"""Texts that a page, a chart or a spreadsheet would act on."""


def binary(rows=2000, separation=2.5, share=0.3, seed=0):
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < share).astype(int)
    evidence = random.normal(size=rows) + separation * truth
    logit = separation * evidence - separation**2 / 2 + np.log(share / (1 - share))
    return pd.DataFrame({"actual": truth, "score": expit(logit)})


def per_class(rows=1500, classes=("ant", "bee", "cat", "dog"), seed=0):
    """Columns: actual, predicted, and prob_<class> for each class."""
    random, names = np.random.default_rng(seed), np.array(classes)
    truth = random.integers(0, len(names), rows)
    scores = softmax(2.5 * (random.normal(size=(rows, len(names))) + 2.5 * np.eye(len(names))[truth]), axis=1)
    columns = {f"prob_{name}": scores[:, at] for at, name in enumerate(names)}
    return pd.DataFrame({"actual": names[truth], "predicted": names[scores.argmax(1)], **columns})


def top_one(**options):
    frame = per_class(**options)
    return frame[["actual", "predicted"]].assign(confidence=frame.iloc[:, 2:].max(axis=1))


@st.composite
def cases(draw, classes=2, weights=("none", "counts", "weights")):
    """Few rows with many ties, where some classes may be absent."""
    size = draw(st.integers(1, 30))

    def column(values):
        return np.array(draw(st.lists(values, min_size=size, max_size=size)))

    tied = st.sampled_from([0.0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.9999, 1.0])
    scores = draw(
        st.sampled_from([tied, st.floats(0, 1), st.floats(-1e3, 1e3), st.integers(1, 10).map(float)])
    )
    kind = draw(st.sampled_from(weights))
    weight = {"none": None, "counts": st.integers(1, 5), "weights": st.floats(0.01, 50)}[kind]
    return SimpleNamespace(
        truth=column(st.integers(0, classes - 1)),
        predicted=column(st.integers(0, classes - 1)),
        score=column(scores),
        weights=None if weight is None else column(weight),
        kind=kind,
    )


def weighting(made):
    """The keyword that gives `cutline.evaluate` these cases' weights."""
    return {"counts": made.weights} if made.kind == "counts" else {"sample_weight": made.weights}


def capture(documents=600, seed=0, fields=(("date", 5.5, -1.5), ("total", 4.0, 1.5), ("iban", 3.5, 0.0))):
    """Each field has a name, how easy it is, and by how much its confidence overstates that."""
    random, parts = np.random.default_rng(seed), []
    scan = random.normal(size=documents)
    for name, ease, boast in fields:
        odds = ease + scan + random.normal(0, 1.8, documents)
        true = pd.Series(random.integers(10**5, 10**6, documents)).map("A-{}".format)
        read = true.where(random.random(documents) < expit(odds), true + "7")
        columns = {"document_id": np.arange(documents), "field": name, "true_value": true}
        parts.append(pd.DataFrame(columns | {"extracted_value": read, "confidence": expit(odds + boast)}))
    return pd.concat(parts, ignore_index=True)


def payments(rows=3000, seed=0):
    """Two channels whose scores mean different things, and a third with few cases."""
    web, shop = binary(rows, 3, 0.3, seed), binary(rows, 2.5, 0.15, seed + 100).eval("score = score ** 0.3")
    parts = {"web": web, "shop": shop, "kiosk": binary(20, seed=seed + 200)}
    frame = pd.concat([one.assign(channel=name) for name, one in parts.items()], ignore_index=True)
    return frame.assign(value=np.random.default_rng(seed).lognormal(4, 1, len(frame)).round(2))


def tagged(rows=1500, seed=0):
    parts = {name: binary(rows, gap, share, seed + at) for at, (name, gap, share) in enumerate(TAGS)}
    truths = {name: one.actual for name, one in parts.items()}
    return pd.DataFrame(truths | {f"p_{name}": one.score for name, one in parts.items()})


TAGS = (("insult", 3.5, 0.3), ("spam", 2.5, 0.4), ("threat", 3.0, 0.2))
