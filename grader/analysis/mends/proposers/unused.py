"""Work that the student wrote, and that has no effect: a result that is not kept, or a function that is not called."""

import ast
from collections.abc import Iterator

from grader.analysis.answers.missing import FITTING_CALLS
from grader.analysis.mends.edits import Edit
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.staleness import stale_values
from grader.analysis.mends.statements import Statement, base_name, called, keyword, receiver

_COPIES_ITS_OBJECT = {
    "drop", "dropna", "fillna", "map", "replace", "astype", "apply", "rename", "sample", "sort_values", "reset_index",
    "reshape", "ravel", "flatten",
}  # fmt: skip
_COPIES_ITS_ARGUMENT = {"get_dummies", "transform", "fit_transform", "permutation", "shuffle", "scale", "array", "sqrt"}
_GIVES_A_RESULT = {"polyfit", "predict", "fit_predict", "minimize", "lstsq", "linregress", "train_test_split", "score"}
_MOST_LINES_REPEATED = 2
_MUST_BE_CALLED = {"mean", "sum", "std", "median", "mode", "min", "max", "ravel", "flatten", "to_numpy", "copy", "show"}


def keep_the_result(mistake: Mistake) -> Iterator[Edit]:
    """`df.drop(…)` on a line of its own changes nothing."""
    for statement in reversed(mistake.program.statements):
        if not isinstance(statement.node, ast.Expr) or not isinstance(call := statement.value, ast.Call):
            continue
        subject = _subject(statement, call, mistake)
        names = {name.strip(" ()").partition("[")[0] for name in subject.split(",")}
        is_needed = any(names & one.reads and one.order > statement.order for one in mistake.suspects)
        if is_needed and not keyword(call, "inplace"):
            yield statement.wrap(call, f"{subject} = ", "")


def _subject(statement: Statement, call: ast.Call, mistake: Mistake) -> str:
    """Where the call's result belongs: in what it copies, or where the student put it the last time."""
    name, copied = called(call), None
    if name in _GIVES_A_RESULT:
        earlier = (one for one in reversed(mistake.program.statements[: statement.order]) if called(one.value) == name)
        return next((", ".join(map(one.text, one.targets)) for one in earlier if one.targets), "")
    if name in _COPIES_ITS_ARGUMENT and call.args:
        copied = call.args[0]
    elif name in _COPIES_ITS_OBJECT:
        copied = receiver(call)
        while isinstance(copied, ast.Call):
            copied = receiver(copied)
    return statement.text(copied) if isinstance(copied, ast.Name | ast.Subscript) else ""


def keep_the_object(mistake: Mistake) -> Iterator[Edit]:
    """A call that changes its object in place returns None."""
    for statement in mistake.suspects:
        if statement.targets and isinstance(call := statement.value, ast.Call):
            if in_place := keyword(call, "inplace"):
                yield statement.remove(in_place, [*call.args, *call.keywords])
            elif called(call) in ("shuffle", "sort", "append"):
                yield statement.replace(statement.node, statement.text(call))


def call_the_function(mistake: Mistake) -> Iterator[Edit]:
    program = mistake.program
    for function in (one for one in reversed(program.statements) if isinstance(one.node, ast.FunctionDef)):
        [name], arguments = function.binds, function.nodes(ast.arguments)[0]
        users = program.users(name, function)
        needed = [one.arg for one in arguments.args[: len(arguments.args) - len(arguments.defaults)]]
        brackets = f"({', '.join(needed)})"
        for user in (one for one in users if isinstance(one.value, ast.Name) and isinstance(one.node, ast.Expr)):
            yield user.wrap(user.node, "", brackets)
        if not users and not function.parent and set(needed) <= program.variables_at(function).keys():
            yield function.insert_after(f"\n{name}{brackets}")


def add_the_brackets(mistake: Mistake) -> Iterator[Edit]:
    """A method or a class is named, but not called."""
    for statement in mistake.suspects:
        used = [call.func for call in statement.calls()] + [one.value for one in statement.nodes(ast.Attribute)]
        for method in statement.nodes(ast.Attribute):
            is_a_modules = any(base_name(method) in one.binds for one in mistake.program.imports)
            if method.attr in _MUST_BE_CALLED and method not in used and (method.attr == "show" or not is_a_modules):
                yield statement.wrap(method, "", "()")
        match statement.node:
            case ast.Assign(value=ast.Name(name) | ast.Attribute(attr=name) as value) if name[0].isupper():
                if len(name) > len("KMean") and not name.isupper():
                    yield statement.wrap(value, "", "()")


def return_the_result(mistake: Mistake) -> Iterator[Edit]:
    for function in (one for one in mistake.suspects if isinstance(one.node, ast.FunctionDef)):
        body = mistake.program.body(function)
        last = [one for one in body if one.parent is function][-1]
        returns = [one for one in body if isinstance(one.node, ast.Return)]
        if not returns and isinstance(last.node, ast.Expr) and not last.writes and not last.calls("print", "display"):
            yield last.wrap(last.node, "return ", "")
        if not returns:
            for name in list(dict.fromkeys(name for one in reversed(body) for name in sorted(one.writes) if name))[:2]:
                yield last.insert_after(f"return {name}")
        elif returns[-1] is body[-1] and body[-1].parent is last and body[-1].loops:  # It leaves in the first round.
            start = body[-1].span(body[-1].node)[0]
            yield last.splice(start - len(body[-1].indent), start, last.indent)


def show_the_drawing(mistake: Mistake) -> Iterator[Edit]:
    for statement, call in mistake.calls("export_text", "Source"):
        function = "print" if called(call) == "export_text" else "display"
        if statement.targets:
            yield statement.insert_after(f"{function}({statement.text(statement.targets[0])})")
        else:
            yield statement.wrap(call, f"{function}(", ")")


def fit_again(mistake: Mistake) -> Iterator[Edit]:
    """New data is given to the model of the old. The line that is added is the student's own, from further up."""
    if mistake.found.variant not in ("not-refitted", "lecture-line", "lecture-centres"):
        return
    for statement in mistake.quoted:
        if mistake.task and mistake.task.dataset.problem == "clustering":
            yield from (statement.rename_call(call, "fit_predict") for call in statement.calls("predict"))
    for earlier in (one for one in mistake.suspects if one.cell.number != mistake.found.cell and not one.lines[1:]):
        is_stale = earlier.calls(*FITTING_CALLS) or any(one.attr.endswith("_") for one in earlier.nodes(ast.Attribute))
        users = [one for one in mistake.program.in_cell(mistake.found.cell) if one.reads & earlier.writes]
        if is_stale and users:
            yield users[0].insert_before(earlier.text())


def compute_again(mistake: Mistake) -> Iterator[Edit]:
    """The student's own lines are repeated, once their inputs have the new values."""
    if (stale := stale_values(mistake)) and sum(len(one.lines) for one in stale.statements) <= _MOST_LINES_REPEATED:
        yield stale.renewal.insert_after(f"\n{stale.renewal.indent}".join(one.text() for one in stale.statements))
