"""Every finding code, with what the rest of the grader needs to know about it. The wording is in locales/."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0
    CAN_COST = auto()
    """A rubric may charge it."""
    WORTH_TEACHING = auto()
    """The overview counts it among the class's mistakes."""
    STOPS_A_CELL = auto()
    LEAVES_NO_MODEL = auto()
    """Criteria that need a model lose their points with it."""
    IGNORES_ORDER = auto()
    """Running the cells in another order cannot mend it."""
    HAS_A_CAUSE = auto()
    """It is mended by mending what stopped its cell, so that is shown beside it."""
    ONE_CAUSE = auto()
    """It is charged once, however many metrics or attributes it touches."""
    ABOUT_THE_DRAWING = auto()
    ABOUT_THE_LABELS = auto()
    """A model has at most one of these. They are diagnoses of the same fault."""
    BESIDE_THE_MODEL = auto()
    """A model can be faultless in spite of it, as with a wrong metric."""
    DEPENDS_ON_THE_FILE = auto()
    """Right code can give it, on a file with other columns than the student's own."""
    LACKS_A_FILE = auto()
    LACKS_A_PACKAGE = auto()


_REMARK = Trait.NONE
_MISTAKE = Trait.CAN_COST | Trait.WORTH_TEACHING
_MISTAKE_IN_DATA = _MISTAKE | Trait.DEPENDS_ON_THE_FILE
_ANSWER = _MISTAKE | Trait.BESIDE_THE_MODEL
_FAILURE = _MISTAKE | Trait.STOPS_A_CELL

