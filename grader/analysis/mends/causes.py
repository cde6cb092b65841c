"""Where a mistake is likeliest to lie when no edit has proved that. The run shows where a value is printed or a
function is called, and that line is often innocent.
"""

import ast
from dataclasses import replace

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.staleness import stale_values
from grader.analysis.mends.statements import Statement, column_picks, literal
from grader.observations import Observation, moved

_OF_A_MISSING_MODEL = ("no-model", "no-tree")
_OF_COLUMNS = ("target-leak", "missing-feature", "wrong-features", "identifier-feature")
_OF_A_CALCULATION = ("metric-wrong", "answer-wrong")
_OF_AN_ALGORITHM = ("wrong-result", "not-converged", "diverged", "test-rows-seen", "wrong-method", "wrong-settings")
_OF_A_LABEL = ("other-metric", "held-out", "axes", "other-model", "stale", "labels")


def at_its_likely_cause(mistake: Mistake) -> Observation:
    found, is_by_hand = mistake.found, bool(mistake.model and mistake.model.fit.own)
    if found.code in _OF_A_MISSING_MODEL:
        return _about_a_missing_model(mistake)
    place = None
    if found.code in _OF_COLUMNS and is_by_hand:
        place = _choice_of_columns(mistake)
    elif found.code in _OF_A_CALCULATION and found.variant not in _OF_A_LABEL:
        place = _calculation(mistake)
    elif found.code in _OF_AN_ALGORITHM and (is_by_hand or found.variant.startswith("folds")):
        place = _own_function(mistake)
    return _at(replace(found, details={**found.details, "is_prepared_above": ""}), place) if place else found


def _at(found: Observation, statement: Statement) -> Observation:
    return moved(found, statement.cell.number, statement.lines[0].strip())


def _about_a_missing_model(mistake: Mistake) -> Observation:
    found, program = mistake.found, mistake.program
    if found.variant in ("", "lecture", "unfinished"):
        for function in (
            one.function for one in reversed(program.statements) if one.function and one.calls(*FITTING_CALLS)
        ):
            [name] = function.binds
            if not any(user.calls() for user in program.users(name, function)):
                return _at(replace(found, variant="uncalled").with_details(function=name), function)
    if found.variant in ("lecture", "stale", "other-data") and (stale := stale_values(mistake)):
        names, cell = (
            sorted(stale.statements[-1].binds or stale.statements[-1].writes),
            stale.statements[-1].cell.number,
        )
        return _at(replace(found, variant="left-over").with_details(names=names, made=str(cell)), stale.renewal)
    work = [one for one in program.statements if one.targets and not one.parent and not _only_types_data(one)]
    return _at(found, work[-1]) if work and not found.variant and not found.cell else found


def _only_types_data(statement: Statement) -> bool:
    return not statement.calls() and not statement.reads


def _choice_of_columns(mistake: Mistake) -> Statement | None:
    """The nearest statement that takes columns from a table. No recorded stage leads to a fit by hand."""
    for statement in (one for one in mistake.suspects if one.targets and not one.parent):
        picks_several = any(isinstance(part.slice, ast.List) for part in statement.nodes(ast.Subscript))
        takes_all = any(one.attr in ("data", "values") for one in statement.nodes(ast.Attribute))
        is_a_range = any(not isinstance(literal(pick), int) for pick in column_picks(statement))
        if (
            picks_several
            or takes_all
            or is_a_range
            or statement.calls("drop", "get_dummies", "select_dtypes", "to_numpy")
        ):
            return statement
    return None


def _calculation(mistake: Mistake) -> Statement | None:
    """A line that only shows a value is innocent. The nearest one that works it out is not."""
    for statement in mistake.suspects if mistake.quoted and not mistake.quoted[0].calls(*_metrics(mistake)) else ():
        if statement.calls(*FITTING_CALLS, "predict") and not statement.nodes(ast.BinOp):
            return None
        if _calculates(statement) or statement.calls(*_metrics(mistake)):
            return statement
    return None


def _metrics(mistake: Mistake) -> list[str]:
    names = (name for one in mistake.suspects for name in one.called)
    return ["score", *(name for name in names if name.endswith(("_score", "_error", "_matrix", "_report")))]


def _calculates(statement: Statement) -> bool:
    """Giving a share in per cent is not working it out."""
    operations = [
        one
        for one in statement.nodes(ast.BinOp)
        if literal(one.right) != 100 and not isinstance(literal(one.left), str)
    ]
    return bool(operations or statement.nodes(ast.Compare))


def _own_function(mistake: Mistake) -> Statement | None:
    """The quoted line only calls the student's function, and that has not served the lecture's example before."""
    quoted = mistake.quoted[:1]
    own = [*quoted, *(one for loop in quoted for one in mistake.program.body(loop))]
    if any(_calculates(one) and one.writes for one in own):
        return None
    for function in (one for one in mistake.program.leading_to(own) if isinstance(one.node, ast.FunctionDef)):
        [name], body = function.binds, mistake.program.body(function)
        callers = {user.cell.number for user in mistake.program.users(name, function) if not user.function}
        if min(callers, default=mistake.found.cell or 0) >= (mistake.found.cell or 0) and any(map(_calculates, body)):
            return function
    return None
