"""Reads Python 3.12's f-strings, such as f"{df["age"]}", on Python 3.11. Colab runs a newer Python."""

import ast
import copy
import re
import sys
from collections.abc import Callable
from typing import Any

_COMMENT_OR_STRING = re.compile(r"""#[^\n]*|(?P<prefix>(?:\b[A-Za-z]{1,2})?)(?P<quote>'{3}|"{3}|'|")""")
_END_OF_EXPRESSION = re.compile(r"=?\s*(?:![rsa])?[:}]")
_ESCAPE = re.compile(r"\\N\{[^}]*\}|\\[^{}]", re.S)
_PLACEHOLDER = re.compile(r"_f_string_field_\d+_")

Span = tuple[int, int]


def parse(source: str, parser: Callable[[str], Any] = ast.parse) -> Any:
    """The syntax tree. Each expression in an f-string is parsed apart, where the whole cannot be."""
    try:
        return parser(source)
    except SyntaxError as error:
        if sys.version_info >= (3, 12):
            raise
        try:
            fields = _fields(source)
        except (IndexError, RecursionError):
            raise error from None
        if not fields:
            raise
    expressions, text = {}, source
    for number, (start, end) in reversed(list(enumerate(fields))):
        name = f"_f_string_field_{number}_"
        expressions[name], text = source[start:end], text[:start] + name + text[end:]
    try:
        return ast.fix_missing_locations(_PutBack(expressions).visit(parser(text)))
    except SyntaxError as error:
        error.text = _restored(error.text or "", expressions)
        raise


def unparse(node: ast.AST) -> str:
    """Code to read, not to run: an f-string that Python 3.11 cannot spell becomes a list of its parts."""
    try:
        return ast.unparse(node)
    except ValueError:
        return ast.unparse(_WithoutFStrings().visit(copy.deepcopy(node)))


class _WithoutFStrings(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
        return ast.List([self.visit(part) for part in parts], ast.Load())


class _PutBack(ast.NodeTransformer):
    def __init__(self, expressions: dict[str, str]) -> None:
        self._expressions = expressions

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._expressions:
            return node
        expression: ast.expr = parse(f"({self._expressions[node.id]}\n)").body[0].value
        for part in ast.walk(expression):
            ast.copy_location(part, node)
        return expression

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):  # f"{x=}" prints the expression too.
            node.value = _restored(node.value, self._expressions)
        return node


def _restored(text: str, expressions: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: expressions.get(found[0], found[0]), text)


def _fields(source: str) -> list[Span]:
    """Where the outermost f-strings' expressions are. Raises IndexError for a string that never ends."""
    fields: list[Span] = []
    position = 0
    while found := _COMMENT_OR_STRING.search(source, position):
        position = _end_of_string(source, found, fields) if found["quote"] else found.end()
    return fields


def _end_of_string(source: str, opening: re.Match[str], fields: list[Span]) -> int:
    position, quote, has_fields = opening.end(), opening["quote"], "f" in opening["prefix"].casefold()
    while not source.startswith(quote, position):
        if escape := _ESCAPE.match(source, position):
            position = escape.end()
        elif source[position] != "{" or not has_fields:
            position += 1
        elif source[position + 1] == "{":
            position += 2
        else:
            position = _end_of_field(source, position + 1, fields)
    return position + len(quote)


def _end_of_field(source: str, start: int, fields: list[Span]) -> int:
    position, open_brackets = start, 0
    while open_brackets or not _END_OF_EXPRESSION.match(source, position):
        if found := _COMMENT_OR_STRING.match(source, position):
            position = _end_of_string(source, found, []) if found["quote"] else found.end()
        else:
            open_brackets += (source[position] in "([{") - (source[position] in ")]}")
            position += 1
    fields.append((start, position))
    while source[position] != "}":  # The format may have fields of its own.
        position = _end_of_field(source, position + 1, fields) if source[position] == "{" else position + 1
    return position + 1
