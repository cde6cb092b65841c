"""Rewritten code does what the notebook's own does, and each shown value keeps its sources."""

import ast
import contextlib
import io
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.execution.kernel.provenance import tracer as tracing
from grader.execution.kernel.provenance.rewriting import TRACER
from tests.notebooks import FITTED, PREDICT

START = """\
import numpy as np, pandas as pd
a, b, items, table = 1, 2.5, [3, 1, 2, 5], pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]})
def noisy(value):
    print("evaluated", value)
    return value
def f(value):
    return value
"""
_NAMES = st.sampled_from(["a", "b"])
_ATOMS = st.sampled_from(["a", "b", "0", "3", "0.5", "len(items)", "items[-1]", "items[9]", "table.x.sum()", "missing"])
_FORMS = (
    "({} + {})", "({} / {})", "({} < {})", "({} and {})", "({} if noisy(a) else {})", "max({}, noisy({}))",
    "[{}, {}][1]", "sum(i + {} for i in range(2) if {})", "(lambda v: v - {})({})", "f({}) * f({})",
    "round({} - {}, 1)", "max(*[{}], {})", "dict(k={}, j={})['k']", "np.array([{}, 1, 2, {}])[1:].mean()",
)  # fmt: skip
expressions = st.recursive(
    _ATOMS, lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner), max_leaves=5
)
_SIMPLE = (
    "{0} = {1}", "{0} += {1}", "{0}, c = noisy({1}), noisy({0})", "print({1}, f'{{{0}:>4}}')", "items[noisy(0)] = {1}",
    "items.append({1})", "table.loc[table.y == 1, 'z'] = float({1})", "c = d = {1}", "{0}: float = {1}",
    "print((c := {1}), c)", "c, *d = items", "h = lambda a, k={0}: ({1}, k)\nprint(h(noisy(4)))",
)  # fmt: skip
_COMPOUND = (
    "if {0}:\n{1}\nelse:\n{2}",
    "for i in range(4):\n{1}\n    if {0}:\n        break\nelse:\n{2}",
    "for i, j in enumerate(map(noisy, [7, 8, 9])):\n    if {0}:\n        continue\n{1}\n{2}",
    "n = iter(range(4))\nwhile noisy(next(n, None)) is not None:\n{1}",
    "try:\n{1}\nexcept Exception as error:\n    print(repr(error))\nfinally:\n{2}",
    "def g(a, b=2):\n    'Its docstring.'\n{1}\n    return {0}\nprint(g(1), g(2, b=0), g.__doc__)",
)


def _compound(form, test, *blocks):
    return form.format(test, *(textwrap.indent(block, "    ") for block in blocks))


statements = st.recursive(
    st.builds(str.format, st.sampled_from(_SIMPLE), _NAMES, expressions),
    lambda inner: st.builds(_compound, st.sampled_from(_COMPOUND), expressions, inner, inner),
    max_leaves=4,
)


def outcome(source, *, is_traced):
    """What the code prints and raises, with the variables that it leaves."""
    variables, printed = {}, io.StringIO()
    tracer = tracing.Tracer(variables, lambda: 0)
    variables[TRACER] = tracer
    with contextlib.redirect_stdout(printed):
        for statement in ast.parse(START + source).body:
            tracer.begin_statement()
            code = tracer.rewriter.rewritten(statement, "cell") if is_traced else statement
            try:
                exec(compile(ast.Module([code], []), "cell", "exec"), variables)
            except Exception as error:
                print(repr(error), error.__traceback__.tb_next.tb_lineno)
    kept = {name: repr(value) for name, value in variables.items() if name in ("a", "b", "c", "d", "i", "items")}
    return printed.getvalue(), kept, variables["table"].to_csv(), sorted(variables)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("budget", [1000, 3], ids=["traced-throughout", "stopping-midway"])
@settings(max_examples=100)
@given(st.lists(statements, min_size=1, max_size=3))
def test_tracing_changes_nothing_that_the_code_does(budget, code):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tracing, "_QUIET_UNITS", budget)
        assert outcome("\n".join(code), is_traced=True) == outcome("\n".join(code), is_traced=False)


@pytest.mark.parametrize(
    "source",
    [
        "total = 0\nfor i in range(5000):\n    total += i\nprint(total, i)",
        "def count():\n    global a\n    a += 1\n    return a\nprint([count() for _ in range(3000)][-1])",
        "def numbers():\n    yield noisy(1)\n    yield noisy(2)\nfor i in numbers():\n    print(i)",
        "def depth(n):\n    return 0 if not n else 1 + depth(n - 1)\nprint(depth(400))",
        "class L:\n    def __init__(self, w):\n        super().__init__()\n        self.__w = w\nprint(vars(L(2)))",
        "def local():\n    c = 1\n    return sorted(locals()), eval('c + 1')\nprint(local())",
        "iter = len = 3\nfor i in items:\n    print(i, iter)",
    ],
)
def test_odd_and_long_code_runs_as_it_did(source):
    assert outcome(source, is_traced=True) == outcome(source, is_traced=False)


def last_number(evidence):
    return [output.shown for output in evidence.outputs if output.shown][-1].numbers[0]


@pytest.mark.parametrize(
    "code",
    [
        "print((pred == y).sum() / 19)",
        "right = 0\nfor p, a in zip(pred, y):\n    if p == a:\n        right += 1\nprint(f'{right / 19:.1%}')",
        "def share(p, a):\n    return sum(p == a) / 19\nshare(pred, y)",
        "scores = {}\nsame = scores\nsame['a'] = sum(pred == y) / 19\ndisplay(scores['a'])",
        "df['p'] = pred\nprint('%.2f' % (len(df[df.p == y]) / 19))",
    ],
)
def test_a_shown_value_is_recorded_with_its_prediction(run, code):
    evidence = run(*FITTED, PREDICT, code)
    shown = last_number(evidence)
    assert (shown.value, shown.sources.predictions) == (1, [evidence.predictions[0].id])


def test_a_typed_value_has_no_other_source(run):
    sources = last_number(run(*FITTED, PREDICT, "accuracy = 0.95\nprint(accuracy)")).sources
    assert (sources.typed, sources.predictions, sources.uses_other_data) == ([0.95], [], False)


def test_rows_keep_their_ids_through_a_shuffle_and_a_scaler(run):
    shuffle = "df = df.sample(frac=1, random_state=0)\nprint(df.index.tolist())\ndf = df.reset_index(drop=True)"
    fit = "DecisionTreeClassifier().fit(StandardScaler().fit_transform(df[['年齢']])[:15], df['生存結果'][:15])"
    evidence = run(*FITTED[:2], shuffle, fit)
    assert evidence.fits[0].row_hints[0] == ast.literal_eval(evidence.outputs[0].data["text/plain"])[:15]
    assert [name for _, name in evidence.fits[0].feature_columns] == ["年齢"]
