"""Reads from a traceback which line of the notebook failed, and whether a library raised the error."""

import ast
import builtins
import itertools
import linecache
import os
import re
import sys
import traceback
from types import FrameType, ModuleType, TracebackType

from grader.execution import newer_syntax
from grader.execution.kernel.provenance.flows import names_in

_LONGEST_CALL = 80
# These errors depend on the order of the cells, not on a library's version.
_ABOUT_THE_NOTEBOOK = ("NameError", "UnboundLocalError", "NotFittedError")


def failing_line(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return (error.text or "").strip()
    own = _last_in_the_notebook(error)
    return linecache.getline(own.tb_frame.f_code.co_filename, own.tb_lineno or 0).strip() if own else ""


def failing_library_call(error: BaseException) -> str:
    """Return the library call that raised, such as `df.corr()`, or "" if the notebook's own code did."""
    own = _last_in_the_notebook(error)
    if own is None or isinstance(error, SyntaxError) or type(error).__name__ in _ABOUT_THE_NOTEBOOK:
        return ""
    frame, line = own.tb_frame, failing_line(error)
    expression = _failing_expression(own)
    if own.tb_next:
        innermost = list(traceback.walk_tb(own))[-1][0]
        is_a_librarys = _is_a_library(innermost.f_globals.get("__name__", "compiled"))
    elif isinstance(error, ImportError):
        is_a_librarys = _is_a_library(error.name or "")
    elif isinstance(error, AssertionError):
        is_a_librarys = False
    else:
        # A wrong signature and a library's compiled code leave no frame, so the values in the expression must tell.
        is_a_librarys = _works_on_a_library(expression, frame) if expression else not line
    if not is_a_librarys:
        return ""
    if isinstance(expression, ast.Call):
        return _shortened(f"{ast.unparse(expression.func)}()")
    return _shortened(line or "".join(re.findall(r"^[\w.]+\(\)", str(error))) or "%%time")


def _last_in_the_notebook(error: BaseException) -> TracebackType | None:
    last, entry = None, error.__traceback__
    while entry:
        last = entry if entry.tb_frame.f_globals.get("__name__") == "__main__" else last
        entry = entry.tb_next
    return last


def _failing_expression(entry: TracebackType) -> ast.expr | None:
    """Return the expression that raised, or None if its source is not available, as inside `%%time`."""
    code = entry.tb_frame.f_code
    line, end_line, column, end_column = next(itertools.islice(code.co_positions(), entry.tb_lasti // 2, None))
    try:
        nodes = list(ast.walk(newer_syntax.parse("".join(linecache.getlines(code.co_filename)))))
    except SyntaxError:
        return None
    # In a chain of calls over several lines, Python gives the last method's name as the start.
    around = [
        node
        for node in nodes
        if isinstance(node, ast.expr)
        and (node.end_lineno, node.end_col_offset) == (end_line, end_column)
        and (node.lineno, node.col_offset) <= (line or 0, column or 0)
    ]
    innermost = around[-1] if around else None
    unpacked = (node.value for node in nodes if isinstance(node, ast.Assign) and innermost in node.targets)
    return next(unpacked, innermost)


def _works_on_a_library(expression: ast.expr, frame: FrameType) -> bool:
    variables = frame.f_globals | dict(frame.f_locals)
    match expression:
        case ast.Call(ast.Name(name)) if name not in variables and hasattr(builtins, name):
            names = names_in(expression)
        case ast.Call(subject) | ast.Subscript(subject):
            names = names_in(subject)
        case _:
            names = names_in(expression)
    return any(_is_a_library(_module_of(variables[name])) for name in names if name in variables)


def _module_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    own = getattr(value, "__module__", None) if callable(value) else None
    return own if isinstance(own, str) else type(value).__module__


def _is_a_library(module: str) -> bool:
    """Return whether the module is a library's. A helper module that was handed in with the notebook is not."""
    file = str(getattr(sys.modules.get(module), "__file__", ""))
    return module not in ("", "__main__", "builtins") and not file.startswith(os.environ["GRADER_CONTENT"])


def _shortened(code: str) -> str:
    return code if len(code) <= _LONGEST_CALL else f"…{code[-_LONGEST_CALL:]}"
