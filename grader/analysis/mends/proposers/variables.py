"""Another variable was meant, or two things have changed places."""

import ast
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, base_name, called, literal
from grader.analysis.notebook.calls import names_test_rows, names_training_rows

_MOST_READERS = 12
_LIKELY, _POSSIBLE = 2.4, 1.2
"""Levels of `_likelihood`. A likely variable is tried before the edits that suit the mistake's kind."""
_MISTYPED = 0.75
"""How alike two names are where one is a slip for the other."""
_ONLY_SHOWS = {"print", "display", "head", "tail", "len", "describe", "info", "round", "format"}
_KINDS = {
    "file": ("read_csv", "read_excel", "load_iris"),
    "prediction": ("predict", "fit_predict", "predict_proba", "labels_"),
    "fit": ("fit", "polyfit", "minimize", "lstsq", "linregress"),
}
_TAKES_A_PAIR = ("fit", "polyfit", "lstsq", "linregress", "score", "train_test_split", "polyval", "scatter", "plot")


def use_the_new_variable(mistake: Mistake) -> Iterator[Edit]:
    """The student made a value for this place, and left the old name standing."""
    return (edit for likelihood, edit in _substitutions(mistake) if likelihood >= _LIKELY)


def use_another_variable(mistake: Mistake) -> Iterator[Edit]:
    return (edit for likelihood, edit in _substitutions(mistake) if _POSSIBLE <= likelihood < _LIKELY)


def _substitutions(mistake: Mistake) -> list[tuple[float, Edit]]:
    program, rated = mistake.program, []
    for distance, reader in enumerate(mistake.suspects[:_MOST_READERS]):
        variables = program.variables_at(reader) | program.functions_at(reader)
        best: dict[str, tuple[float, str]] = {}
        for name, other in itertools.product(sorted(reader.reads & variables.keys()), variables):
            if other in reader.reads or not _could_stand_for(name, other, reader, mistake):
                continue
            likelihood = _likelihood(name, other, variables, mistake) - distance / 20
            best[name] = max(best.get(name, (_LIKELY, "")), (likelihood, other))
            rated.append((likelihood, _renamed([reader], name, other)))
            # The old name may stand in the next lines too.
            alike = [one for one in program.in_cell(reader.cell.number) if name in one.reads - one.binds]
            rated.append(
                (likelihood - 0.01, _renamed([one for one in alike if one.order > variables[other].order], name, other))
            )
        if len({other for _, other in best.values()} - {""}) > 1:  # As the features and the labels are.
            edits = [_renamed([reader], name, other) for name, (_, other) in best.items() if other]
            rated.append((max(best.values())[0] + 0.01, together(edits)))
    return sorted(rated, key=lambda pair: -pair[0])


def _could_stand_for(name: str, other: str, reader: Statement, mistake: Mistake) -> bool:
    """Where both tables were recorded, the other must be as wide, and have the columns that are taken from it."""
    changed = re.sub(rf"\b{re.escape(name)}\b", other, reader.text(reader.value))
    beside = (one for one in mistake.program.in_cell(reader.cell.number) if one.targets and reader.targets)
    if any(one.text(one.value) == changed for one in beside):  # Two variables would hold the same.
        return False
    stages = {stage.variable: stage for stage in mistake.run.evidence.stages.values()}
    if name not in stages or other not in stages:
        return True
    taken = [literal(part.slice) for part in reader.nodes(ast.Subscript) if base_name(part) == name]
    columns = {
        column for one in taken for column in (one if isinstance(one, list) else [one]) if isinstance(column, str)
    }
    return columns <= set(stages[other].names) and bool(stages[name].columns[1:]) == bool(stages[other].columns[1:])


def retype_the_name(mistake: Mistake) -> Iterator[Edit]:
    """A new value is never used, since its name is mistyped."""
    return _renamings(mistake, _MISTYPED)


def give_it_the_old_name(mistake: Mistake) -> Iterator[Edit]:
    """A new value is never used, and several cells or a function go on reading the old one."""
    return _renamings(mistake, 0)


