"""Reads names out of code. It serves where the run can tell nothing, as for a cell that was blocked."""

import ast
import contextlib
import functools
import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

from grader.execution.newer_syntax import parse


@dataclass(frozen=True)
class Code:
    calls: frozenset[str] = frozenset()
    """The functions and methods that it calls."""
    names: frozenset[str] = frozenset()
    """Every name and attribute that it uses. An import counts only if it gives the name another one."""
    variables: frozenset[str] = frozenset()
    """Those that it assigns."""
    has_recursion: bool = False


@functools.lru_cache(maxsize=512)
def code_of(source: str) -> Code:
    """Shell commands and magics are left out. In code that does not parse, any word may be a call or a name."""
    lines = (
        line[: -len(bare)] + "pass" if (bare := line.lstrip()).startswith(("!", "%")) else line
        for line in source.splitlines()
    )
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        nodes = list(ast.walk(parse("\n".join(lines).strip())))
        names = {_name(node) for node in nodes} | {
            node.name for node in nodes if isinstance(node, ast.alias) and node.asname
        }
        stored = (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
        has_recursion = any(function.name in _calls(list(ast.walk(function))) for function in functions)
        return Code(_calls(nodes), frozenset(names - {""}), frozenset(stored), has_recursion)
    words = frozenset(re.findall(r"\w+", source))
    return Code(words, words)


def texts_of(source: str) -> Iterator[tuple[str, str]]:
    """Each comment and string, after its line. A comment keeps its #."""
    with contextlib.suppress(SyntaxError, tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if tokenize.tok_name[token.type] in ("COMMENT", "STRING", "FSTRING_MIDDLE") and len(token.line) <= 300:
                yield token.line.strip(), token.string


def _calls(nodes: list[ast.AST]) -> frozenset[str]:
    return frozenset(_name(node.func) for node in nodes if isinstance(node, ast.Call))


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
