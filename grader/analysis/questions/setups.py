"""How each model was made, and how that differs from the solution's way."""

from collections.abc import Collection, Iterator

import numpy as np

from grader.analysis.datasets.dataset import Floats
from grader.analysis.questions.parts import Claim, Setup, Slip
from grader.evidence import Evidence, Fit, Prediction
from grader.families.linear import LEAST_SQUARES
from grader.part_kinds import Freedom

_BOOSTERS = ("GradientBoosting", "HistGradientBoosting", "XGB", "LGBM")
_ALIKE = [
    list(LEAST_SQUARES),
    *([f"{name}{end}" for name in _BOOSTERS] for end in ("Classifier", "Regressor")),
    ["KMeans", "MiniBatchKMeans"],
]
_OF_CHANCE = {"random_state", "n_init", "n_jobs", "verbose", "verbosity", "probability"}
_REDUCTIONS = ("PCA", "SelectKBest")
WEIGHTINGS = ("TfidfVectorizer", "TfidfTransformer")
_MOST_COLUMNS, _FEWEST_TO_COMPARE = 300, 10
_EXCUSES: dict[Freedom, set[str]] = {
    "seed": {"data"},
    "columns": {"data", "reduction"},
    "settings": {"data", "setting", "rows", "folds", "scaler", "reduction", "test-rows", "threshold"},
    "model": {"data", "setting", "scaler", "estimator"},
}


def estimators_like(estimator: str) -> list[str]:
    """Those that do the same in another library, or by another way of computing it."""
    return next((names for names in _ALIKE if estimator in names), [estimator])


def setup_of(fit: Fit, evidence: Evidence) -> Setup:
    table = evidence.tables[fit.table]
    X = np.nan_to_num(np.array(table.columns[:_MOST_COLUMNS], float))
    steps = [step for step in evidence.preparations if step.step < fit.step and step.kind != "statistic"]
    steps = [step for step in steps if step.id in fit.steps or (step.cell, step.site) == (fit.cell, fit.site)]
    reducers = [step.estimator for step in steps if step.estimator in _REDUCTIONS]
    learning = [step for step in steps if step.kind == "scaler" or step.estimator in _REDUCTIONS]
    latest = {step.estimator: step for step in learning}.values()
    return Setup(
        estimator=(fit.wraps or [fit.library_estimator])[0],
        settings={name: fit.settings[name] for name in fit.changed if name not in _OF_CHANCE},
        defaults={name: value for name, value in fit.settings.items() if name not in fit.changed},
        rows=table.size,
        width=table.width,
        is_scaled=any(step.kind == "scaler" or _looks_scaled(np.array(step.given)) for step in steps)
        or _looks_scaled(X),
        reduction=reducers[-1] if reducers else "PCA" if _is_uncorrelated(X) else "",
        is_prepared_on_test_rows=not fit.in_fold
        and not fit.is_undersampled
        and any(step.size > table.size for step in latest),
        has_a_leak=fit.problem != "clustering"
        and _holds_the_labels(X, np.array(fit.labels)[table.sample or slice(None)]),
        digest=tuple(np.sort(X.mean(axis=1) + X.max(axis=1)).tolist()),
    )


def _looks_scaled(X: Floats) -> bool:
    """By its values, so that scaling by hand counts too. Columns of two values are often left as they are."""
    varied = X[np.array([len(np.unique(column[:200])) > 2 for column in X], bool)]
    if not len(varied):
        return False
    is_standard = (np.abs(varied.mean(axis=1)) < 0.3) & (np.abs(varied.std(axis=1) - 1) < 0.35)
    is_within_one = np.abs(varied).max(axis=1) < 1.2
    return bool(np.mean(is_standard | is_within_one) >= 0.8)


def _is_uncorrelated(X: Floats) -> bool:
    if len(X) < 2 or not X.std(axis=1).all():
        return False
    return bool(np.abs(np.corrcoef(X) - np.eye(len(X))).max() < 1e-3 and np.abs(X.mean(axis=1)).max() < 1e-3)


