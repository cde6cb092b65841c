"""Reads from a statement which variables it may change, and which it makes them from."""

import ast
import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Flow:
    """One simple statement: the names that it may change, and those that it reads to do so."""

    changes: list[str]
    reads: list[str]
    line_number: int
    is_assignment: bool


def flows_of(statement: ast.stmt) -> Iterator[Flow]:
    line = statement.lineno
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom():
            pass
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, ast.Constant(str(body))])):
            with contextlib.suppress(SyntaxError):  # The body of `%%time` has no lines of its own to quote.
                for inner in ast.increment_lineno(ast.parse(body), line + 1).body:
                    yield from flows_of(inner)
        case ast.For() | ast.While() | ast.If() | ast.With() | ast.Try():
            if isinstance(statement, ast.For):
                yield Flow(names_in(statement.target), names_in(statement.iter), line, is_assignment=True)
            for inner in (*statement.body, *getattr(statement, "orelse", [])):
                yield from flows_of(inner)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            for target, value in zip(targets, values, strict=True):
                yield Flow(names_in(target), names_in(value), line, is_assignment=True)
        case ast.Assign([ast.Tuple(targets)], ast.Call(args=values)) if _is_part_by_part(statement, targets, values):
            for position, target in enumerate(targets):
                value = values[position * len(values) // len(targets)]
                yield Flow(names_in(target), names_in(value), line, is_assignment=True)
        case _:
            names = names_in(statement)
            stored = names_in(statement, ast.Store)
            reads = names if isinstance(statement, ast.AugAssign) else names_in(statement, ast.Load)
            yield Flow(stored, reads, line, is_assignment=True)
            yield Flow([name for name in names if name not in stored], reads, line, is_assignment=False)


def may_change_in_place(statement: ast.stmt) -> bool:
    return not isinstance(statement, ast.FunctionDef) and any(
        (isinstance(part, ast.Subscript) and not isinstance(part.ctx, ast.Load))
        or (isinstance(part, ast.keyword) and part.arg == "inplace")
        for part in ast.walk(statement)
    )


def _is_part_by_part(statement: ast.stmt, targets: list[ast.expr], values: list[ast.expr]) -> bool:
    """These return one or two parts of each argument, in the arguments' order."""
    is_known = not {"train_test_split", "shuffle", "resample"}.isdisjoint(names_in(statement))
    return is_known and len(targets) in (len(values), 2 * len(values))


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> list[str]:
    return list(dict.fromkeys(name.id for name in _name_nodes(node) if isinstance(name.ctx, context)))


@functools.lru_cache(maxsize=16)
def _name_nodes(node: ast.AST) -> list[ast.Name]:
    """A statement is asked about several times, and one with a typed table is long."""
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]


def arguments_of(code: str) -> list[ast.expr]:
    with contextlib.suppress(SyntaxError):
        match ast.parse(code, mode="eval").body:
            case ast.Call(args=arguments, keywords=keywords):
                named = {keyword.arg: keyword.value for keyword in keywords}
                return [*arguments, *(named[name] for name in ("X", "y") if name in named)]
    return []
