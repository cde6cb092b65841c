"""Slips of a character or two that look wrong by themselves, whatever they lead to."""

import ast
import re
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, base_name, called, keyword, literal, receiver


def add_to_the_count(mistake: Mistake) -> Iterator[Edit]:
    """`n =+ 1` sets the count to 1. So does `n = 1` in a loop, where it started from 0."""
    for statement in (one for one in mistake.suspects if one.loops and len(one.targets) == 1 and one.value):
        assert statement.value
        name = statement.text(statement.targets[0])
        is_a_total = any(literal(one.value) == 0 and not one.loops for one in mistake.program.writers(name, statement))
        is_signed = isinstance(statement.value, ast.UnaryOp) and isinstance(statement.value.op, ast.UAdd)
        if is_signed or (is_a_total and name not in statement.reads and statement.text(statement.value) != "0"):
            yield statement.replace(statement.node, f"{name} += {statement.text(statement.value).lstrip('+ ')}")


def start_the_count_once(mistake: Mistake) -> Iterator[Edit]:
    """A count starts from 1, or from 0 again in every round."""
    for total in (one for one in mistake.suspects if isinstance(one.node, ast.AugAssign) and one.loops):
        for start in (one for name in total.binds for one in mistake.program.writers(name, total) if one.value):
            if (
                start.value
                and literal(start.value) == 1
                and isinstance(start.node, ast.Assign)
                and "+=" in total.text()
            ):
                yield start.replace(start.value, "0")
            elif literal(start.value) == 0 and start is not total and start.loops[:1] == total.loops[:1]:
                first, last = start.span(start.node)
                removed = start.splice(first - len(start.indent) - 1, last, "")
                yield total.loops[0].insert_before(start.text()) + removed


def raise_to_the_power(mistake: Mistake) -> Iterator[Edit]:
    """`x*3` or `x^3` stands for `x**3`."""
    for statement in mistake.suspects:
        powers = []
        for product in statement.nodes(ast.BinOp):
            is_of_a_difference = isinstance(product.left, ast.BinOp) and isinstance(product.left.op, ast.Sub)
            is_likely = isinstance(product.op, ast.Mult) and (is_of_a_difference or "**" in statement.text())
            if literal(product.right) in (2, 3) and (is_likely or isinstance(product.op, ast.BitXor)):
                powers.append(statement.replace_operator(product.left, product.right, "**"))
        yield together(powers)


def bracket_the_sum(mistake: Mistake) -> Iterator[Edit]:
    """`a - b / c` stands for `(a - b) / c`, and `a / a + b` for `a / (a + b)`."""
    for statement in mistake.suspects:
        for whole in (one for one in statement.nodes(ast.BinOp) if isinstance(one.op, ast.Add | ast.Sub)):
            left, right = whole.left, whole.right
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Div) and _repeats(left, right):
                yield statement.wrap(left, "(", "") + statement.wrap(right.left, "", ")")
            elif isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div) and _repeats(left.left, left.right):
                yield statement.wrap(left.right, "(", "") + statement.wrap(right, "", ")")


def square_each_term(mistake: Mistake) -> Iterator[Edit]:
    """`sum(a - b) ** 2` stands for `sum((a - b) ** 2)`."""
    for statement in mistake.suspects:
        for power in statement.nodes(ast.BinOp):
            match power:
                case ast.BinOp(
                    ast.Call(args=[ast.BinOp(op=ast.Sub()) as difference]) as total, ast.Pow(), ast.Constant(2)
                ) if called(total) in ("sum", "mean"):
                    yield statement.replace(power, f"{statement.text(total.func)}(({statement.text(difference)}) ** 2)")


def subtract_the_targets(mistake: Mistake) -> Iterator[Edit]:
    """In `f(x) - x`, the inputs stand where the true values belong."""
    for statement in mistake.suspects:
        for difference in (one for one in statement.nodes(ast.BinOp) if isinstance(one.op, ast.Sub)):
            for curve, side in ((difference.left, difference.right), (difference.right, difference.left)):
                given = curve.args if isinstance(curve, ast.Call) and called(curve) not in ("mean", "min") else []
                if isinstance(side, ast.Name) and side.id in map(statement.text, given):
                    yield statement.replace(side, re.sub("(?<![a-z])x", "y", side.id))


