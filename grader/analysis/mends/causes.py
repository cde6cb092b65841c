"""Where a mistake is likeliest to lie when no edit has proved that. The run shows where a value is printed or a
function is called, and that line is often innocent.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.proposers.columns import lectures_columns
from grader.analysis.mends.proposers.errors import hides_a_function, made_for_another_table
from grader.analysis.mends.staleness import stale_values
from grader.analysis.mends.statements import Statement, column_picks, literal
from grader.observations import Observation, moved

_OF_A_MISSING_MODEL = ("no-model", "no-tree")
_OF_COLUMNS = ("target-leak", "missing-feature", "wrong-features", "identifier-feature")
_OF_A_CALCULATION = ("metric-wrong", "answer-wrong")
_OF_AN_ALGORITHM = ("wrong-result", "not-converged", "diverged", "test-rows-seen", "wrong-method", "wrong-settings")
_OF_A_METRIC = ("score", "_error", "_matrix", "_report")
_TAKES_COLUMNS = {"drop", "get_dummies", "select_dtypes", "to_numpy"}
_MOST_TYPED_WEIGHTS = 10
_OF_A_LABEL = ("other-metric", "squared", "held-out", "axes", "other-model", "stale", "labels")


def at_its_likely_cause(mistake: Mistake) -> Observation:
    found = mistake.found
    if found.code in _OF_A_MISSING_MODEL and (explained := _why_no_model_is_fitted(mistake)):
        return explained
    if found.variant in ("blocked", "stopped", "not-run") and mistake.failure and mistake.failure.line:
        return found.with_details(line=mistake.failure.line)
    if found.code == "metric-missing" and not found.variant:
        return _beside_the_other_metrics(mistake)
    place = next(_likely_causes(mistake), None)
    return _at(found.with_details(is_prepared_above=""), place) if place else found


def _likely_causes(mistake: Mistake) -> Iterator[Statement]:
    code, variant = mistake.found.code, mistake.found.variant
    is_by_hand = bool(mistake.model and mistake.model.fit.own) or variant.startswith("folds") or code == "wrong-result"
    if variant in ("typed", "sides", "other-data"):
        yield from _typed_values(mistake)
    if code in _OF_A_MISSING_MODEL and not mistake.found.cell and not variant:
        yield from _last_work(mistake)
    elif code in _OF_COLUMNS and is_by_hand:
        yield from _choices_of_columns(mistake)
    elif code in _OF_A_CALCULATION and variant not in _OF_A_LABEL:
        yield from _calculations(mistake)
    elif code == "by-hand" or (code in _OF_AN_ALGORITHM and is_by_hand):
        yield from _own_functions(mistake, mistake.quoted[:1])
        yield from (one for one in _calculations(mistake) if one.writes and _only_draws(mistake))
    elif (code, variant) == ("wrong-figure", "line"):
        yield from (one for one in _calculations(mistake) if _only_draws(mistake))
    elif code == "cell-error" and (example := hides_a_function(mistake) or made_for_another_table(mistake)):
        yield example
    elif variant == "file-rows":
        yield from (statement for statement, _ in mistake.calls("dropna", "head", "sample"))


def _at(found: Observation, statement: Statement) -> Observation:
    return moved(found, statement.cell.number, statement.lines[0].strip())


def _why_no_model_is_fitted(mistake: Mistake) -> Observation | None:
    found, program = mistake.found, mistake.program
    fitting = [one.function for one in reversed(program.statements) if one.function and one.calls(*FITTING_CALLS)]
    for function in fitting if found.variant in ("", "lecture", "unfinished") else ():
        [name] = function.binds
        if not any(user.calls() for user in program.users(name, function)):
            return _at(replace(found, variant="uncalled").with_details(function=name), function)
    for failure in mistake.run.evidence.failures if found.variant == "stale" else ():
        if failure.kind == "error" and any(one.cell.number == failure.cell != found.cell for one in mistake.suspects):
            return moved(
                replace(found, variant="unprepared").with_details(fit=str(found.cell)), failure.cell, failure.line
            )
    if picks := lectures_columns(mistake):
        wanted = [attribute.label for attribute in mistake.required_attributes]
        return _at(replace(found, variant="columns").with_details(wanted=wanted), picks[0])
    if found.variant in ("lecture", "stale", "other-data") and (stale := stale_values(mistake)):
        last = stale.statements[-1]
        details = {"names": ", ".join(sorted(last.binds or last.writes)), "made": str(last.cell.number)}
        return _at(replace(found, variant="left-over").with_details(**details), stale.renewal)
    return None


def _beside_the_other_metrics(mistake: Mistake) -> Observation:
    """A missing metric belongs where the others are shown, and not at the fit."""
    found = mistake.found
    shown = [one.cell for one in mistake.run.measurements if one.cell >= (found.cell or 0)]
    later = [one for one in mistake.program.statements if one.cell.number > (found.cell or 0)]
    attempted = [one for one in later if one.nodes(ast.Compare)]  # Counts that are not the model's.
    statements = mistake.program.in_cell(max(shown)) if shown else attempted
    return replace(_at(found, statements[-1]), seen_in=None) if statements else found


def _last_work(mistake: Mistake) -> Iterator[Statement]:
    """What stands in place of the model: the student's own rule, or else the last thing that is worked out."""
    work = [one for one in mistake.program.statements if one.targets and not one.parent and one.reads]
    yield from _own_functions(mistake, work[-1:])
    yield from work[-1:]


