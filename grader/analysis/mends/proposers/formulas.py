"""Edits to the formula or the function behind a shown value."""

import ast
import re
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.proposers.imports import import_beside
from grader.analysis.mends.statements import Statement, base_name, called, keyword, literal

_COUNTS = ("tn", "fp", "fn", "tp")
"""In the order of a confusion matrix, row by row."""
_FORMULAS = {
    "accuracy": "({tp} + {tn}) / ({tp} + {tn} + {fp} + {fn})",
    "precision": "{tp} / ({tp} + {fp})",
    "recall": "{tp} / ({tp} + {fn})",
    "f1": "2 * {precision} * {recall} / ({precision} + {recall})",
}
_FUNCTIONS = {
    "accuracy": "accuracy_score", "precision": "precision_score", "recall": "recall_score", "f1": "f1_score",
    "r2": "r2_score", "mse": "mean_squared_error", "mae": "mean_absolute_error",
}  # fmt: skip
_ROLES = {
    "tn": r"tn|true_?neg\w*|真陰性", "fp": r"fp|false_?pos\w*|偽陽性", "fn": r"fn|false_?neg\w*|偽陰性",
    "tp": r"tp|true_?pos\w*|真陽性", "precision": r"p|pre|prec|precision|tekigou?\w*|適合率",
    "recall": r"r|rec|recall|saigen\w*|再現率",
}  # fmt: skip


def _role(name: str) -> str:
    return next(
        (role for role, names in _ROLES.items() if re.fullmatch(rf"(?:\w+_)?(?:{names})(?:_\w+|\d)?", name, re.I)), ""
    )


def read_the_matrix_in_order(mistake: Mistake) -> Iterator[Edit]:
    """The four counts are unpacked from a confusion matrix, or picked from it, under each other's names."""
    picks = []
    for statement in mistake.suspects:
        names = [name for target in statement.targets for name in ast.walk(target) if isinstance(name, ast.Name)]
        by_role = {_role(name.id): name.id for name in names}
        if sorted(by_role) == sorted(_COUNTS) and not isinstance(statement.value, ast.Tuple):
            yield together([statement.replace(name, by_role[role]) for name, role in zip(names, _COUNTS, strict=False)])
        values = statement.value.elts if isinstance(statement.value, ast.Tuple) else [statement.value]
        for name, value in zip(names, values, strict=False):
            if isinstance(value, ast.Subscript) and _role(name.id) in _COUNTS:
                picks.append((statement, name.id, value))
    for cell in dict.fromkeys(statement.cell.number for statement, _, _ in picks):
        # Another count may be wrong in the same way, though this value does not use it.
        beside = [(one, name, one.value) for one in mistake.program.in_cell(cell) for name in one.binds]
        own = [pick for pick in (*picks, *beside) if pick[0].cell.number == cell and _role(pick[1]) in _COUNTS]
        yield together([_picked_rightly(statement, name, value) for statement, name, value in own])


def _picked_rightly(statement: Statement, name: str, value: ast.expr | None) -> Edit:
    if not isinstance(value, ast.Subscript):
        return Edit()
    positions = (
        value.slice.elts if isinstance(value.slice, ast.Tuple) else [getattr(value.value, "slice", None), value.slice]
    )
    right = divmod(_COUNTS.index(_role(name)), 2)
    wrong = (
        (node, place) for node, place in zip(positions, right, strict=False) if node and literal(node) == 1 - place
    )
    return together([statement.replace(node, str(place)) for node, place in wrong])


def exchange_the_errors(mistake: Mistake) -> Iterator[Edit]:
    """FP is counted where FN should be, and the reverse. Counts that a matrix gives are left to its order."""
    last = _last_counts(mistake)
    if {"fp", "fn"} <= last.keys() and any(last[role][0] in mistake.suspects for role in ("fp", "fn")):
        (one, positive), (other, negative) = last["fp"], last["fn"]
        if not (one.calls("ravel", "flatten", "confusion_matrix") or isinstance(one.value, ast.Subscript | ast.Name)):
            yield one.replace(positive, negative.id) + other.replace(negative, positive.id)


