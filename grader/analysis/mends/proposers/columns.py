"""Edits to which columns a model is given, and to the values that are typed into them."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, base_name, column_picks, keyword, literal, receiver
from grader.analysis.notebook.announcements import section_of
from grader.text import as_number


def leave_out_the_column(mistake: Mistake) -> Iterator[Edit]:
    names, stages = mistake.details("column"), mistake.run.evidence.stages.values()
    holders = {stage.variable for stage in stages if set(names) <= set(stage.names)}
    holders = holders or {name for one in mistake.program.statements if one.calls("DataFrame") for name in one.binds}
    in_the_cell = mistake.program.in_cell(mistake.found.cell)
    for statement in sorted(mistake.suspects, key=lambda one: one not in in_the_cell):
        for picked in _picked(statement):
            yield from (statement.remove(one, picked.elts) for one in picked.elts if literal(one) in names)
        for dropped in _dropped(statement):
            yield statement.replace(dropped, statement.spelled([*_names(dropped), *names]))
            yield statement.replace(dropped, statement.spelled(names if isinstance(dropped, ast.List) else names[0]))
        indexed = [one.value for one in statement.nodes(ast.Subscript)]
        indexed += [one.value for one in statement.nodes(ast.Attribute) if one.attr in ("iloc", "loc", "drop")]
        is_of_features = statement.writes and not statement.calls("groupby") and not _dropped(statement)
        labels = [call.args[1] for call in statement.calls("fit", "train_test_split") if call.args[1:]]
        for table in (
            one for one in statement.loads if one.id in holders and one not in (*indexed, *labels) and is_of_features
        ):
            yield statement.wrap(table, "", f".drop(columns={statement.spelled(names if names[1:] else names[0])})")
        yield from _other_ranges(statement, wider=False)


def take_in_the_column(mistake: Mistake) -> Iterator[Edit]:
    names = mistake.details("column")
    for statement in mistake.suspects:
        for picked in (one for one in _picked(statement) if not set(names) <= set(_names(one))):
            repeats = [one for at, one in enumerate(picked.elts) if literal(one) in _names(picked)[:at]]
            yield from (statement.replace(one, statement.spelled(names[0])) for one in repeats)
            yield statement.wrap(picked.elts[-1], "", f", {statement.spelled(names)[1:-1]}")
        for dropped in (one for one in _dropped(statement) if isinstance(one, ast.List)):
            yield from (statement.remove(one, dropped.elts) for one in dropped.elts if literal(one) in names)
        for call in statement.calls("select_dtypes"):  # It drops the columns of words, which only needed coding.
            yield statement.replace(call, f"pd.get_dummies({statement.text(receiver(call))})")
        yield from _other_ranges(statement, wider=True)


def pick_the_required_columns(mistake: Mistake) -> Iterator[Edit]:
    """The assignment names them, and so does the finding."""
    wanted, known = mistake.required_attributes, mistake.task.dataset.attributes if mistake.task else ()
    is_the_lectures = mistake.found.code != "wrong-features"
    places = [known.index(attribute) for attribute in wanted]
    if not places:
        return
    is_a_range = places == list(range(places[0], places[-1] + 1))
    positions = f"{places[0]}:{places[-1] + 1}" if is_a_range else str(places)
    names = list(map(mistake.name_for, wanted))
    for statement in lectures_columns(mistake) if is_the_lectures else mistake.suspects:
        yield from (statement.replace(picked, statement.spelled(names)) for picked in _picked(statement))
        for columns in column_picks(statement):
            if isinstance(columns, ast.Slice | ast.List):
                yield statement.replace(columns, str(places) if isinstance(columns, ast.List) else positions)
        singles = [one for one in column_picks(statement) if isinstance(literal(one), int)]
        if len(singles) == len(places):
            yield together([statement.replace(one, str(place)) for one, place in zip(singles, places, strict=True)])
        for whole in (one for one in statement.nodes(ast.Attribute) if one.attr == "data" and statement.targets):
            if not column_picks(statement) and not statement.calls("DataFrame"):
                yield statement.wrap(whole, "", f"[:, {positions}]")
        for table in (one for one in statement.loads if one.id in _whole_tables(mistake, names) and statement.writes):
            if not _picked(statement) and not statement.calls("drop"):
                yield statement.wrap(table, "", f"[{statement.spelled(names)}]")
        if statement.calls("drop") and statement.targets and statement.value:
            yield statement.replace(statement.value, f"{base_name(statement.value)}[{statement.spelled(names)}]")


def lectures_columns(mistake: Mistake) -> list[Statement]:
    """Where the assignment's own cells pick the columns of the lecture's example again, from the same table."""
    if mistake.found.variant != "stale" or not mistake.required_attributes:
        return []
    own = (one for one in mistake.suspects if section_of(mistake.run.notebook, one.cell.number) == "assignment")
    return [one for one in own if one.targets and (_picked(one) or column_picks(one))]


def _whole_tables(mistake: Mistake, names: list[str]) -> set[str]:
    return {stage.variable for stage in mistake.run.evidence.stages.values() if set(names) < set(stage.names)}


def name_the_columns_in_order(mistake: Mistake) -> Iterator[Edit]:
    """A table is given its columns' names in another order than the data has."""
    known = mistake.task.dataset.attributes if mistake.task else ()
    for statement in mistake.suspects:
        for typed in (one for one in statement.nodes(ast.List) if one not in _picked(statement) or statement.targets):
            names = _names(typed)
            own = [next((name for name in names if attribute.is_called(name)), "") for attribute in known]
            own = list(filter(None, own))
            if "columns" in statement.text() and own[2:] and sorted(own) == sorted(names[: len(own)]):
                yield statement.replace(typed, statement.spelled([*own, *names[len(own) :]]))


