"""The notebook in a report: saved outputs, formulas, and outputs that are too long."""

import json

import pytest
from bs4 import BeautifulSoup

from grader.analysis.notebook.shown_cells import rerun_cells
from grader.intake.notebook_file import parse_notebook
from grader.notebook import CellOutput
from grader.reporting.notebook_html import notebook_html, outputs_html, source_html
from grader.review.names import masked_cell
from grader.views import ShownCell, ShownOutput
from grader.words import Words
from tests.notebooks import CORRECT, Saved, as_bytes
from tests.reporting.pages import page, rows, text

WORDS = Words("en")
PICTURE = ("display", {"image/png": "AAAA", "text/plain": "<Figure size 640x480 with 1 Axes>"})
OTHER_BYTES = ("display", {"image/png": "BBBB", "text/plain": "<Figure size 1200x800 with 1 Axes>"})
TABLE = '<table class="dataframe"><tr><th>a</th><td>%s</td></tr></table>'


def printed(content, kind="stdout"):
    return kind, {"text/plain": content}


def boxes(label):
    return printed(f"[Text(0.5, 0.75, '{label}')]", "result")


def as_saved(kind, data):
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": data["text/plain"]}
    if kind == "error":
        name, _, value = data["text/plain"].partition(": ")
        return {"output_type": "error", "ename": name, "evalue": value}
    return {"output_type": "display_data", "data": data}


def compared(saved, rerun, source="x", redrawn=()):
    cell = {"cell_type": "code", "source": source, "outputs": [as_saved(*output) for output in saved]}
    notebook = parse_notebook(json.dumps({"cells": [cell]}).encode())
    return rerun_cells(notebook, [CellOutput(1, *output) for output in rerun], redrawn)[0]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def prose(source):
    return parsed(source_html(ShownCell(number=1, kind="markdown", source=source), WORDS))


def shown(*outputs):
    return parsed(outputs_html(ShownCell(number=1, kind="code", source="x", outputs=list(outputs)), WORDS))


ALIKE = {
    "spaces": ([printed("a  1\n\n")], [printed("a"), printed(" 1\n")]),
    "warnings": ([printed("UserWarning: font", "stderr"), printed("1")], [printed("1")]),
    "addresses": ([printed("<Thing at 0x7f12ab34cd56>")], [printed("<Thing at 0x7fffffff0000>")]),
    "timings": ([printed("Wall time: 3 ms\n学習 0.12 秒, 1.5s")], [printed("Wall time: 9 ms\n学習 0.3 秒, 2s")]),
    "logs": ([printed("Mounted at /content/drive\nSaving a.csv to a.csv\n1")], [printed("1")]),
    "numpy": ([printed("0.95", "result")], [printed("np.float64(0.95)", "result")]),
    "pictures": ([boxes("a <= 1"), PICTURE], [boxes("a <= 1"), OTHER_BYTES]),
    "errors": ([printed("NameError: no t", "error")], [printed("t.fit(X)\nNameError: name 't'", "error")]),
    "tables": (
        [("result", {"text/html": f"<div id=df-1>{TABLE % 1}<button>", "text/plain": "a \\\n 1"})],
        [("result", {"text/html": TABLE % 1, "text/plain": "a 1"})],
    ),
    "nothing-saved": ([], [printed("1")]),
}
UNLIKE = {
    "figure": ([printed("0.95"), PICTURE], [printed("0.85"), OTHER_BYTES], ["0.95"]),
    "lost-picture": ([printed("1"), PICTURE], [printed("1")], ["AAAA"]),
    "another-tree": ([boxes("a <= 1"), PICTURE], [boxes("b <= 2"), OTHER_BYTES], ["AAAA"]),
    "failed": ([printed("1"), PICTURE], [printed("NameError: t", "error")], ["1", "AAAA"]),
    "failed-then": ([printed("NameError: t", "error")], [], ["NameError: t"]),
    "table": ([("result", {"text/html": TABLE % 1})], [("result", {"text/html": TABLE % 2})], [TABLE % 1]),
}


@pytest.mark.parametrize("name", ALIKE)
def test_a_saved_output_that_says_the_same_is_not_shown_twice(name):
    assert compared(*ALIKE[name]).saved == []


@pytest.mark.parametrize("name", UNLIKE)
def test_only_what_differs_of_a_saved_output_is_shown(name):
    saved, rerun, expected = UNLIKE[name]
    assert [output.content for output in compared(saved, rerun).saved] == expected


def test_an_installers_log_is_no_difference_but_a_figure_after_it_is():
    log, source = printed("Reading package lists...\n  ━━━ 4.1/4.1 MB\n0.95\n"), "!apt install x\nprint(score)"
    assert [bool(compared([log], [printed(now)], source).saved) for now in ("0.95", "0.85")] == [False, True]


def test_a_picture_that_a_finding_calls_another_tree_is_shown():
    assert [output.content for output in compared([PICTURE], [OTHER_BYTES], redrawn={1}).saved] == ["AAAA"]


