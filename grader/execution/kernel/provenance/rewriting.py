"""Rewrites a statement so that it tells the tracer what each expression read and what it gave.

`a = f(x) + 1` becomes, with `t` for the tracer:

    t.begin(0); a = t.close(t.open(1), f(t.read(2, x))) + 1; t.bind(0, a)

The notebook's own nodes keep their positions and their order of evaluation, so errors look as they did. Each loop and
function also keeps an untraced copy of its body, which takes over once tracing has stopped learning anything new.
"""

import ast
import contextlib
import pickle
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from grader.execution.kernel.provenance.sources import NOTHING, Sources

TRACER = "_grader_tracer"
"""The built-in name under which rewritten code finds the tracer."""
UNTRACED = "is_untraced"
"""The attribute that marks a statement which the grader added itself."""
Variable = tuple[int, str]
"""The number of the function that owns it, or 0 for a global, and its name."""
Role = Literal["value", "call", "selection", "size", "tuple", "condition", "return", "statement"]

_TYPED_IN_TEXT = re.compile(r"(?<![\w.{:%])\d{1,12}(?:\.\d+)?|(?<=[^\x00-\x7f])\d{1,12}(?:\.\d+)?|(?<=:)\d+\.\d+")
_LONGEST_TEXT = 2000
_DEFERRED = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(slots=True, eq=False)
class Site:
    """What the code alone says of one expression, statement, loop or function."""

    role: Role = "value"
    filename: str = ""
    line: int = 0
    name: str = ""
    """The function or method that a call names, or the attribute that a selection takes."""
    has_subject: bool = False
    """The first input is the object before the dot or the bracket."""
    keywords: tuple[str, ...] = ()
    typed: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)
    """Every string that is typed anywhere in the arguments of a call."""
    deferred: list[Variable] = field(default_factory=list)
    """The variables that its lambdas and comprehensions read. Those are not rewritten."""
    variables: list[Variable] = field(default_factory=list)
    """The variables that it reads or binds, or a function's parameters."""
    changed: list[Variable] = field(default_factory=list)
    """The variables whose object it changes in place."""
    conditions: tuple["Site", ...] = ()
    """The tests of the `if` and `while` statements around it, or those inside it for a loop."""
    last: Sources = NOTHING
    has_run: bool = False


