"""Edits for a cell that fails."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches

from grader.analysis.mends.edits import Edit, Replacement, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, base_name, called, keyword, literal

_CODE_AND_TEXT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|#.*)|[^\x00-\x7f]""")
_PUNCTUATION = {"、": ",", "。": ".", "“": '"', "”": '"', "‘": "'", "’": "'", "「": "[", "」": "]", "−": "-"}
_OF_SYNTAX = ("SyntaxError", "IndentationError", "TabError")
_MOST_PLACES = 60


def correct_the_spelling(mistake: Mistake) -> Iterator[Edit]:
    """The run recorded the name that was not found, and the closest ones that exist."""
    if not (failure := mistake.failure) or not failure.unknown:
        return
    cell = mistake.run.notebook.cell(failure.cell)
    for name in failure.alternatives:
        start = max(0, cell.source.find(failure.line))
        places = [found.span() for found in re.finditer(rf"(?<!\w){re.escape(failure.unknown)}(?!\w)", cell.source)]
        places = [place for place in places if place[0] >= start]
        for chosen in (places, places[:1]):
            yield Edit(tuple((cell.number, Replacement(*place, name)) for place in chosen))


def retype_in_half_width(mistake: Mistake) -> Iterator[Edit]:
    if (failure := mistake.failure) and failure.name in _OF_SYNTAX:
        found = _CODE_AND_TEXT.finditer(mistake.run.notebook.cell(failure.cell).source)
        wide = (one for one in found if not one[1] and not one[0].isidentifier())
        plain = (
            Replacement(*one.span(), _PUNCTUATION.get(one[0], unicodedata.normalize("NFKC", one[0]))) for one in wide
        )
        yield Edit(tuple((failure.cell, one) for one in plain))


def correct_the_syntax(mistake: Mistake) -> Iterator[Edit]:
    """Most of these do not parse, and are dropped without a run."""
    if not (failure := mistake.failure) or failure.name not in _OF_SYNTAX:
        return
    source = mistake.run.notebook.cell(failure.cell).source

    def edit(start: int, end: int, code: str) -> Edit:
        return Edit(((failure.cell, Replacement(start, end, code)),))

    lines = list(re.finditer(r"^([ \t]*)(\S.*?)[ \t]*(?:#[^'\"\n]*)?$", source, re.M))
    at = next((at for at, line in enumerate(lines) if line[2] in failure.line), 0)
    indents = dict.fromkeys([*(line[1] for line in reversed(lines[:at])), *(line[1] for line in lines[at:]), "    "])
    for line in lines[at : at + 1] if failure.name != "SyntaxError" else ():
        yield from (edit(*line.span(1), indent) for indent in indents)
    for line in (*lines[at : at + 1], *lines[max(0, at - 1) : at], *lines[at + 1 :][:_MOST_PLACES]):
        start, end = line.span(2)
        yield from (edit(end, end, ending) for ending in (":", ")", "]", "}", ",", "})", "'", '"'))
        yield edit(end - 1, end, "")
        closers = [start + found.start() for found in re.finditer(r"[)\],]", line[2])][-_MOST_PLACES:]
        yield from (edit(place, place, sign) for place in reversed(closers) for sign in ("]", "'", '"'))
        yield from (
            edit(start + found.start(), start + found.start(), ",")
            for found in re.finditer(r"(?<=[\w'\")\]]) +(?=[\w'\"])", line[2])
        )
        if found := re.match(r"(?:if|elif|while) [^=]*[^=!<>](=)[^=]", line[2]):
            yield edit(start + found.start(1), start + found.end(1), "==")


def correct_the_call(mistake: Mistake) -> Iterator[Edit]:
    """A pair of brackets or an axis is missing, or an attribute is called."""
    message = mistake.failure.message if mistake.failure else ""
    for statement in mistake.quoted:
        for call in statement.calls("drop") if "not found in axis" in message else ():
            if not keyword(call, "axis", "columns") or literal(getattr(keyword(call, "axis"), "value", None)) == 0:
                yield statement.set_keyword(call, "axis", "1")
        for part in statement.nodes(ast.Subscript):
            if isinstance(part.slice, ast.Tuple) and all(isinstance(literal(one), str) for one in part.slice.elts):
                yield statement.wrap(part.slice, "[", "]")
        for call in statement.calls() if "not callable" in message else ():
            if not call.args and not call.keywords:
                yield statement.replace(call, statement.text(call.func))


def correct_the_setting(mistake: Mistake) -> Iterator[Edit]:
    """scikit-learn's error names the setting, and the words that it allows. A number may stand in quotes."""
    message = mistake.failure.message if mistake.failure else ""
    allowed = re.findall(r"'(\w+)'", message.partition("among")[2].partition("Got")[0])
    for statement in mistake.suspects:
        for given in (one for one in statement.nodes(ast.keyword) if f"'{one.arg}' parameter of" in message):
            place, node = mistake.program.origins(statement, given.value)[0]
            if isinstance(value := literal(node), str):
                closest = get_close_matches(value.casefold(), allowed, 1)
                yield place.replace(node, place.spelled(closest[0]) if closest else value)


def give_it_rows(mistake: Mistake) -> Iterator[Edit]:
    """scikit-learn wants a row for each value. The edit goes where the values are made, if that is near."""
    if mistake.detail("cause") != "shape":
        return
    for statement in mistake.quoted:
        for given in (
            call.args[0]
            for call in statement.calls(
                "fit", "predict", "score", "fit_predict", "fit_transform", "transform", "score_samples"
            )
            if call.args
        ):
            for place, value in mistake.program.origins(statement, given):
                if isinstance(value, ast.Subscript) and isinstance(literal(value.slice), str):
                    yield place.wrap(value.slice, "[", "]")
                elif isinstance(value, ast.List) and statement.calls("predict"):
                    yield place.wrap(value, "[", "]")
                elif isinstance(value, ast.List):
                    yield place.wrap(value, "np.array(", ").reshape(-1, 1)")
                else:
                    yield place.wrap(value, "", ".reshape(-1, 1)")


