"""Edits to a model's kind and settings. The values that they bring in are those that the assignment names."""

import ast
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.proposers.imports import import_beside
from grader.analysis.mends.statements import Statement, called, keyword, literal

_POSITIONS = {
    "polyfit": ("degree", 2),
    "PolynomialFeatures": ("degree", 0),
    "KMeans": ("n_clusters", 0),
    "GaussianMixture": ("n_components", 0),
    "KNeighborsClassifier": ("n_neighbors", 0),
    "KFold": ("n_splits", 0),
}
"""The setting that each takes without its name, and its place among the arguments."""
_LIMITS = {
    "min_samples_leaf": 1, "min_samples_split": 2, "min_impurity_decrease": 0, "ccp_alpha": 0, "max_iter": 300,
    "n_neighbors": 5,
}  # fmt: skip
"""Settings that can leave a model nothing to learn, each with a value that does not."""


def set_as_required(mistake: Mistake) -> Iterator[Edit]:
    task, model = mistake.task, mistake.model
    if not task or not model:
        return
    if mistake.found.variant == "folds":
        wanted, makers = {"n_splits": int(mistake.detail("wanted"))}, ["KFold"]
    else:
        wanted = {
            name: value for name, value in task.required_settings.items() if f"{name}=" in mistake.detail("wanted")
        }
        wanted = {name: value[0] if isinstance(value, list) else value for name, value in wanted.items()}
        makers = [model.fit.estimator, *(("polyfit", "PolynomialFeatures") if "degree" in wanted else ())]
    for statement, call in mistake.calls(*makers):
        yield together([_set(statement, call, name, value, mistake) for name, value in wanted.items()])
        yield together([_set(statement, call, name, value, None) for name, value in wanted.items()])
    for statement in mistake.suspects if model.fit.own and len(wanted) == 1 else ():
        [(name, value)] = wanted.items()
        if statement.targets and statement.value and literal(statement.value) == model.settings.get(name, ...):
            yield statement.replace(statement.value, repr(value))
        for start in statement.calls("zeros", "ones") if name == "degree" and isinstance(value, int) else ():
            yield from (statement.replace(size, str(value + 1)) for size in start.args[:1] if literal(size))


def _set(statement: Statement, call: ast.Call, name: str, value: object, follows: Mistake | None) -> Edit:
    """With `follows`, a setting that is given through a variable is changed where that variable is made."""
    setting, position = _POSITIONS.get(called(call), ("", 0))
    named = keyword(call, name, "deg" if name == "degree" else name)
    given = named.value if named else call.args[position] if setting == name and call.args[position:] else None
    made = follows.program.definition(given.id, statement) if follows and isinstance(given, ast.Name) else None
    if made and made.value and len(made.targets) == 1:
        return made.replace(made.value, made.spelled(value))
    code = statement.spelled(value)
    return statement.replace(given, code) if given else statement.set_keyword(call, name, code)


def lift_the_limit(mistake: Mistake) -> Iterator[Edit]:
    """A setting that leaves the model nothing to learn goes back to the library's default."""
    for statement, call in mistake.calls(mistake.model.fit.estimator if mistake.model else ""):
        for limit in (one for one in call.keywords if one.arg in _LIMITS):
            yield statement.remove(limit, [*call.args, *call.keywords])
    for statement in mistake.suspects:
        entries = (entry for table in statement.nodes(ast.Dict) for entry in zip(table.keys, table.values, strict=True))
        yield from (
            statement.replace(value, str(_LIMITS[literal(key)]))
            for key, value in entries
            if isinstance(key, ast.Constant) and key.value in _LIMITS
        )


def make_it_a_classifier(mistake: Mistake) -> Iterator[Edit]:
    for statement, call in mistake.calls():
        if called(call).endswith("Regressor"):
            name = called(call).replace("Regressor", "Classifier")
            yield statement.rename_call(call, name) + import_beside(statement, call, name, mistake.program)


def take_the_assignments_numbers(mistake: Mistake) -> Iterator[Edit]:
    """A loop's rate or number of steps, where the finding names both the student's and the assignment's."""
    used, wanted = (
        mistake.detail(name).replace(",", "") for name in ("used" if mistake.detail("used") else "steps", "wanted")
    )
    for statement in mistake.suspects if used[:1].isdecimal() else ():
        for number in (one for one in statement.nodes(ast.Constant) if isinstance(one.value, int | float)):
            if number.value in (float(used), float(used) + 1):
                yield statement.replace(number, wanted)