def _renamings(mistake: Mistake, least_likeness: float) -> Iterator[Edit]:
    program = mistake.program
    edits: dict[int, dict[str, tuple[float, Edit]]] = defaultdict(dict)
    for reader in mistake.suspects[:_MOST_READERS]:
        variables = program.variables_at(reader)
        for name, other in itertools.product(sorted(reader.reads & variables.keys()), variables):
            made, old = variables[other], variables[name]
            is_left_over = (
                old.order < made.order and name not in made.reads and old.cell not in (made.cell, reader.cell)
            )
            if _likeness(name.casefold(), other.casefold()) < least_likeness or (least_likeness and name in other):
                continue
            # With a name such as `data2`, the student meant to tell the two apart.
            if is_left_over and (name in other) == bool(reader.function) and not program.users(other, made):
                edit = together([made.replace(node, name) for node in made.nodes(ast.Name) if node.id == other])
                likelihood, own = _likelihood(name, other, variables, mistake), edits[made.cell.number]
                if likelihood > own.get(other, (_LIKELY,))[0]:
                    own[other] = likelihood, edit
    return (together([edit for _, edit in own.values()]) for own in edits.values())


def _renamed(readers: list[Statement], name: str, other: str) -> Edit:
    return together([one.replace(node, other) for one in readers for node in one.loads if node.id == name])


def _likelihood(name: str, other: str, variables: dict[str, Statement], mistake: Mistake) -> float:
    """How much speaks for `other` having been meant. Each sign counts up to 1."""
    old, new = variables[name], variables[other]
    are_twins = names_test_rows(name) != names_test_rows(other) or names_training_rows(name) != names_training_rows(
        other
    )
    if _kind(old) != _kind(new) or old is new or _kind(new) == "file" or are_twins:
        return 0
    users = mistake.program.users(other, new)
    is_idle = all(isinstance(one.node, ast.Expr) and one.called <= _ONLY_SHOWS for one in users)
    is_graded = _kind(new) == "fit" and any(other in one.writes for one in mistake.fitting)
    is_newer = new.order > old.order
    made_alike = max(_likeness(old.text(old.value)[:80], new.text(new.value)[:80]), is_idle and name in new.reads)
    use = 1.5 if is_graded or not users or _kind(new) == "function" else is_idle
    return use * (1 if is_newer else 0.4) + 0.7 * is_newer + made_alike + _likeness(name, other)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _kind(definition: Statement) -> str:
    if (value := definition.value) is None:
        return "function"
    name = value.attr if isinstance(value, ast.Attribute) else called(value)
    if name.endswith(("score", "error")) or isinstance(literal(value), int | float):
        return "number"
    is_an_estimator = name[:1].isupper() and name not in ("DataFrame", "Series")
    return "fit" if is_an_estimator else next((kind for kind, names in _KINDS.items() if name in names), "data")


def use_the_idle_variable(mistake: Mistake) -> Iterator[Edit]:
    """A value that is made and never used belongs in the call that draws or predicts."""
    for statement, call in mistake.calls("plot", "predict"):
        variables = mistake.program.variables_at(statement)
        idle = [
            name for name, made in variables.items() if len(made.targets) == 1 and not mistake.program.users(name, made)
        ]
        for name in sorted(idle, key=lambda name: -variables[name].order)[:2]:
            yield from (statement.replace(given, name) for given in call.args[called(call) == "plot" :][:1])


def exchange_the_arguments(mistake: Mistake) -> Iterator[Edit]:
    for statement, call in mistake.calls():
        is_a_metric = called(call).endswith(("_score", "_matrix", "_report", "crosstab", "from_predictions"))
        takes_a_pair = is_a_metric if mistake.found.code.startswith("metric") else called(call) in _TAKES_A_PAIR
        if call.args[1:] and (takes_a_pair or called(call) in mistake.program.functions_at(statement)):
            yield statement.exchange(*call.args[:2])


def return_them_in_order(mistake: Mistake) -> Iterator[Edit]:
    """A function returns its values in another order than they are unpacked in."""
    for statement in (one for one in mistake.suspects if isinstance(one.node, ast.Return)):
        values = statement.value.elts if isinstance(statement.value, ast.Tuple) else []
        yield from (statement.exchange(*pair) for pair in reversed(list(itertools.pairwise(values))))


