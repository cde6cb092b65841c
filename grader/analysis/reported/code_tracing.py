"""Follows a notebook's code, without running it, to find what each printed value was made from."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.analysis.budget import metered
from grader.execution.newer_syntax import unparse

# What these return is about the same rows and the same model as what they are given.
_PLAIN_FUNCTIONS = frozenset(
    """round sum mean average count count_nonzero int float bool str list tuple array asarray ravel flatten reshape
    tolist to_numpy to_list astype item copy zip enumerate trace diag diagonal eq ne equal logical_and logical_not abs
    Series reset_index crosstab confusion_matrix accuracy_score precision_score recall_score f1_score""".split()  # noqa: SIM905
)
_VIEWS = ("values", "T", "loc", "iloc", "at", "iat")
_FIELD = re.compile(r"\{[^{}]*\}|%[\d.]*[dfsg]")
_DEEPEST_CALL = 3
_MOST_TYPED_COUNTS = 4


@dataclass(frozen=True)
class Source:
    predictions: frozenset[tuple[str, str]] = frozenset()
    """The code for the model, and for its rows, of each `predict` or `score`."""
    data: frozenset[str] = frozenset()
    """Each other column or array that took part. A metric needs one: the labels."""
    constants: frozenset[float] = frozenset()
    loop_lengths: frozenset[float] = frozenset()
    """The numbers typed into the `range` of a counter that took part; 0 for one without any."""
    is_part: bool = False
    """Predictions were cut short, or gathered over several fits or scores."""
    is_untraced: bool = False
    """Predictions went through something that is not followed."""

    def __or__(self, other: "Source") -> "Source":
        return Source(*(own | theirs for own, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


NOTHING = Source()
Pieces = list[str | Source]
"""What one statement prints: its fixed words, and the source of each value between them."""


def union(sources: Iterable[Source]) -> Source:
    total = NOTHING
    for source in sources:
        total |= source
    return total


class Tracer:
    def __init__(self) -> None:
        self._variables: dict[str, Source] = {}
        self._columns: dict[str, dict[str, Source]] = {}
        """By data frame or dictionary, those that the notebook set by name."""
        self._functions: dict[str, ast.FunctionDef] = {}
        self._arguments: dict[str, str] = {}
        """In a function, the caller's variable behind each parameter."""
        self._condition = NOTHING
        self._is_refitting = False
        self._depth = 0
        self._returned = NOTHING
        self._printed: list[Pieces] = []

    def follow_cell(self, statements: list[ast.stmt]) -> list[Pieces]:
        self._printed = []
        match statements:
            case [*first, ast.Expr(last)] if _function_name(last) not in ("print", "display"):
                self._follow(first)
                self._printed.append(self._pieces(last))
            case _:
                self._follow(statements)
        return self._printed

    def _follow(self, statements: list[ast.stmt]) -> None:
        for statement in metered(statements):
            match statement:
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(target, value)
                case ast.AugAssign(target, _, value):
                    self._store(target, self._gathered(self._of(value)) | self._of(target))
                case ast.Expr(value):
                    self._of(value)
                case ast.Return(ast.expr() as value):
                    self._returned |= self._of(value)
                case ast.FunctionDef(name):
                    self._functions[name] = statement
                case ast.Import(names) | ast.ImportFrom(names=names):
                    self._variables |= {(alias.asname or alias.name).partition(".")[0]: NOTHING for alias in names}
                case ast.For() | ast.While() | ast.If() | ast.With() | ast.Try():
                    self._follow_block(statement)

    def _follow_block(self, block: ast.For | ast.While | ast.If | ast.With | ast.Try) -> None:
        outside = self._condition, self._is_refitting
        if isinstance(block, ast.For):
            self._store(block.target, self._loop_variable(block.iter))
        match block:
            case ast.For(ast.Tuple([_, ast.Name(row)]), ast.Call(ast.Attribute(ast.Name(table), "iterrows"))):
                self._columns[row] = self._columns.get(table, {})
                self._variables[row] = NOTHING
        if isinstance(block, ast.If | ast.While):
            self._condition |= replace(self._of(block.test), constants=frozenset())
        self._is_refitting |= isinstance(block, ast.For | ast.While) and self._fits(block)
        self._follow([*block.body, *getattr(block, "orelse", [])])
        self._condition, self._is_refitting = outside

    def _loop_variable(self, items: ast.expr) -> Source:
        source = self._of(items)
        return Source(data=frozenset([unparse(items)])) if source.constants and not source.predictions else source

    def _fits(self, node: ast.AST) -> bool:
        return any(_function_name(part) in ("fit", "score", *self._functions) for part in ast.walk(node))

    def _gathered(self, source: Source) -> Source:
        source |= self._condition
        return replace(source, is_part=True) if self._is_refitting and source.predictions else source

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                for each, source in zip(targets, [self._of(value) for value in values], strict=True):
                    self._store(each, source)
            case ast.Name(name), (ast.Dict(keys, values) | ast.Call(args=[ast.Dict(keys, values), *_])):
                named = zip(keys, values, strict=True)
                columns = {str(key.value): self._of(name) for key, name in named if isinstance(key, ast.Constant)}
                self._store(target, self._of(value))
                self._columns[name] = columns
            case _:
                self._store(target, self._of(value))

    def _store(self, target: ast.expr, source: Source) -> None:
        match target:
            case ast.Name(name):
                self._variables[name] = source | self._condition
                self._columns.pop(name, None)
            case ast.Tuple(targets) | ast.List(targets):
                for each in targets:  # The parts of a split are different data.
                    is_data = source.data and not source.predictions
                    self._store(each, Source(data=frozenset([unparse(each)])) if is_data else source)
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))):
                self._columns.setdefault(name, {})[key] = source | self._condition
            case ast.Subscript(container, index):
                self._store(container, self._of(container) | self._gathered(source | self._index(index)))

    def _of(self, node: ast.expr) -> Source:
        match node:
            case ast.Constant(int(value) | float(value)):
                return Source(constants=frozenset([value]))
            case ast.Name(name):
                return self._variables.get(name, Source(data=frozenset([name])))
            case ast.Attribute(value, "shape" | "size"):
                return self._size_of(value)
            case ast.Attribute(value, name):
                return self._of(value) if name in _VIEWS else self._column(value, name)
            case ast.Subscript(value, index):
                return self._element(value, index)
            case ast.Call():
                return self._call(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.DictComp() | ast.SetComp():
                return self._comprehension(node)
            case ast.Dict(keys, values):
                self._note_entries(keys, values)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        source = union(map(self._of, metered(parts)))
        is_a_table = isinstance(node, ast.Dict) or (isinstance(node, ast.List) and len(parts) > _MOST_TYPED_COUNTS)
        return _through_the_unknown(source, node) if is_a_table else source

    def _note_entries(self, keys: list[ast.expr | None], values: list[ast.expr]) -> None:
        """A dictionary's entry is likely to be shown under its key, by a loop or as a table."""
        for key, value in zip(keys, values, strict=True):
            is_one_value = not isinstance(value, ast.List) or len(value.elts) == 1
            if isinstance(key, ast.Constant) and is_one_value and (source := self._of(value)).predictions:
                self._printed.append([str(key.value), source])

    def _size_of(self, value: ast.expr) -> Source:
        source = self._of(value)
        return source if source.predictions else NOTHING

    def _column(self, table: ast.expr, name: str) -> Source:
        match table:
            case ast.Attribute(inner, "loc" | "at"):
                return self._column(inner, name)
            case ast.Name(variable) if name in self._columns.get(variable, {}):
                return self._columns[variable][name]
            case ast.Subscript(inner, rows):
                return self._column(inner, name) | self._index(rows)
        source = self._of(table)
        return replace(source, is_untraced=True) if source.predictions else Source(data=frozenset([name]))

    def _element(self, value: ast.expr, index: ast.expr) -> Source:
        match index:
            case ast.Constant(str(name)):
                return self._column(value, name)
            case ast.Tuple([rows, ast.Constant(str(name))]):
                return self._column(value, name) | self._index(rows)
        source, chosen = self._of(value), self._index(index)
        if isinstance(value, ast.Name) and value.id in self._columns and chosen.predictions:
            return chosen  # The rows of a table that meet a condition.
        is_cut = any(
            isinstance(part, ast.Slice) and (part.lower or part.upper or part.step) for part in ast.walk(index)
        )
        return source | chosen | Source(is_part=is_cut and bool(source.predictions))

    def _index(self, index: ast.expr) -> Source:
        source = self._of(index)
        is_a_choice_of_rows = len(source.constants) > 2 or isinstance(index, ast.List)
        return replace(source, constants=frozenset(), is_part=source.is_part or is_a_choice_of_rows)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp) -> Source:
        for generator in node.generators:
            self._store(generator.target, self._loop_variable(generator.iter))
        parts = [node.value if isinstance(node, ast.DictComp) else node.elt]
        source = union(map(self._of, parts + [test for generator in node.generators for test in generator.ifs]))
        return source | Source(is_part=self._fits(node))

    def _call(self, call: ast.Call) -> Source:
        name, arguments = _function_name(call), [*call.args, *(keyword.value for keyword in call.keywords)]
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        if name in ("print", "display"):
            pieces = [piece for argument in call.args for piece in self._pieces(argument)]
            self._printed.append([*pieces, Source(is_part=True)] if self._is_only_a_remark(pieces) else pieces)
            return NOTHING
        if receiver and name in ("predict", "score") and arguments:
            model, rows = (self._arguments.get(code, code) for code in (unparse(receiver), unparse(arguments[0])))
            return Source(predictions=frozenset([(model, rows)]))
        if not receiver and name in self._functions and self._depth < _DEEPEST_CALL:
            return self._own_function(self._functions[name], call)
        if name == "len" and arguments:
            return self._size_of(arguments[0])
        if name == "round":  # The number of digits is no part of the value.
            arguments = arguments[:1] if not receiver or self._of(receiver) == NOTHING else []
        source = union(map(self._of, arguments))
        if name == "range":
            return Source(loop_lengths=source.constants or frozenset([0]))
        if receiver and name in ("append", "extend"):
            self._store(receiver, self._of(receiver) | self._gathered(source))
        source |= self._of(receiver) if receiver else NOTHING
        return source if name in _PLAIN_FUNCTIONS else _through_the_unknown(source, call)

    def _is_only_a_remark(self, pieces: Pieces) -> bool:
        """Fixed words under an `if` comment on a result, and are not one."""
        return self._condition != NOTHING and all(isinstance(piece, str) for piece in pieces)

    def _own_function(self, function: ast.FunctionDef, call: ast.Call) -> Source:
        given = dict(zip((parameter.arg for parameter in function.args.args), call.args, strict=False))
        given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        sources = {name: self._of(value) for name, value in given.items()}
        outside = self._variables, self._arguments, self._returned
        self._arguments = {
            name: self._arguments.get(unparse(source), unparse(source)) for name, source in given.items()
        }
        self._variables, self._returned, self._depth = self._variables | sources, NOTHING, self._depth + 1
        self._follow(function.body)
        returned = self._returned
        self._variables, self._arguments, self._returned = outside
        self._depth -= 1
        return returned

    def _pieces(self, node: ast.expr) -> Pieces:
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.JoinedStr(parts):
                return [piece for part in parts for piece in self._pieces(part)]
            case ast.FormattedValue(value):
                return [self._of(value)]
            case ast.BinOp(left, ast.Add(), right) if _starts_with_text(node):
                return self._pieces(left) + self._pieces(right)
            case ast.BinOp(ast.Constant(str(template)), ast.Mod(), value):
                return self._filled(template, value.elts if isinstance(value, ast.Tuple) else [value])
            case ast.Call(ast.Attribute(ast.Constant(str(template)), "format"), arguments, keywords):
                return self._filled(template, [*arguments, *(keyword.value for keyword in keywords)])
        return [self._of(node)]

    def _filled(self, template: str, values: list[ast.expr]) -> Pieces:
        first, *rest = _FIELD.split(template)
        sources = [self._of(value) for value in values]
        sources = sources if len(sources) == len(rest) else [union(sources)] * len(rest)
        return [first, *(piece for pair in zip(sources, rest, strict=True) for piece in pair)]


def _through_the_unknown(source: Source, node: ast.expr) -> Source:
    return replace(source, is_untraced=True) if source.predictions else Source(data=frozenset([unparse(node)[:200]]))


def _starts_with_text(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp):
        node = node.left
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _function_name(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""