def exchange_the_formulas(mistake: Mistake) -> Iterator[Edit]:
    """Precision has recall's formula, and the reverse."""
    names = [name.id for role, (_, name) in _last_counts(mistake).items() if role in ("fp", "fn")]
    other = dict(zip(names, reversed(names), strict=True))

    def is_a_formula(statement: Statement) -> bool:
        return len(statement.reads & other.keys()) == 1 and "/" in statement.text()

    for cell in dict.fromkeys(one.cell.number for one in mistake.suspects if is_a_formula(one)):
        own = list(filter(is_a_formula, mistake.program.in_cell(cell)))
        if len({name for one in own for name in one.reads & other.keys()}) == 2:
            yield together([one.replace(name, other[name.id]) for one in own for name in one.loads if name.id in other])


def _last_counts(mistake: Mistake) -> dict[str, tuple[Statement, ast.Name]]:
    """Where each of TP, TN, FP and FN last gets a value."""
    named = ((one, name) for one in mistake.program.statements for name in one.nodes(ast.Name) if name.id in one.binds)
    return {_role(name.id): (one, name) for one, name in named if literal(one.value) != 0 and name not in one.loads}


def follow_the_definition(mistake: Mistake) -> Iterator[Edit]:
    """A fraction of the student's own counts is written as its definition has it."""
    formula = _FORMULAS.get(mistake.detail("metric"), "")
    for statement in mistake.suspects if formula else ():
        known = [
            *mistake.program.variables_at(statement),
            *(argument.arg for one in statement.ancestors for argument in one.nodes(ast.arg)),
            *statement.reads,
        ]
        names = {_role(name): name for name in known}
        for whole in _formulas_in(statement):
            roles = {_role(name.id) for name in ast.walk(whole) if isinstance(name, ast.Name)}
            needed = set(re.findall(r"\{(\w+)", formula))
            if roles & needed and needed <= names.keys() and "/" in statement.text(whole):
                is_scaled = isinstance(whole.op, ast.Mult) and literal(whole.right) == 100
                yield statement.replace(whole.left if is_scaled else whole, formula.format_map(names))


def _formulas_in(statement: Statement) -> list[ast.BinOp]:
    operations = statement.nodes(ast.BinOp)
    inner = [side for one in operations for side in (one.left, one.right)]
    return [one for one in operations if one not in inner]


def divide_by_the_rows(mistake: Mistake) -> Iterator[Edit]:
    """A count of right answers is divided by a number that is left over, or by the size of another table."""
    predicted = [
        name
        for statement, _ in mistake.calls("predict")
        for name in statement.binds
        if statement.calls("predict")[0] is statement.value
    ]
    compared = [
        base_name(side)
        for one in mistake.suspects
        for test in one.nodes(ast.Compare)
        for side in (*test.comparators, test.left)
    ]
    looped = [name.id for one in mistake.suspects if isinstance(one.node, ast.For) for name in one.loads]
    for statement in mistake.suspects:
        tables = [
            name
            for name in dict.fromkeys([*predicted, *compared, *looped])
            if name in mistake.program.variables_at(statement)
        ]
        for division in (one for one in statement.nodes(ast.BinOp) if isinstance(one.op, ast.Div)):
            place, divisor = statement, division.right
            made = mistake.program.definition(divisor.id, statement) if isinstance(divisor, ast.Name) else None
            if (
                made
                and made.value
                and made.cell is statement.cell
                and len(mistake.program.users(statement.text(divisor), made)) == 1
            ):
                place, divisor = made, made.value
            if isinstance(divisor, ast.Name | ast.Constant) or re.search(r"len\(|shape|size", place.text(divisor)):
                yield from (place.replace(divisor, f"len({table})") for table in tables[:2])