def _holds_the_labels(X: Floats, labels: np.ndarray) -> bool:  # type: ignore[type-arg]
    try:
        y = labels.astype(float)
    except ValueError:
        y = np.unique(labels, return_inverse=True)[1].astype(float)
    centred, y = X - X.mean(axis=1, keepdims=True), y - y.mean()
    lengths = np.linalg.norm(centred, axis=1) * np.linalg.norm(y)
    return len(X) > 1 and bool((np.abs(centred @ y) > (1 - 1e-9) * np.where(lengths > 0, lengths, np.inf)).any())


def slips_of(setup: Setup, claim: Claim, swept: Collection[str]) -> frozenset[Slip]:
    """`swept` are the settings that the student, too, found by a sweep."""
    return frozenset(_slips(setup, claim, swept))


def _slips(setup: Setup, claim: Claim, swept: Collection[str]) -> Iterator[Slip]:
    wanted = claim.setup
    if setup.estimator.removesuffix("CV") not in estimators_like(wanted.estimator.removesuffix("CV")):
        yield "estimator", ""
    elif setup.estimator == wanted.estimator:
        names = {*setup.settings, *wanted.settings} - {*claim.tried} - {*claim.swept}.intersection(swept)
        names -= {"max_iter"} - {*wanted.settings} if _has_more_steps(setup, wanted) else set()
        yield from (
            ("setting", name) for name in names if _listed(setup.setting(name)) != _listed(wanted.setting(name))
        )
    if setup.is_tested_otherwise and not wanted.is_tested_otherwise:
        yield "otherwise", ""
    if setup.has_a_leak and not wanted.has_a_leak:
        yield "leak", ""
    if wanted.is_scaled and not setup.is_scaled and not setup.reduction:
        yield "scaler", ""
    if wanted.reduction and (not setup.reduction or (setup.width != wanted.width and "width" not in claim.tried)):
        yield "reduction", ""
    if setup.is_prepared_on_test_rows and not wanted.is_prepared_on_test_rows:
        yield "test-rows", ""
    if wanted.folds and setup.folds and setup.folds != wanted.folds:
        yield "folds", ""
    elif not wanted.folds and abs(setup.rows - wanted.rows) > 1 + wanted.rows / 200 and "rows" not in claim.tried:
        yield "rows", ""
    if len(setup.digest) != len(wanted.digest) or not np.allclose(setup.digest, wanted.digest, 1e-7, 1e-9):
        yield "data", ""


def _has_more_steps(setup: Setup, wanted: Setup) -> bool:
    """Many raise the limit only to quiet a warning."""
    own, usual = setup.setting("max_iter"), wanted.setting("max_iter")
    return isinstance(own, int) and isinstance(usual, int) and own > usual


def _listed(value: object) -> object:
    """One hidden layer may be given as 16 or as (16,)."""
    return value if isinstance(value, list) else [value]


def is_prepared_differently(fit: Fit, prediction: Prediction, evidence: Evidence) -> bool:
    """Whether the rows to predict were left unscaled, or given a scaler that was fitted on them alone."""
    trained, tested = (evidence.tables[one.table] for one in (fit, prediction))
    learning = (*_REDUCTIONS, *WEIGHTINGS)
    steps = {one.id: one for one in evidence.preparations if one.kind == "scaler" or one.estimator in learning}
    own = [steps[id] for id in prediction.steps if id in steps and id not in fit.steps]
    if any(step.size == tested.size != trained.size for step in own) and steps.keys() & fit.steps:
        return True
    X, other = (np.nan_to_num(np.array(table.columns[:_MOST_COLUMNS], float)) for table in (trained, tested))
    if X.shape[0] != other.shape[0] or tested.size < _FEWEST_TO_COMPARE or not _looks_scaled(X):
        return False
    return bool((np.abs(np.median(other, axis=1) - X.mean(axis=1)) > 1 + 3 * X.std(axis=1)).any())


def unexcused(slips: Collection[Slip], free: Collection[Freedom]) -> frozenset[Slip]:
    excused = {kind for freedom in free for kind in _EXCUSES[freedom]}
    return frozenset(slip for slip in slips if slip[0] not in excused)