def _typed_values(mistake: Mistake) -> Iterator[Statement]:
    """The nearest assignment of nothing but typed values, unless the quoted line has numbers of its own."""
    for statement in mistake.program.leading_to(mistake.quoted):
        numbers = [one for one in statement.nodes(ast.Constant) if isinstance(one.value, int | float)]
        listed = [item for one in statement.nodes(ast.List) for item in one.elts if item in numbers]
        has_its_own = len(listed) > 1 or any(isinstance(one.value, float) for one in numbers)
        if statement in mistake.quoted and has_its_own and not statement.calls(*FITTING_CALLS):
            return
        is_a_table = len(numbers) > _MOST_TYPED_WEIGHTS
        is_typed = (
            numbers
            and statement.targets
            and statement.reads <= {"np", "pd"}
            and statement.called <= {"array", "DataFrame"}
        )
        if is_typed and is_a_table == (mistake.found.variant == "other-data") and not statement.parent:
            yield statement


def _choices_of_columns(mistake: Mistake) -> Iterator[Statement]:
    """The statements that take columns from a table. No recorded stage leads to a fit by hand."""
    for statement in (one for one in mistake.suspects if one.targets and not one.parent):
        picks_several = statement.strings() and any(
            isinstance(one.slice, ast.List) for one in statement.nodes(ast.Subscript)
        )
        takes_all = any(one.attr in ("data", "values") for one in statement.nodes(ast.Attribute))
        is_a_range = any(not isinstance(literal(pick), int) for pick in column_picks(statement))
        if picks_several or takes_all or is_a_range or statement.called & _TAKES_COLUMNS:
            yield statement


def _only_draws(mistake: Mistake) -> bool:
    return all(one.calls("plot", "scatter") and not _calculates(one) for one in mistake.quoted[:1])


def _calculations(mistake: Mistake) -> Iterator[Statement]:
    """A line that only shows a value is innocent. The nearest one that works it out is not."""
    drawn = [one for one in mistake.program.in_cell(mistake.found.cell) if one.calls("plot") and _only_draws(mistake)]
    for statement in mistake.program.leading_to([*drawn, *mistake.quoted[:1]]):
        if _calculates(statement) or any(name.endswith(_OF_A_METRIC) for name in statement.called):
            yield statement
        elif statement.calls(*FITTING_CALLS, "predict"):
            return


def _calculates(statement: Statement) -> bool:
    """Giving a share in per cent is not working it out, nor is putting words together."""
    operations = (one for one in statement.nodes(ast.BinOp) if literal(one.right) != 100)
    return bool(statement.nodes(ast.Compare)) or any(not isinstance(literal(one.left), str) for one in operations)


def _own_functions(mistake: Mistake, callers: list[Statement]) -> Iterator[Statement]:
    """Where these only call the student's function. One that has served the lecture's example is right as it is."""
    program = mistake.program
    callers = [*callers, *(one for loop in callers for one in program.body(loop))]
    if not callers or any(_calculates(one) and one.writes for one in callers):
        return
    for function in (one for one in program.leading_to(callers) if isinstance(one.node, ast.FunctionDef)):
        [name] = function.binds
        cells = [user.cell.number for user in program.users(name, function) if not user.function]
        is_used_earlier = any(cell < callers[0].cell.number - 1 for cell in cells)
        if not is_used_earlier and any(map(_calculates, program.body(function))):
            yield function
