"""What to call a class whose label says nothing by itself."""

from collections.abc import Sequence

from cutline.loading.lexicon.labels import likeness
from cutline.loading.lexicon.names import name_of

_BARE = {"1": True, "yes": True, "y": True, "true": True, "t": True}
_BARE |= {"0": False, "-1": False, "no": False, "n": False, "false": False, "f": False}


def spoken_names(classes: Sequence[str], truth: Sequence[str]) -> dict[str, str]:
    """By label, for a column of yes and no.

    >>> spoken_names(["0", "1"], ["churn"])
    {'0': '“churn = 0”', '1': '“churn”'}
    >>> spoken_names(["0", "1"], ["y_true"])["1"]
    '“y_true = 1”'
    """
    answers = [_BARE.get(likeness(label)) for label in classes]
    if len(truth) != 1 or len(answers) != 2 or set(answers) != {True, False}:
        return {}
    title, name = truth[0], name_of(truth[0])
    if name.is_made_up:
        return {}
    return {
        label: f"“{title}”" if is_yes and name.stem else f"“{title} = {label}”"
        for label, is_yes in zip(classes, answers, strict=True)
    }
