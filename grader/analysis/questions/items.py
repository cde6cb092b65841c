"""Takes a solution's `print(a, b)` as `print(a)` and `print(b)`, since a question may ask for only one of them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.analysis.questions.outputs import Output, digits_of
from grader.analysis.questions.work import Work
from grader.evidence import Display, Item

SHORT = 2.5
"""The digits of a number that is more likely a setting or a position than a result."""
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0]*\d*(?:\.\d+)?[a-z]")


def statements_in(source: str) -> list[ast.stmt]:
    """Magics become `pass`. Empty for a cell that cannot be parsed."""
    try:
        return ast.parse(re.sub(r"(?m)^(\s*)[!%].*", r"\1pass", source.lstrip("\n"))).body
    except SyntaxError:
        return []


def items_in(shown: ast.expr) -> list[tuple[str, ast.expr]]:
    """Each expression that a statement shows, with the typed text before it."""
    found, label = [], ""
    for piece in _pieces(shown):
        if isinstance(piece, ast.Constant):
            label += str(piece.value)
        else:
            found.append((label.strip(), piece))
            label = ""
    return found


def _pieces(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Call(ast.Name("print" | "display"), parts) | ast.JoinedStr(parts) | ast.Tuple(parts):
            yield from (piece for part in parts for piece in _pieces(part))
        case ast.FormattedValue(value):
            yield from _pieces(value)
        case ast.BinOp(ast.Constant(str(text)), ast.Mod(), filling):
            yield from _filled(text, filling.elts if isinstance(filling, ast.Tuple) else [filling])
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format"), parts, []):
            yield from _filled(text, parts)
        case _:
            yield node


def _filled(text: str, parts: list[ast.expr]) -> Iterator[ast.expr]:
    for label, part in zip([*_PLACEHOLDER.split(text), *[""] * len(parts)], parts, strict=False):
        yield from (ast.Constant(label), *_pieces(part))


def apart(output: Output, work: Work) -> list[Output]:
    """The output itself, unless it shows several results."""
    count = len(output.displays[0].items)
    written = _written_items(output, work) if count else []
    if len(written) != count or any(len(display.items) != count for display in output.displays):
        return [output]
    outputs = [
        replace(output, displays=[_alone(one, one.items[at], label, code) for one in output.displays])
        for at, (label, code) in enumerate(written)
    ]
    outputs = [one for one in outputs if one.is_computed and (one.displays[0].values or one.displays[0].words)]
    results = list(filter(_is_a_result, outputs))
    if output.displays[1:]:  # In a loop, names and short numbers only say which round it is.
        outputs = results
    elif results:
        is_meant = re.compile(r"best_|^print\('[^']*[^\W\d]")  # A short number has to have a label.
        picked = [one for one in outputs if one.inputs.rankings or one.displays[0].words]
        outputs = [one for one in outputs if one in (*results, *picked) or is_meant.search(one.line)]
    elif not all(label for label, _ in written):  # Such as two sizes, which are surer together.
        outputs = []
    return outputs if outputs[1:] else [output]


def _is_a_result(output: Output) -> bool:
    values = [value for one in output.displays for value in one.values]
    is_a_score = bool(values) and output.inputs.uses_a_metric and not output.inputs.rankings
    return is_a_score or any(value % 1 and digits_of(value) > SHORT for value in values)


def _written_items(output: Output, work: Work) -> list[tuple[str, ast.expr]]:
    source = work.notebook.cell(output.cell).source
    lines = source.lstrip("\n").split("\n")
    nodes = (node for statement in statements_in(source) for node in ast.walk(statement))
    shown = (node for node in nodes if isinstance(node, ast.Expr) and lines[node.lineno - 1].strip() == output.line)
    return next((items_in(node.value) for node in shown), [])


def _alone(display: Display, item: Item, label: str, code: ast.expr) -> Display:
    line = ast.unparse(ast.Call(ast.Name("print"), [*[ast.Constant(label)] * bool(label), code], []))
    unrounded = [pair for pair in display.unrounded if pair[0] in item.values]
    p_values = [value for value in display.p_values if value in item.values]
    return display.model_copy(update=dict(item, line=line, text="", unrounded=unrounded, p_values=p_values))