def exchange_all_arguments(mistake: Mistake) -> Iterator[Edit]:
    """One slip is often copied into each of a cell's metrics."""
    calls = [
        (one, call) for one in mistake.program.in_cell(mistake.found.cell) for call in one.calls() if call.args[1:]
    ]
    for statement, call in (pair for pair in calls if pair[0] in mistake.quoted and called(pair[1]) != "print"):
        arguments = list(map(statement.text, call.args[:2]))
        yield together(
            [one.exchange(*own.args[:2]) for one, own in calls if [*map(one.text, own.args[:2])] == arguments]
        )


def exchange_the_results(mistake: Mistake) -> Iterator[Edit]:
    """Two values are unpacked, or picked by position, the wrong way round."""
    unpacking = (one for one in mistake.suspects if len(one.targets) == 2 and not isinstance(one.value, ast.Tuple))
    yield from (one.exchange(*one.targets) for one in unpacking if not one.calls("subplots", "enumerate", "load_iris"))
    # The points are more often right than what is drawn over them, so the cell's later lines come first.
    for statement in sorted(mistake.suspects, key=lambda one: (one.cell.number != mistake.found.cell, -one.order)):
        near = [one for one in mistake.program.in_cell(statement.cell.number) if abs(one.order - statement.order) <= 1]
        for readers in ([statement], [one for one in near if one in mistake.suspects and one.targets]):
            picks = [(one, position) for one in readers for position in _positions(one)]
            if {literal(position) for _, position in picks} == {0, 1}:
                yield together([one.replace(position, str(1 - literal(position))) for one, position in picks])


def _positions(statement: Statement) -> list[ast.expr]:
    """Each typed 0 or 1 that picks an item or a column."""
    last = (
        one.slice.elts[-1] if isinstance(one.slice, ast.Tuple) else one.slice for one in statement.nodes(ast.Subscript)
    )
    return [position for position in last if literal(position) in (0, 1)]


def compare_with_the_labels(mistake: Mistake) -> Iterator[Edit]:
    """One side is compared with itself, or the predictions with the labels of other rows."""
    splits = [one for one, _ in mistake.calls("train_test_split") if len(one.targets) == 4]
    labels = [one.text(one.targets[3]) for one in splits[:1]]
    labels += [statement.text(call.args[1]) for statement, call in mistake.calls("fit") if call.args[1:]][:1]
    for statement, call in mistake.calls():
        if call.args[1:] and called(call).endswith(("score", "_matrix", "_report")):
            first, second = map(statement.text, call.args[:2])
            made = mistake.program.variables_at(statement)
            predictions = [name for name in made if _kind(made[name]) == "prediction"]
            if first == second and first not in predictions:
                yield from (statement.replace(call.args[1], name) for name in reversed(predictions))
            elif first == second or mistake.found.variant == "other-labels":
                yield from (statement.replace(call.args[called(call) == "score"], name) for name in labels)


def exchange_the_labels(mistake: Mistake) -> Iterator[Edit]:
    """The words for two axes, or for two printed values."""
    cell = mistake.program.in_cell(mistake.found.cell)
    axes = [
        (one, call) for one in cell for call in one.calls("xlabel", "ylabel", "set_xlabel", "set_ylabel") if call.args
    ]
    if len(axes) == 2:
        (one, across), (other, up) = axes
        yield one.replace(across.args[0], other.text(up.args[0])) + other.replace(up.args[0], one.text(across.args[0]))
    for statement in cell:
        for call in statement.calls("DataFrame"):
            if len(sides := [one.value for one in call.keywords if one.arg in ("index", "columns")]) == 2:
                yield statement.exchange(*sides)
    shown = [(one, call) for one in cell for call in one.calls("print") if _computed(one, call)]
    for (one, first), (other, second) in itertools.pairwise(shown):
        if one in mistake.quoted or other in mistake.quoted:
            own, theirs = _computed(one, first)[-1], _computed(other, second)[-1]
            yield one.replace(own, other.text(theirs)) + other.replace(theirs, one.text(own))


def _computed(statement: Statement, call: ast.Call) -> list[ast.expr]:
    fields = [field.value for field in statement.nodes(ast.FormattedValue)]
    values = fields or [argument for argument in call.args[1:] if literal(argument) is None]
    # Exchanging variables would hide that their names are wrong too.
    return [value for value in values if not isinstance(value, ast.Name)]