def predict_the_target(mistake: Mistake) -> Iterator[Edit]:
    if not mistake.task:
        return
    target = mistake.name_for(mistake.task.dataset.target)
    used = [*mistake.details("column"), *(attribute.name for attribute in mistake.attributes("attribute"))]
    for statement in mistake.suspects:
        # The features are usually picked in the same cell, with the same two names.
        cell = [one for one in mistake.suspects if one.cell is statement.cell and not one.nodes(ast.Dict)]
        for name in dict.fromkeys(
            node.value for node in statement.strings() if node.value in used and statement in cell
        ):
            exchanged = {name: target, target: name}
            both = [(one, node) for one in cell for node in one.strings() if node.value in exchanged]
            edits = [together([one.replace(node, one.spelled(exchanged[str(node.value)])) for one, node in both])]
            edits.append(
                together(
                    [
                        statement.replace(node, statement.spelled(target))
                        for node in statement.strings()
                        if node.value == name
                    ]
                )
            )
            is_picked_alone = any(_picked(one) for one in cell) and all(node.value != target for _, node in both)
            yield from edits[is_picked_alone:]
        for column in (one for one in column_picks(statement) if isinstance(literal(one), int)):
            yield from (statement.replace(column, end) for end in ("0", "-1"))


def order_the_columns_alike(mistake: Mistake) -> Iterator[Edit]:
    """Two lists name the same columns, or nearly. The later one is to follow the earlier."""
    fitted = [one.text(call.args[0]) for one, call in mistake.calls("fit") if call.args]
    for statement, call in mistake.calls("predict", "score") if mistake.found.variant == "order" else ():
        if call.args and not isinstance(call.args[0], ast.Name) and not _picked(statement):
            yield from (statement.replace(call.args[0], table) for table in fitted[:1] if "train" not in table)
    lists = [(one, picked) for one in sorted(mistake.suspects, key=lambda one: one.order) for picked in _picked(one)]
    for at, (statement, picked) in enumerate(lists):
        for names in (_names(earlier) for _, earlier in lists[:at]):
            if len(set(names) ^ set(_names(picked))) <= 2:
                yield statement.replace(picked, statement.spelled(names))


def code_the_levels_alike(mistake: Mistake) -> Iterator[Edit]:
    """The same words get other numbers for the test rows, or classes get each other's names."""
    tables = [(one, table) for one in mistake.suspects for table in one.nodes(ast.Dict) if not one.calls("DataFrame")]
    for statement, table in tables:
        if len(table.values) == 2 and literal(table):
            yield statement.exchange(*table.values)


