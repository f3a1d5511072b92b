"""Where to set a classifier's threshold, what that buys, and whether it will hold."""

from cutline.api.evaluation import Evaluation
from cutline.api.gate import Gate
from cutline.api.inputs import evaluate, load, load_sample, summarize
from cutline.api.labelling import Labelling, tune_by_labelling
from cutline.api.scikit_learn import cross_validate, recall_scorer
from cutline.api.several import ModelComparison, apply, check, compare
from cutline.metrics.calibration import Calibration, Fault
from cutline.metrics.checking import Check
from cutline.metrics.drift import Drift
from cutline.metrics.errors import InputError
from cutline.metrics.groups import Groups
from cutline.metrics.mistakes import Separation
from cutline.metrics.per_class import ClassThresholds
from cutline.metrics.production import CostEstimate, Costs, Forecast
from cutline.metrics.report import Report
from cutline.metrics.segments import SegmentThresholds
from cutline.metrics.sklearn_report import classification_report
from cutline.metrics.sweep import Point
from cutline.metrics.tuning import Tuning

__version__ = "0.2.0"
__all__ = [
    "Calibration",
    "Check",
    "ClassThresholds",
    "CostEstimate",
    "Costs",
    "Drift",
    "Evaluation",
    "Fault",
    "Forecast",
    "Gate",
    "Groups",
    "InputError",
    "Labelling",
    "ModelComparison",
    "Point",
    "Report",
    "SegmentThresholds",
    "Separation",
    "Tuning",
    "__version__",
    "apply",
    "check",
    "classification_report",
    "compare",
    "cross_validate",
    "evaluate",
    "load",
    "load_sample",
    "recall_scorer",
    "summarize",
    "tune_by_labelling",
]
