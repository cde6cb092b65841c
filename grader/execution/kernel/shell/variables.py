"""Which of the notebook's variables a statement reads and changes, also through the notebook's own functions."""

import ast
import re
from collections.abc import Iterator

ANY_NAME = "*"
"""A wildcard for the names that `%run` or `import *` defines."""

_MUTATORS = frozenset(
    {"append", "extend", "insert", "add", "update", "pop", "remove", "sort", "setdefault", "set_params"}
)
_EVALUATED_FIRST = ("value", "iter", "generators")
_ASSIGNED = re.compile(
    r"^[ \t　]*(?:(?:def|class) +(\w+)|(?:from \S+ )?import +(.+)|\(?([\w, ]+?)\)?(?:\[.*\])? *=|(\w+)\.fit)", re.M
)
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Variables:
    def __init__(self) -> None:
        self._definitions: dict[str, _Definition] = {}

    def define(self, statement: ast.stmt) -> None:
        if isinstance(statement, _Definition):
            self._definitions[statement.name] = statement

    def read_by(self, code: str) -> list[str]:
        """Return the variables that the code reads, except any that it assigns first, such as a loop's counter."""
        if (tree := _parsed(code)) is None:
            return re.findall(r"\w+", code)
        return [name for part in (tree, *self.definitions_used(code)) for name in _reads(part, set())]

    def changed_by(self, code: str) -> set[str]:
        if (tree := _parsed(code)) is None:
            targets = " ".join(part for match in _ASSIGNED.findall(code) for part in match)
            return {*re.findall(r"\w+", targets), *([ANY_NAME] if "%run" in code else [])} - {"as"}
        changed = set(_changes(tree))
        is_only_defining = all(isinstance(statement, _Definition) for statement in tree.body)
        for definition in () if is_only_defining else self.definitions_used(code):
            inside = {name for statement in definition.body for name in _changes(statement)}
            parts = list(ast.walk(definition))
            declared = {name for part in parts if isinstance(part, ast.Global) for name in part.names}
            changed |= inside & {*declared, *_reads(definition, set())}
            if inside & {part.arg for part in parts if isinstance(part, ast.arg)}:
                changed |= _arguments_to(definition.name, tree)
        return changed

    def definitions_used(self, code: str) -> list[_Definition]:
        """The notebook's own functions and classes that the code names, and those that they name."""
        unused = dict(self._definitions)
        used = [unused.pop(name) for name in re.findall(r"\w+", code) if name in unused]
        for definition in used:
            used += [unused.pop(name) for name in _reads(definition, set()) if name in unused]
        return used


def _parsed(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError):
        return None


def _reads(node: ast.AST, assigned: set[str]) -> Iterator[str]:
    match node:
        case ast.AugAssign(ast.Name(name), value=value):
            yield from {name} - assigned
            yield from _reads(value, assigned)
        case ast.Name(name, ast.Load()):
            yield from {name} - assigned
        case ast.Name(name) | ast.arg(name):
            assigned.add(name)
        case _:
            for _, field in sorted(ast.iter_fields(node), key=lambda pair: pair[0] not in _EVALUATED_FIRST):
                for child in field if isinstance(field, list) else [field]:
                    yield from _reads(child, assigned) if isinstance(child, ast.AST) else ()


def _changes(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
            return
        case ast.comprehension():
            return
        case ast.alias(name, own_name):
            yield own_name or name.partition(".")[0]
        case ast.Name(ctx=ast.Store() | ast.Del()):
            yield from _owner(node)
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            yield from _owner(node)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _MUTATORS:
            yield from _owner(owner)
        case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("run"), *_]):
            yield ANY_NAME
        case ast.Call(ast.Attribute(owner, method), keywords=keywords):
            if "fit" in method.split("_") or any(keyword.arg == "inplace" for keyword in keywords):
                yield from _owner(owner)
    for child in ast.iter_child_nodes(node):
        yield from _changes(child)


def _owner(node: ast.AST) -> Iterator[str]:
    """Yield the variable at the root of an expression: `df` for `df.loc[3, "age"]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


def _arguments_to(function: str, tree: ast.AST) -> set[str]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and function in _owner(node.func))
    return {name for call in calls for argument in call.args for name in _owner(argument)}
