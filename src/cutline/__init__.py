"""Where to set a classifier's threshold, what that buys, and whether it will hold."""

from cutline.api.cross_validation import cross_validate
from cutline.api.evaluation import Evaluation
from cutline.api.inputs import evaluate, load, summarize
from cutline.api.several import ModelComparison, apply, check, compare
from cutline.metrics.errors import InputError
from cutline.metrics.sklearn_report import classification_report
from cutline.metrics.targets import Costs

__all__ = [
    "Costs",
    "Evaluation",
    "InputError",
    "ModelComparison",
    "apply",
    "check",
    "classification_report",
    "compare",
    "cross_validate",
    "evaluate",
    "load",
    "summarize",
]