class Rewriter:
    def __init__(self, sites: list[Site]) -> None:
        self._sites = sites
        self._filename = ""
        self._scopes: list[tuple[int, set[str]]] = []
        self._conditions: tuple[Site, ...] = ()
        self.records_answers = False
        """Also note literals, and trace the calls in comprehensions. That costs time, so only some rubrics ask."""
        self.before_tracing: Callable[[ast.stmt, str], list[ast.stmt]] = lambda statement, filename: [statement]
        self.after_tracing: Callable[[ast.stmt], ast.stmt] = lambda statement: statement

    def rewritten(self, statement: ast.stmt, filename: str) -> ast.stmt:
        """A traced copy of one top-level statement."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return statement
        self._filename, self._scopes, self._conditions = filename, [], ()
        first, *more = self._block(self.before_tracing(_copy(statement), filename))
        whole = _at(statement, ast.If(_at(statement, ast.Constant(True)), [first, *more], [])) if more else first
        return self.after_tracing(whole)

    def _site(self, node: ast.stmt | ast.expr, role: Role, **fields: Any) -> tuple[Site, ast.expr]:
        self._sites.append(site := Site(role, self._filename, node.lineno, conditions=self._conditions, **fields))
        return site, _at(node, ast.Constant(len(self._sites) - 1))

    def _variable(self, name: str) -> Variable:
        return next((scope for scope, names in reversed(self._scopes) if name in names), 0), name

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for one in statements for new in ([one] if hasattr(one, UNTRACED) else self._statement(one))]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Assign(targets):
                return self._assignment(node, targets)
            case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
                return self._assignment(node, [target])
            case ast.Expr(value):
                node.value = self._traced(value, "statement")
            case ast.Return(ast.expr() as value):
                node.value = self._traced(value, "return")
            case ast.If():
                self._branch(node)
            case ast.For() | ast.While(orelse=[]):
                return self._loop(node)
            case ast.FunctionDef():
                self._function(node)
            case ast.ClassDef(body=body):
                for method in (part for part in body if isinstance(part, ast.FunctionDef)):
                    self._function(method)
            case ast.With() | ast.Try():
                for block in _blocks(node):
                    block[:] = self._block(block)
        return [node]

    def _assignment(self, node: Any, targets: list[ast.expr]) -> list[ast.stmt]:
        site, number = self._site(node, "statement", name=type(node).__name__)
        if isinstance(node.value, ast.Lambda):
            self._lambda(node.value)
            return [node]
        node.value = self._traced(node.value, "value")
        bound, changed = [], []
        for target in (part for whole in targets for part in _unpacked(whole)):
            if isinstance(target, ast.Name):
                bound.append(target.id)
            elif root := self._with_keys(target, site):
                changed.append(root)
        site.variables, site.changed = list(map(self._variable, bound)), list(map(self._variable, changed))
        values = (_at(node, ast.Name(name, ast.Load())) for name in (*bound, *changed))
        return [_do(node, "begin", number), node, _do(node, "bind", number, *values)]

    def _with_keys(self, target: ast.expr, site: Site) -> str:
        """Has the keys of `df.loc[rows, "age"] = …` recorded, and returns `df`."""
        while isinstance(target, ast.Subscript | ast.Attribute):
            if isinstance(target, ast.Subscript):
                target.slice = self._key(target, site)
            else:
                site.keywords += (target.attr,)
            target = target.value
        return target.id if isinstance(target, ast.Name) else ""

    def _key(self, node: ast.Subscript, site: Site) -> ast.expr:
        typed = len(site.typed)
        key = self._inside(node.slice, site, splits=False)
        del site.typed[typed:]  # A position is no part of the value.
        noted: ast.expr = _at(node.slice, ast.Subscript(_member(node.slice, "key"), key, ast.Load()))
        return noted

    def _branch(self, node: ast.If) -> None:
        outside, first = self._conditions, len(self._sites)
        node.test = self._traced(node.test, "condition")
        self._conditions += (self._sites[first],)
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        self._conditions = outside

    def _loop(self, node: ast.For | ast.While) -> list[ast.stmt]:
        if _has(node, (ast.Global, ast.Nonlocal, ast.Await)):
            return [node]
        plain, first = _copy(node), len(self._sites)
        site, number = self._site(node, "statement", variables=list(map(self._variable, _stored(node.body))))
        if isinstance(node, ast.For) and isinstance(plain, ast.For):
            names = [part.id for part in _unpacked(node.target) if isinstance(part, ast.Name)]
            item, at = self._site(node, "value", variables=list(map(self._variable, names)))
            site.variables += item.variables
            items = _call(node.iter, "items", _call(node.iter, "open", at), self._traced(node.iter, "value"))
            start = _do(node, "item", at, *(_at(node, ast.Name(name, ast.Load())) for name in names))
            node.iter = _call(node.iter, "rounds", _call(node.iter, "iter", items))
            node.body, plain.iter = [start, *self._block(node.body)], _call(node.iter, "rest")
            node.orelse, traced = [plain], node
        else:
            leave = _at(node, ast.If(node.test, node.body, [_at(node, ast.Break())]))  # type: ignore[union-attr]
            self._branch(leave)
            traced = _at(node, ast.While(_member(node, "is_on"), [leave], [plain]))
        site.conditions = tuple(inner for inner in self._sites[first:] if inner.role == "condition")
        return [traced, _do(node, "after_loop", number)]

    def _function(self, node: ast.FunctionDef) -> None:
        if _has(node, (ast.Yield, ast.YieldFrom)):
            return
        start = 1 if ast.get_docstring(node, clean=False) is not None else 0
        declarations = [part for part in node.body if isinstance(part, ast.Global | ast.Nonlocal)]
        body = [part for part in node.body[start:] if part not in declarations]
        if not body or any(isinstance(part, ast.Global | ast.Nonlocal) for part in _own_nodes(body)):
            return  # Python allows no second copy of a declaration after the name's first use.
        with self._inside_of(
            node, set(_stored(body)) - {name for part in declarations for name in part.names}
        ) as is_on:
            node.body[start:] = [*declarations, _at(node, ast.If(is_on, self._block(_copy(body)), body))]

    def _lambda(self, node: ast.Lambda) -> None:
        """One that gets a name is traced as a function is. Any other only counts as reading its variables."""
        if not _has(node, (ast.Yield, ast.YieldFrom, ast.NamedExpr)):
            with self._inside_of(node, set()) as is_on:
                node.body = _at(node.body, ast.IfExp(is_on, self._traced(_copy(node.body), "return"), node.body))

    @contextlib.contextmanager
    def _inside_of(self, node: ast.FunctionDef | ast.Lambda, own: set[str]) -> Iterator[ast.expr]:
        """Yields the test that enters the function and tells whether to run its traced body."""
        parameters = [one.arg for one in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        site, number = self._site(node, "statement")
        outside, self._conditions = self._conditions, ()
        self._scopes.append((len(self._sites), {*parameters, *own}))
        site.variables = list(map(self._variable, parameters))
        enter = _call(node, "enter", number, *(_at(node, ast.Name(name, ast.Load())) for name in parameters))
        yield _at(node, ast.BoolOp(ast.And(), [_member(node, "is_on"), enter]))
        self._scopes.pop()
        self._conditions = outside

    def _traced(self, node: ast.expr, role: Role) -> ast.expr:
        """The expression as one unit, whose provenance becomes an input of the unit around it."""
        if role == "value" and isinstance(node, ast.Name):
            return _call(node, "read", self._site(node, role, variables=[self._variable(node.id)])[1], node)
        site, number = self._site(node, role)
        if role != "value":
            inner = self._traced(node, "value")
        elif isinstance(node, ast.Call):
            inner = self._function_call(node, site)
        elif isinstance(node, ast.Subscript | ast.Attribute):
            inner = self._selection(node, site)
        else:
            site.role = "tuple" if isinstance(node, ast.Tuple) else role
            inner = self._children(node, site)
        return _call(node, "close", _call(node, "open", number), inner)

    def _function_call(self, node: ast.Call, site: Site) -> ast.expr:
        if self.records_answers:
            typed = (part for given in (*node.args, *node.keywords) for part in ast.walk(given))
            site.literals = [one.value for one in typed if isinstance(one, ast.Constant) and isinstance(one.value, str)]
        if isinstance(node.func, ast.Attribute):
            site.name, site.has_subject = node.func.attr, True
            node.func.value = self._traced(node.func.value, "value")
        elif isinstance(node.func, ast.Name):
            site.name = node.func.id
        else:
            node.func = self._traced(node.func, "value")
        site.role = "size" if site.name == "len" else "call"
        site.keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
        node.args = [self._inside(argument, site, splits=True) for argument in node.args]
        for keyword in node.keywords:
            if site.name == "dict" or not isinstance(keyword.value, ast.Constant):  # A setting is no part of the value.
                keyword.value = self._inside(keyword.value, site, splits=True)
        if site.name in ("round", "around") and (site.has_subject or len(node.args) > 1):
            site.typed = [number for number in site.typed if number % 1]
        return node

    def _selection(self, node: ast.Subscript | ast.Attribute, site: Site) -> ast.expr:
        site.role, site.has_subject = "selection", True
        if isinstance(node, ast.Attribute):
            site.name, site.role = node.attr, "size" if node.attr in ("shape", "size") else "selection"
            node.value = self._traced(node.value, "value")
            return node
        if isinstance(node.value, ast.Attribute) and node.value.attr in ("loc", "iloc", "at", "iat"):
            site.name, node.value.value = node.value.attr, self._traced(node.value.value, "value")
        else:
            node.value = self._traced(node.value, "value")
        node.slice = self._key(node, site)
        return node

    def _inside(self, node: ast.expr, site: Site, *, splits: bool) -> ast.expr:
        """`splits` gives an operator a unit of its own, as each of several arguments needs."""
        is_a_unit = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute)
        stays = isinstance(node, ast.Constant | ast.Starred | ast.Slice | ast.FormattedValue | ast.Lambda)
        return self._traced(node, "value") if is_a_unit or (splits and not stays) else self._children(node, site)

    def _comprehension(self, node: ast.expr) -> None:
        name = "value" if isinstance(node, ast.DictComp) else "elt"
        element = getattr(node, name, None)
        if element and any(isinstance(part, ast.Call) for part in ast.walk(element)):
            traced = self._traced(_copy(element), "value")
            setattr(node, name, _at(element, ast.IfExp(_member(element, "is_on"), traced, element)))

    def _children(self, node: ast.expr, site: Site) -> ast.expr:
        match node:
            case ast.Constant(str(text)):
                site.words.append(text)
                site.typed += map(float, _TYPED_IN_TEXT.findall(text[:_LONGEST_TEXT]))
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool) and number < 1e15:
                site.typed.append(number)
            case ast.FormattedValue(value):
                node.value = self._inside(value, site, splits=True)
            case ast.NamedExpr(_, value):
                node.value = self._inside(value, site, splits=False)
            case _ if isinstance(node, _DEFERRED):
                site.deferred += map(self._variable, _free_names(node))
                if self.records_answers:
                    self._comprehension(node)
            case _:
                splits = isinstance(node, ast.List | ast.Tuple | ast.Dict) or _is_text(node)
                for name, child in ast.iter_fields(node):
                    if isinstance(child, ast.expr):
                        setattr(node, name, self._inside(child, site, splits=splits))
                    elif isinstance(child, list):
                        child[:] = [
                            self._inside(one, site, splits=splits) if isinstance(one, ast.expr) else one
                            for one in child
                        ]
        return node


def numbers_typed_in(statement: ast.stmt) -> list[float]:
    """Without their signs, and with those inside its strings."""
    numbers: list[float] = []
    for value in (node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)):
        if isinstance(value, str):
            numbers += map(float, _TYPED_IN_TEXT.findall(value[:_LONGEST_TEXT]))
        elif isinstance(value, int | float) and value < 1e15:
            numbers.append(float(value))
    return numbers


def _blocks(node: ast.With | ast.Try) -> list[list[ast.stmt]]:
    if isinstance(node, ast.With):
        return [node.body]
    return [node.body, node.orelse, node.finalbody, *(handler.body for handler in node.handlers)]


def _is_text(node: ast.expr) -> bool:
    """Whether it joins or fills in a string, so that its operands stay separate numbers."""
    while isinstance(node, ast.BinOp):
        node = node.left
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _copy(node: Any) -> Any:
    return pickle.loads(pickle.dumps(node))  # Several times quicker than `copy.deepcopy`.


def _at(model: ast.stmt | ast.expr, node: Any) -> Any:
    node.lineno, node.col_offset = model.lineno, model.col_offset
    node.end_lineno, node.end_col_offset = model.end_lineno, model.end_col_offset
    return node


def _member(model: ast.stmt | ast.expr, name: str) -> ast.expr:
    # Python reports a method call at the line where its attribute ends, so these nodes span no further lines.
    place = {"lineno": model.lineno, "end_lineno": model.lineno, "col_offset": 0, "end_col_offset": len(name)}
    return ast.Attribute(ast.Name(TRACER, ast.Load(), **place), name, ast.Load(), **place)


def _call(model: ast.stmt | ast.expr, method: str, *arguments: ast.expr) -> ast.expr:
    call: ast.expr = _at(model, ast.Call(_member(model, method), list(arguments), []))
    return call


def _do(model: ast.stmt, method: str, *arguments: ast.expr) -> ast.stmt:
    statement: ast.stmt = _at(model, ast.Expr(_call(model, method, *arguments)))
    return statement


def _unpacked(target: ast.expr) -> Iterator[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        yield from (part for element in target.elts for part in _unpacked(element))
    else:
        yield target.value if isinstance(target, ast.Starred) else target


def _own_nodes(nodes: list[Any]) -> Iterator[ast.AST]:
    """Without those of the functions, classes and comprehensions that are defined among them."""
    for node in nodes:
        yield node
        if not isinstance(node, (*_DEFERRED, *_DEFINITIONS)):
            yield from _own_nodes(list(ast.iter_child_nodes(node)))


def _has(node: ast.AST, kinds: tuple[type, ...]) -> bool:
    return any(isinstance(part, kinds) for part in _own_nodes(list(ast.iter_child_nodes(node))))


def _stored(statements: list[ast.stmt]) -> list[str]:
    names = (part for part in _own_nodes(statements) if isinstance(part, ast.Name))
    return list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store)))


def _free_names(node: ast.expr) -> list[str]:
    parts = list(ast.walk(node))
    names = [part for part in parts if isinstance(part, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {part.arg for part in parts if isinstance(part, ast.arg)}
    return [name for name in dict.fromkeys(name.id for name in names) if name not in own]