def spell_the_levels(mistake: Mistake) -> Iterator[Edit]:
    """`map` loses each value that is not spelled as one of its keys, or that gets the same code as another."""
    dataset = mistake.task.dataset if mistake.task else None
    levels = [level.name for one in (dataset.attributes if dataset else ()) for level in one.levels]
    levels += [word for stage in mistake.run.evidence.stages.values() for words in stage.vocabularies for word in words]
    for statement in (one for one in mistake.suspects if not one.calls("DataFrame")):
        compared = [side for test in statement.nodes(ast.Compare) for side in test.comparators]
        for keys in [*([key for key in table.keys if key] for table in statement.nodes(ast.Dict)), compared]:
            unknown = [key for key in keys if isinstance(literal(key), str) and literal(key) not in levels]
            meant = [(key, _level_meant(literal(key), levels, mistake)) for key in unknown]
            yield together([statement.replace(key, statement.spelled(level)) for key, level in meant if level])
        named = [one for one in (dataset.attributes if dataset else ()) if one.mention_in(statement.text())]
        for table in statement.nodes(ast.Dict):
            for own in ([level.name for level in one.levels] for one in named if len(one.levels) == len(table.keys)):
                if set(own).isdisjoint(map(literal, table.keys)):  # They are in another language.
                    yield together(
                        [
                            statement.replace(key, statement.spelled(name))
                            for key, name in zip(table.keys, own, strict=True)
                            if key
                        ]
                    )
            if [literal(value) for value in table.values] in ([0, 0], [1, 1]):
                yield statement.replace(table.values[1], str(1 - literal(table.values[1])))


def _level_meant(word: str, levels: list[str], mistake: Mistake) -> str:
    attributes = mistake.task.dataset.attributes if mistake.task else ()
    named = (level.name for one in attributes for level in one.levels if level.mention_in(word))
    return next(named, "") or next(iter(get_close_matches(word.casefold(), levels, 1)), "")


def retype_the_value(mistake: Mistake) -> Iterator[Edit]:
    """The assignment gives the table, so the right value is no answer."""
    if not mistake.task or not (right := mistake.detail("value")):
        return
    row, is_a_number, found = int(mistake.detail("row")), as_number(right) is not None, []
    attributes = [*mistake.task.dataset.attributes, mistake.task.dataset.target]
    [attribute] = mistake.attributes("attribute")
    for statement in mistake.program.in_cell(mistake.found.cell):
        tables: list[tuple[ast.expr, list[ast.expr]]] = [(one, one.elts) for one in statement.nodes(ast.List)]
        for table, entries in [*tables, *((one, one.values) for one in statement.nodes(ast.Dict))]:
            if len(entries) != mistake.task.dataset.size:
                continue
            entry = entries[row]
            is_named = mistake.detail("column") in statement.cell.source[: statement.span(table)[0]][-20:]
            values = [node for node in ast.walk(entry) if isinstance(node, ast.Constant)]
            values = [node for node in values if isinstance(node.value, str) != is_a_number]
            agreement = sum(literal(one) == value for one, value in zip(entries, attribute.values, strict=True))
            for node in values:
                is_in_its_place = getattr(entry, "elts", [])[attributes.index(attribute) :][:1] == [node]
                likeness = SequenceMatcher(None, str(node.value), right).ratio()
                edit = statement.replace(node, right if is_a_number else statement.spelled(right))
                found.append(((is_named or is_in_its_place, agreement, likeness), edit))
    yield from (edit for _, edit in sorted(found, key=lambda pair: pair[0], reverse=True)[:2])


def _names(node: ast.AST) -> list[str]:
    value = literal(node)
    return [name for name in (value if isinstance(value, list) else [value]) if isinstance(name, str)]


def _dropped(statement: Statement) -> list[ast.expr]:
    given = (
        named.value if (named := keyword(call, "columns")) else next(iter(call.args), None)
        for call in statement.calls("drop")
    )
    return [one for one in given if one and _names(one)]


def _picked(statement: Statement) -> list[ast.List]:
    """Lists of names that choose columns, here or through a variable."""
    picks = [
        part.slice.elts[-1] if isinstance(part.slice, ast.Tuple) else part.slice
        for part in statement.nodes(ast.Subscript)
    ]
    lists = (one for one in (*picks, statement.value) if isinstance(one, ast.List))
    return [one for one in lists if one.elts and len(set(_names(one))) >= len(one.elts) - 1 and _names(one)]


def _other_ranges(statement: Statement, *, wider: bool) -> Iterator[Edit]:
    """A range of columns that is one too long or too short, at either end."""
    step = 1 if wider else -1
    for part in (one for one in column_picks(statement) if isinstance(one, ast.Slice)):
        low, high = literal(part.lower) or 0, literal(part.upper) or 0
        if isinstance(low, int) and isinstance(high, int):
            for start, end in ((low, high + step), (low - step, high), (low + 1, high + 1)):
                if start >= 0 and (part.upper or end <= 0):
                    yield statement.replace(part, f"{start or ''}:{end or ''}")