def test_both_runs_are_labelled_in_a_check(grade):
    cell = page(grade([*CORRECT, Saved("print(2)", text="3")])).select_one("#cell-6")
    assert text(cell).endswith("Output of the grader's run 2 Output saved in your notebook 3")


def test_saved_outputs_are_sanitised_bounded_and_masked():
    markup = "<script>top.ran = 1</script><img src=x onerror=1>架空"
    huge = ("display", {"image/png": "A" * 4_000_000})
    cell = compared([printed(markup), ("result", {"text/html": markup, "text/plain": "a"}), huge, PICTURE], [])
    html = notebook_html([masked_cell(cell, lambda content: content.replace("架空", "■"))], {}, WORDS)
    assert not parsed(html).select("script, [onerror], [src=x]")
    assert (len(html) < 2000, "too large to show" in html, "base64,AAAA" in html) == (True, True, True)
    assert "架空" not in html


def test_a_notebooks_digest_is_the_one_that_stored_decisions_hold():
    assert parse_notebook(as_bytes(["print(1)"])).digest == "3ac915fe6716"


@pytest.mark.parametrize(
    ("source", "tag", "display"),
    [
        (r"エントロピーは$-\sum_i p_i \log_2 p_i$です", "msub", "inline"),
        (r"$ \frac{9}{15} $", "mfrac", "inline"),
        (r"値は $0.035$ です", "mn", "inline"),
        (r"$7.25 で、$p^2$ は", "msup", "inline"),
        ("$$\n正解率 = \\frac{TP + TN}{N}\n- x\n$$", "mfrac", "block"),
        (r"\(a*b*c^2\)", "msup", "inline"),
        (r"\\(a^2\\)", "msup", "inline"),
        (r"\[\sqrt{2}\]", "msqrt", "block"),
        (r"\begin{align}a &= b \\ c &= d\end{align}", "mtr + mtr", "block"),
        (r"$$\begin{aligned}a &= b \\ c &= d\end{aligned}$$", "mtr + mtr", "block"),
        (r"\begin{eqnarray*}a &=& b \\ c &=& d\end{eqnarray*}", "mtr + mtr", "block"),
        (r"$$a \\ b$$", "mtr + mtr", "block"),
        ("| a |\n|---|\n| $|S_v|$ |", "msub", "inline"),
    ],
)
def test_latex_becomes_mathml(source, tag, display):
    [formula] = prose(source).select("math")
    assert (formula["display"], bool(formula.select(tag))) == (display, True)
    assert not set(formula.text) & set("\\$&")


@pytest.mark.parametrize(
    "source",
    [
        "$7.25 and $8",
        "$ 7.25 and $ 8",
        "7.25$ と 8$",
        "運賃($)と税($)",
        r"$\frac{a}{$",
        r"$\frac{a}$",
        r"$x^$",
        r"$\nosuchcommand a_1 * b_2 * c$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_prices_and_bad_latex_stay_as_they_were_typed(source):
    assert (text(prose(source)), prose(source).select("math")) == (source, [])


def test_markdown_goes_on_around_dollar_signs_and_code_keeps_its_own():
    cell = prose("$5 **and** $6, \\$7, \\[1\\], `$a$`\n\n    $b_1$\n\n```\n$$c$$\n```")
    assert (text(cell), cell.strong.text) == ("$5 and $6, $7, [1], $a$ $b_1$ $$c$$", "and")


def test_a_formula_cannot_link_style_or_stretch_the_page():
    cell = prose(r"$\href{javascript:1}{a} \style{position:fixed}{b} \hspace{9999em} \text{<script>c</script>}$")
    assert [element.attrs for element in cell.math.find_all() if element.attrs] == []
    assert (cell.select("script"), cell.mtext.text) == ([], "<script>c</script>")


def test_a_long_text_keeps_its_start_and_end_and_says_what_lay_between():
    output = ShownOutput(kind="stdout", mime="text/plain", content="".join(f"{number}\n" for number in range(1000)))
    expected = [*map(str, range(40)), "… (lines left out: 940) …", *map(str, range(980, 1000))]
    assert shown(output).pre.text.splitlines() == expected
    one_line = output.model_copy(update={"content": "a" + "." * 9998 + "z"})
    assert shown(one_line).pre.text.replace(".", "").splitlines() == ["a", "… (characters left out: 4,000) …", "z"]


def test_a_long_table_and_a_flood_of_outputs_are_cut_in_the_middle():
    body = "".join(f"<tr><td>{number}</td></tr>" for number in range(500))
    table = rows(shown(ShownOutput(kind="result", mime="text/html", content=f"<table>{body}</table>")))
    assert (table[39:42], table[-1]) == ([["39"], ["… (rows left out: 440) …"], ["480"]], ["499"])
    flood = [ShownOutput(kind="display", mime="text/plain", content=str(number)) for number in range(500)]
    assert [pre.text for pre in shown(*flood).select("pre")][7:10] == ["7", "… (outputs left out: 488) …", "496"]
    assert len(shown(*flood[:40]).select("pre")) == 40