def call_the_named_metric(mistake: Mistake) -> Iterator[Edit]:
    name = _FUNCTIONS.get(mistake.detail("metric"), "")
    for statement, call in mistake.calls(*_FUNCTIONS.values()) if name else ():
        if called(call) != name and len(statement.lines) == 1:
            yield statement.rename_call(call, name) + import_beside(statement, call, name, mistake.program)
        elif setting := keyword(call, "pos_label", "average"):
            yield statement.remove(setting, [*call.args, *call.keywords])


def take_the_root(mistake: Mistake) -> Iterator[Edit]:
    """A variance or a squared error stands for its root."""
    if {mistake.detail("metric"), mistake.found.variant}.isdisjoint({"rmse", "deviation", "squared", "variance"}):
        return
    # The root belongs where the variance is taken from the model, so that every later use has it.
    for statement in sorted(mistake.suspects, key=lambda one: "covariances_" not in one.text()):
        has_numpy = mistake.program.definition("np", statement)
        for square in _squares(statement):
            yield statement.wrap(square, "np.sqrt(", ")") if has_numpy else statement.wrap(square, "(", ") ** 0.5")


def leave_out_the_root(mistake: Mistake) -> Iterator[Edit]:
    if {mistake.detail("metric"), mistake.found.variant} & {"mse", "variance", "root"}:
        for statement, root in mistake.calls("sqrt"):
            yield from (statement.replace(root, statement.text(square)) for square in root.args[:1])


def _squares(statement: Statement) -> list[ast.expr]:
    """Each variance or squared error, with the positions that are picked from it."""
    squares: list[ast.expr] = [one for one in statement.nodes(ast.Attribute) if one.attr == "covariances_"]
    squares += statement.calls("mean_squared_error", "var")
    squares += [call for call in statement.calls("mean") if "**" in statement.text(call)]
    for part in reversed(statement.nodes(ast.Subscript)):
        squares = [part if one is part.value else one for one in squares]
    spreads = [
        call.args[2] if call.args[2:] else getattr(keyword(call, "scale"), "value", None)
        for call in statement.calls("pdf")
    ]
    return squares or list(filter(None, spreads))


def flatten_one_side(mistake: Mistake) -> Iterator[Edit]:
    """A column is compared with a row, so that every value meets every other."""
    if mistake.found.variant in ("broadcast", "formula"):
        for statement in mistake.suspects:
            pairs = [(one.left, one.comparators[0]) for one in statement.nodes(ast.Compare)]
            pairs += [(one.left, one.right) for one in statement.nodes(ast.BinOp) if isinstance(one.op, ast.Sub)]
            for side in (side for pair in pairs for side in pair[::-1] if mistake.program.definition("np", statement)):
                yield statement.wrap(side, "np.ravel(", ")")


def rank_by_probability(mistake: Mistake) -> Iterator[Edit]:
    for statement, call in mistake.calls("predict"):
        if mistake.found.variant == "classes":
            yield statement.rename_call(call, "predict_proba") + statement.wrap(call, "", "[:, 1]")
    for statement, call in mistake.calls("predict_proba"):
        for part in (one for one in statement.nodes(ast.Subscript) if one.value is call):
            yield statement.replace(part.slice, ":, 1")


def predict_the_classes(mistake: Mistake) -> Iterator[Edit]:
    for statement, call in mistake.calls("predict_proba"):
        column = next((one for one in statement.nodes(ast.Subscript) if one.value is call), None)
        picked = statement.splice(statement.span(call)[1], statement.span(column)[1], "") if column else Edit()
        yield statement.rename_call(call, "predict") + picked


def give_it_in_per_cent(mistake: Mistake) -> Iterator[Edit]:
    for statement in mistake.quoted:
        values = [field.value for field in statement.nodes(ast.FormattedValue)]
        values = values or [one for call in statement.calls("print") for one in call.args if literal(one) is None]
        yield from (statement.replace(value, f"{statement.operand(value)} * 100") for value in values[-1:])


def leave_out_the_index(mistake: Mistake) -> Iterator[Edit]:
    for statement in reversed(mistake.program.statements) if mistake.found.variant == "file-index" else ():
        yield from (statement.set_keyword(call, "index", "False") for call in statement.calls("to_csv"))