def make_it_an_array(mistake: Mistake) -> Iterator[Edit]:
    for statement in mistake.suspects if mistake.detail("cause") == "list" else ():
        if statement.targets and isinstance(statement.value, ast.List) and statement.value.elts:
            yield statement.wrap(statement.value, "np.array(", ")")


def take_its_values(mistake: Mistake) -> Iterator[Edit]:
    """A DataFrame is indexed as an array is."""
    for statement in (
        mistake.quoted if mistake.failure and mistake.failure.name in ("InvalidIndexError", "KeyError") else ()
    ):
        for part in (one for one in statement.nodes(ast.Subscript) if isinstance(one.slice, ast.Tuple)):
            yield from (
                place.wrap(table, "", ".values") for place, table in mistake.program.origins(statement, part.value)
            )


def code_the_words(mistake: Mistake) -> Iterator[Edit]:
    if mistake.detail("cause") != "text-column":
        return
    for statement, call in mistake.calls("train_test_split", "fit"):
        for place, value in mistake.program.origins(statement, call.args[0]) if call.args else ():
            if called(value) != "train_test_split" and not (
                isinstance(value, ast.Name) and called(call) == "fit" and any(mistake.calls("train_test_split"))
            ):
                yield place.wrap(value, "pd.get_dummies(", ")")


def made_for_another_table(mistake: Mistake) -> Statement | None:
    """The statement that makes the column which the failing one misses, as for the training table alone."""
    failure = mistake.failure
    missing = re.findall(r"'([^']+)'", failure.message) if failure and failure.name == "KeyError" else []
    for statement in (
        one for one in mistake.program.statements if mistake.quoted and one.order < mistake.quoted[0].order
    ):
        made = (
            part for part in statement.targets if isinstance(part, ast.Subscript) and literal(part.slice) in missing
        )
        tables = (mistake.program.definition(name, mistake.quoted[0]) for name in mistake.quoted[0].reads)
        is_there_yet = all(one.cell.number <= statement.cell.number for one in tables if one and one.calls("read_csv"))
        if is_there_yet and any(base_name(part) not in mistake.quoted[0].reads for part in made):
            return statement
    return None


def make_the_column_there_too(mistake: Mistake) -> Iterator[Edit]:
    if (example := made_for_another_table(mistake)) and not example.lines[1:]:
        own = re.escape(base_name(example.targets[0]))
        for table in dict.fromkeys(map(base_name, mistake.quoted[0].nodes(ast.Subscript))):
            yield example.insert_after(re.sub(rf"\b{own}\b", table, example.text()))


def prepare_it_like_the_others(mistake: Mistake) -> Iterator[Edit]:
    """A line that fills or codes one column is repeated for the column, or the table, that the error is about."""
    columns = mistake.failure.columns if mistake.failure else []
    functions = ("fillna",) if mistake.detail("cause") == "gaps" else ("map", "replace", "fit_transform")
    tables = [
        name for one in mistake.suspects for name in sorted(one.reads) if name in mistake.program.variables_at(one)
    ]
    tables = [
        name
        for name in dict.fromkeys(tables)
        if any(called(one.value).startswith("read_") for one in mistake.program.writers(name, mistake.quoted[0]))
    ]
    for loop in (one for one in mistake.program.statements if isinstance(one.node, ast.For) and columns):
        if any(one.calls(*functions) for one in mistake.program.body(loop)):
            named = [one for one in loop.nodes(ast.List) if isinstance(literal(one), list) and one.elts]
            yield from (loop.wrap(one.elts[-1], "", f", {loop.spelled(columns)[1:-1]}") for one in named)
    examples = [
        one
        for one in mistake.program.statements
        if one.calls(*functions) and one.strings() and one.targets and not one.lines[1:]
    ]
    for example in (
        sorted(examples, key=lambda one: (one.strings()[0].value not in columns, -one.order))
        if len(columns) == 1
        else ()
    ):
        own_table, own_column = base_name(example.targets[0]), example.text(example.strings()[0])
        code = example.text().replace(own_column, example.spelled(columns[0]))
        for table in [own_table] if example.parent else tables:
            yield example.insert_after(re.sub(rf"\b{re.escape(own_table)}\b", table, code))


def hides_a_function(mistake: Mistake) -> Statement | None:
    """The assignment that gave a value the name of a function which the failing statement calls."""
    is_no_function = mistake.failure and "not callable" in mistake.failure.message
    for statement in mistake.quoted[:1] if is_no_function else ():
        for name in (call.func.id for call in statement.calls() if isinstance(call.func, ast.Name)):
            made = mistake.program.definition(name, statement)
            if made and name in map(made.text, made.targets) and not isinstance(made.value, ast.Lambda):
                return made
    return None


def rename_the_variable(mistake: Mistake) -> Iterator[Edit]:
    if made := hides_a_function(mistake):
        later = [one for one in mistake.program.in_cell(made.cell.number) if one.order >= made.order]
        for name in made.binds & mistake.quoted[0].called:
            uses = [(one, node) for one in later for node in one.nodes(ast.Name) if node.id == name]
            values = ((one, node) for one, node in uses if all(call.func is not node for call in one.calls()))
            yield together([one.replace(node, f"my_{name}") for one, node in values])
