"""Edits to a sign, a comparison or a function in the student's own algorithm."""

import ast
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, called, keyword, literal

_OPPOSITES = {
    "+": "-", "-": "+", "+=": "-=", "-=": "+=", "<": ">", ">": "<", "<=": ">=", ">=": "<=", "!=": "==", "//": "/",
}  # fmt: skip
_ALIKE_FUNCTIONS = {"max": "argmax", "min": "argmin", "sort": "argsort", "std": "var"}
_OTHER_FUNCTIONS = {"argmax": "argmin", "argmin": "argmax", "max": "min", "min": "max", "idxmax": "idxmin"}


def _turned(statement: Statement, left: ast.AST, right: ast.AST, operators: str) -> Iterator[Edit]:
    if (operator := statement.operator(left, right)) in operators.split():
        yield statement.replace_operator(left, right, _OPPOSITES[operator])


def count_the_right_answers(mistake: Mistake) -> Iterator[Edit]:
    for statement in mistake.suspects:
        for test in statement.nodes(ast.Compare) if mistake.found.variant == "errors" else ():
            yield from _turned(statement, test.left, test.comparators[0], "!=")
        for operation in statement.nodes(ast.BinOp):
            yield from _turned(statement, operation.left, operation.right, "//")


def turn_the_update(mistake: Mistake) -> Iterator[Edit]:
    """A step goes uphill. A loop often updates two weights in lines that follow each other."""
    edits: list[Edit] = []
    updates = [one for one in mistake.suspects if one.loops and one.writes & one.reads]
    for statement in sorted(updates, key=lambda one: " - " in one.text()[:20] or "-=" in one.text()):
        match statement.node:
            case ast.AugAssign(left, _, right) | ast.Assign(value=ast.BinOp(left, _, right)) if not literal(right):
                edits += _turned(statement, left, right, "+ - += -=")
    signs = {part.text[0] for edit in edits for _, part in edit.replacements}
    yield from [together(edits), *edits] if len(signs) == 1 else edits


def turn_the_objective(mistake: Mistake) -> Iterator[Edit]:
    """`minimize` is given what is to be made large."""
    given = {name for statement, _ in mistake.calls("minimize") for name in statement.reads}
    for statement in (one for one in mistake.suspects if one.function and one.function.binds & given):
        match statement.node:
            case ast.Return(ast.expr() as value) if not statement.text(value).startswith("-"):
                yield statement.replace(value, f"-{statement.operand(value)}")


def pick_the_other_end(mistake: Mistake) -> Iterator[Edit]:
    """The furthest is taken for the nearest, or a mean for a sum."""
    for statement in mistake.suspects:
        for call in statement.calls("argmax", "argmin", "max", "min", "idxmax"):
            yield statement.rename_call(call, _OTHER_FUNCTIONS[called(call)])
        for call in statement.calls("sorted", "sort", "sort_values"):
            if order := keyword(call, "reverse", "ascending"):
                yield statement.remove(order, [*call.args, *call.keywords])
        for part in (one for one in statement.nodes(ast.Subscript) if statement.text(one.slice) == "::-1"):
            yield statement.replace(part, statement.text(part.value))
        for test in statement.nodes(ast.Compare):
            yield from _turned(statement, test.left, test.comparators[0], "< > <= >=")


def call_the_alike_function(mistake: Mistake) -> Iterator[Edit]:
    """The largest value is taken for its position, or a deviation for a variance."""
    for statement, call in mistake.calls(*_ALIKE_FUNCTIONS):
        if statement.called.isdisjoint({"linspace", "arange", "mean"}):  # Ranges and standardising are right so.
            yield statement.rename_call(call, _ALIKE_FUNCTIONS[called(call)])


def add_in_place_of_subtracting(mistake: Mistake) -> Iterator[Edit]:
    for statement in (one for one in mistake.suspects if one.cell.number == mistake.found.cell):
        for operation in statement.nodes(ast.BinOp):
            yield from _turned(statement, operation.left, operation.right, "+ -")


def sum_in_place_of_the_mean(mistake: Mistake) -> Iterator[Edit]:
    in_loops = [(one, call) for one, call in mistake.calls("mean") if one.parent]
    yield together([statement.rename_call(call, "sum") for statement, call in in_loops])


def turn_a_sign(mistake: Mistake) -> Iterator[Edit]:
    """A boundary is minus one weight over the other. Its minus may be lost, or its fraction upside down."""
    for statement in mistake.suspects if mistake.found.variant == "boundary" else ():
        for fraction in (one for one in statement.nodes(ast.BinOp) if isinstance(one.op, ast.Div)):
            top = fraction.left.operand if isinstance(fraction.left, ast.UnaryOp) else fraction.left
            if all(isinstance(side, ast.Subscript | ast.Name) for side in (top, fraction.right)):
                sides = statement.text(top), statement.text(fraction.right)
                for above, below in (sides, sides[::-1]):
                    yield statement.replace(fraction.left, f"-{above}") + statement.replace(fraction.right, below)


def move_the_range(mistake: Mistake) -> Iterator[Edit]:
    """It starts or ends one too early."""
    for statement, call in mistake.calls("range"):
        bounds = [literal(argument) for argument in call.args[:2]]
        if bounds and all(isinstance(bound, int) for bound in bounds) and not call.args[2:]:
            low, high = [0, *bounds][-2:]
            for start, end in ((low + 1, high + 1), (low, high + 1), (low - 1, high)):
                if start >= 0:
                    yield statement.replace(call, f"range({start}, {end})" if start else f"range({end})")