def _repeats(part: ast.expr, other: ast.expr) -> bool:
    """Whether the other is made from the same variable, as a mean or a total is."""
    return any(isinstance(node, ast.Name) and node.id == base_name(part) for node in ast.walk(other))


def cover_every_row(mistake: Mistake) -> Iterator[Edit]:
    """A loop leaves out its first or its last round."""
    for statement, call in mistake.calls("range"):
        match call.args:
            case [ast.Constant(1), end] if not isinstance(end, ast.BinOp) and not _tries_settings(statement, mistake):
                yield statement.replace(call, f"range({statement.text(end)})")
            case [*_, ast.BinOp(end, ast.Sub(), ast.Constant(1))]:
                yield statement.replace(call.args[-1], statement.text(end))
            case [*_, ast.Constant(int(count)) as end] if mistake.task and count == mistake.task.dataset.size - 1:
                yield statement.replace(end, str(count + 1))
            case [*_, end] if "degree=" in mistake.detail("wanted") and not isinstance(end, ast.BinOp):
                typed = literal(end)
                yield statement.replace(end, str(typed + 1) if isinstance(typed, int) else f"{statement.text(end)} + 1")


def _tries_settings(loop: Statement, mistake: Mistake) -> bool:
    """Depths and degrees start from 1. A counter that picks rows starts from 0."""
    picks = (part.slice for one in (loop, *mistake.program.body(loop)) for part in one.nodes(ast.Subscript))
    return not any(isinstance(node, ast.Name) and node.id in loop.counters for pick in picks for node in ast.walk(pick))


def turn_the_axis(mistake: Mistake) -> Iterator[Edit]:
    """A row stands where a column is needed, or a mean is taken over all the values of some rows."""
    for statement in mistake.suspects:
        for call in statement.calls("reshape"):
            if list(map(literal, call.args)) == [1, -1] and not statement.calls("predict"):
                yield statement.exchange(*call.args)
        for call in statement.calls("mean", "std", "sum", "argmin", "norm"):
            rows, axis = call.args[0] if call.args else receiver(call), keyword(call, "axis")
            is_of_some_rows = isinstance(rows, ast.Subscript) and isinstance(rows.slice, ast.Compare)
            if called(call) == "mean" and is_of_some_rows and not axis and statement.loops:
                yield statement.set_keyword(call, "axis", "0")
            elif axis and literal(axis.value) == (1 if called(call) in ("mean", "std") else 0):
                yield statement.replace(axis.value, str(1 - literal(axis.value)))


def take_the_nearest(mistake: Mistake) -> Iterator[Edit]:
    """Sorted distances are taken from the far end, or from the second."""
    for statement in mistake.suspects if any(mistake.calls("argsort", "sorted", "sort")) else ():
        for part in statement.nodes(ast.Slice):
            if isinstance(part.lower, ast.UnaryOp) and not part.upper:
                yield statement.replace(part, f":{statement.text(part.lower.operand)}")


def divide_alike(mistake: Mistake) -> Iterator[Edit]:
    """`np.cov` divides by n - 1, and `np.var` by n."""
    for statement, call in mistake.calls("cov") if any(mistake.calls("var")) else ():
        if not keyword(call, "ddof", "bias"):
            yield statement.set_keyword(call, "ddof", "0")


def compare_each_value(mistake: Mistake) -> Iterator[Edit]:
    """`x == "a" or "b"` is always true."""
    for statement in mistake.suspects:
        for either in statement.nodes(ast.BoolOp):
            match either:
                case ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()]), *others]):
                    bare = (one for one in others if isinstance(one, ast.Constant))
                    yield together([statement.wrap(one, f"{statement.text(left)} == ", "") for one in bare])


def leave_out_the_repeat(mistake: Mistake) -> Iterator[Edit]:
    """A line that converts a value stands twice, so the second converts what is converted already."""
    for statement in (one for one in mistake.suspects if not one.lines[1:] and not one.parent):
        converted = statement.reads.intersection(map(base_name, statement.targets))
        if any(
            one.text() == statement.text() for name in converted for one in mistake.program.writers(name, statement)
        ):
            yield statement.wrap(statement.node, "# ", "")