CODES: dict[str, Trait] = {
    # The model
    "no-model": _MISTAKE | Trait.LEAVES_NO_MODEL | Trait.HAS_A_CAUSE,
    "no-tree": _MISTAKE | Trait.LEAVES_NO_MODEL | Trait.HAS_A_CAUSE,
    "wrong-estimator": _MISTAKE | Trait.LEAVES_NO_MODEL,
    "wrong-target": _MISTAKE_IN_DATA | Trait.ABOUT_THE_LABELS,
    "target-leak": _MISTAKE_IN_DATA,
    "labels-misaligned": _MISTAKE_IN_DATA | Trait.ABOUT_THE_LABELS,
    "tree-invalid": _MISTAKE,
    "trivial-model": _MISTAKE_IN_DATA,
    "regression-tree": _MISTAKE,
    "wrong-settings": _MISTAKE,
    "wrong-method": _MISTAKE,
    "wrong-result": _MISTAKE_IN_DATA,
    "not-converged": _MISTAKE,
    "diverged": _MISTAKE_IN_DATA,
    "overfitting": _MISTAKE | Trait.IGNORES_ORDER,
    "score-too-low": _MISTAKE,
    "by-hand": _REMARK,
    "model-unchecked": Trait.HAS_A_CAUSE,
    "model-unverified": _REMARK,
    "other-model-graded": _REMARK,
    "tree-unchecked": Trait.HAS_A_CAUSE,
    "tree-unverified": _REMARK,
    "too-much-to-check": _REMARK,
    "undrawn-tree-graded": _REMARK,
    "saved-tree": _REMARK,
    # The data
    "data-altered": _MISTAKE_IN_DATA,
    "missing-feature": _MISTAKE_IN_DATA,
    "wrong-features": _MISTAKE_IN_DATA,
    "identifier-feature": _MISTAKE_IN_DATA,
    "too-few-rows": _MISTAKE_IN_DATA,
    "wrong-split": _MISTAKE,
    "prepared-differently": _MISTAKE | Trait.ONE_CAUSE | Trait.BESIDE_THE_MODEL,
    "prepared-on-test-rows": Trait.WORTH_TEACHING,
    "scaler-unused": Trait.WORTH_TEACHING,
    "class-absent": Trait.WORTH_TEACHING,
    "sample-answers": Trait.WORTH_TEACHING,
    "data-unclear": _REMARK,
    "feature-unclear": _REMARK,
    "rows-added": _REMARK,
    # The drawing
    "no-figure": _MISTAKE | Trait.BESIDE_THE_MODEL | Trait.HAS_A_CAUSE,
    "wrong-figure": _MISTAKE | Trait.ABOUT_THE_DRAWING,
    "wrong-feature-names": _MISTAKE_IN_DATA | Trait.ABOUT_THE_DRAWING,
    "wrong-class-names": _MISTAKE_IN_DATA | Trait.ABOUT_THE_DRAWING,
    "unnamed-features": Trait.ABOUT_THE_DRAWING,
    "figure-unchecked": Trait.HAS_A_CAUSE | Trait.BESIDE_THE_MODEL,
    # Metrics
    "metric-wrong": _MISTAKE | Trait.BESIDE_THE_MODEL,
    "metric-arguments-swapped": _MISTAKE | Trait.ONE_CAUSE | Trait.BESIDE_THE_MODEL,
    "metric-missing": _MISTAKE | Trait.BESIDE_THE_MODEL | Trait.HAS_A_CAUSE,
    "test-rows-seen": _MISTAKE | Trait.ONE_CAUSE | Trait.BESIDE_THE_MODEL,
    "percent-sign": Trait.WORTH_TEACHING,
    "text-differs": Trait.WORTH_TEACHING,
    "result-repeated": Trait.WORTH_TEACHING,
    "model-misnamed": Trait.WORTH_TEACHING,
    "auc-of-classes": Trait.WORTH_TEACHING,
    "importance-names": Trait.WORTH_TEACHING,
    "handout-labels": Trait.WORTH_TEACHING,
    "metric-mislabelled": Trait.WORTH_TEACHING,
    "metric-unchecked": Trait.HAS_A_CAUSE | Trait.BESIDE_THE_MODEL,
    "metric-unclear": _REMARK,
    "metric-unlabelled": Trait.BESIDE_THE_MODEL,
    "metric-corrected": _REMARK,
    "experiment-metric": _REMARK,
    # Answers to the parts of a question or a step
    "answer-missing": _ANSWER,
    "answer-wrong": _ANSWER,
    "answer-typed": _ANSWER | Trait.IGNORES_ORDER,
    "answer-unchecked": Trait.HAS_A_CAUSE | Trait.BESIDE_THE_MODEL,
    "answer-follows": Trait.BESIDE_THE_MODEL,
    "submission-file": Trait.WORTH_TEACHING | Trait.BESIDE_THE_MODEL,
    # Saved outputs and order
    "out-of-order": _MISTAKE | Trait.BESIDE_THE_MODEL,
    "outputs-missing": _MISTAKE | Trait.IGNORES_ORDER | Trait.ABOUT_THE_DRAWING,
    "saved-differs": _REMARK,
    # Running
    "cell-error": _FAILURE,
    "timeout": _FAILURE,
    "out-of-memory": _FAILURE,
    "crashed": _FAILURE,
    "process-limit": _FAILURE,
    "disk-limit": _FAILURE,
    "ran-on-colab": Trait.STOPS_A_CELL,
    "other-file": Trait.LACKS_A_FILE,
    "file-stood-in": _REMARK,
    "removed-api": Trait.WORTH_TEACHING,
    "missing-on-grader": Trait.LACKS_A_PACKAGE,
    "missing-data": Trait.LACKS_A_FILE,
    "needs-network": Trait.LACKS_A_FILE,
    "chance-error": _REMARK,
    "needs-input": _REMARK,
    "blocked": _REMARK,
    "output-capped": _REMARK,
    "evidence-capped": _REMARK,
    "unrecorded": _REMARK,
    # The lecture's example, and the instructor's own checks
    "lecture-entropy": _MISTAKE | Trait.IGNORES_ORDER | Trait.BESIDE_THE_MODEL,
    "lecture-gain": _MISTAKE | Trait.IGNORES_ORDER | Trait.BESIDE_THE_MODEL,
    "lecture-tree": _MISTAKE | Trait.IGNORES_ORDER | Trait.BESIDE_THE_MODEL,
    "lecture-model": _MISTAKE | Trait.IGNORES_ORDER | Trait.BESIDE_THE_MODEL,
    "custom-check": Trait.WORTH_TEACHING,
    "check-failed": _REMARK,
    "instructor-checks": _REMARK,
    # Not graded
    "not-submitted": _REMARK,
    "unreadable": _REMARK,
    "grader-error": _REMARK,
}

_FREE_FORMS = {
    "cell-error": (
        "ran-on-colab", "chance-error", "missing-on-grader", "missing-data", "needs-network", "blocked", "removed-api",
        "other-file",
    ),
    "metric-wrong": (
        "handout-labels", "metric-mislabelled", "metric-corrected", "metric-unclear", "experiment-metric",
        "percent-sign", "text-differs", "importance-names", "result-repeated", "model-misnamed", "auc-of-classes",
    ),
}  # fmt: skip
MISTAKE_BEHIND = {remark: mistake for mistake, remarks in _FREE_FORMS.items() for remark in remarks}
"""For a remark that no rubric charges, the mistake whose criterion it speaks against."""


ALSO_CALLED = {"no-tree": "no-model", "no-model": "no-tree"}
"""A rubric or a decision that names one of these means the other too."""


def has_trait(code: str, trait: Trait) -> bool:
    return trait in CODES.get(code, Trait.NONE)


DEDUCTIBLE = frozenset(code for code in CODES if has_trait(code, Trait.CAN_COST) and not code.startswith("answer-"))
"""An answer costs its part's share of the criterion, so no rubric gives it a price."""
