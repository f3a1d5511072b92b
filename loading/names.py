"""What a column's name says about its role."""

import re
import unicodedata
from functools import lru_cache


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRUE = _set(
    "true truth truths actual actuals gold golden gt ground groundtruth obs observed reference references "
    "ref expected real human annotated annotation manual ytrue ytest truelabel"
)
LABEL = _set("label labels target targets class classes y outcome response")
TOPIC = _set("category categories topic topics tag tags intent answer correct")
PREDICTION = _set(
    "pred preds predict predicted prediction predictions hat yhat ypred assigned scored guess guessed "
    "output outputs estimate estimated inferred forecast machine decision"
)
PROBABILITY = _set("p pr prob probs proba probas probability probabilities yprob yproba posterior softmax")
CONFIDENCE = _set("conf confidence confidences certainty")
PLAIN_SCORE = _set("score scores yscore likelihood propensity")
RAW_SCORE = _set("logit logits logodds logprob margin margins raw risk")
SCORE = PROBABILITY | CONFIDENCE | PLAIN_SCORE | RAW_SCORE
ID = _set("id ids uid uuid guid idx index key row rowid instance inst unnamed")
FROM_THE_TRUTH = _set("loss error err residual correct")
NEVER_AN_OUTPUT = FROM_THE_TRUTH | _set("entropy weight weights threshold cutoff time date ms")
WEIGHT = _set("weight weights wt w")
COUNT = _set("count counts n freq frequency")
FOLD = _set("fold folds resample kfold")
_FILLER = _set("of for the is value val test top max name function formula model result final")
_VOCABULARY = TRUE | LABEL | PREDICTION | SCORE | _FILLER

_REPEAT = re.compile(r" \(\d+\)$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """
    >>> words("rawPrediction_2")
    ('raw', 'prediction', '2')
    """
    return tuple(
        word.casefold() for word in _WORD.findall(unicodedata.normalize("NFKC", _REPEAT.sub("", name)))
    )


def has(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


def stem(name: str) -> str:
    """The name without its role words: what it is about, such as a model or a label."""
    return "".join(word for word in words(name) if word not in _VOCABULARY)


def loose(text: str) -> str:
    """For matching names whatever their case, spaces and punctuation."""
    return "".join(char for char in unicodedata.normalize("NFKC", text).casefold() if char.isalnum())


def is_output(name: str) -> bool:
    p_value = words(name)[-2:] in (("p", "value"), ("p", "val"))
    return has(name, PREDICTION | SCORE) and not has(name, NEVER_AN_OUTPUT) and not p_value


def truth_rank(name: str) -> float:
    """How surely the name means the truth; 0 if it does not."""
    if is_output(name) or has(name, NEVER_AN_OUTPUT - {"correct"}):
        return 0
    doubtful = 0.25 * has(name, ID) + 0.5 * bool(stem(name))
    if has(name, TRUE) or words(name) in (("y", "test"), ("y", "val"), ("correct", "label")):
        return 5 - doubtful
    if has(name, LABEL) and (not stem(name) or stem(name) in ID):
        # Some tools call their prediction "label", so any other such word comes first.
        return 3 if has(name, _set("label labels")) else 4 - doubtful
    return 2 - doubtful if has(name, TOPIC | LABEL) else 0


def score_rank(name: str) -> int:
    """Among one model's scores: probabilities first and raw ones last."""
    kinds = ((RAW_SCORE, 1), (PROBABILITY, 5), (CONFIDENCE, 4), (PLAIN_SCORE, 3), (PREDICTION, 2))
    return next((rank for vocabulary, rank in kinds if has(name, vocabulary)), 0)


def header_likeness(cell: str) -> int:
    """2 for a cell of role words alone, 1 for one that has some."""
    if len(cell) > 60 or not has(cell, _VOCABULARY - _FILLER | TOPIC | ID):
        return 0
    return 1 if stem(cell) else 2
