"""Edits to how rows are taken, divided and prepared."""

import ast
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, called, keyword, literal, receiver
from grader.analysis.notebook.calls import names_test_rows, names_training_rows

_STEPS = {
    "too-few-rows": ("head", "tail", "sample", "dropna", "drop_duplicates"),
    "labels-misaligned": ("sample", "sort_values", "sorted", "sort", "permutation", "shuffle"),
    "data-altered": ("sort_values", "sorted", "sort", "astype", "round"),
    "wrong-split": ("head", "sample"),
    "cell-error": ("head", "dropna"),
}
_TRAINING, _TEST = 0, 1
_OTHER_ORDERS: dict[int, list[tuple[int, ...]]] = {
    2: [(1, 0)],
    4: [(0, 2, 1, 3), (1, 0, 3, 2), (0, 1, 3, 2), (1, 0, 2, 3)],
}


def leave_out_a_step(mistake: Mistake) -> Iterator[Edit]:
    """One that takes only some rows, or reorders one side."""
    for statement in mistake.suspects:
        for step, given in _steps(statement, mistake.found.code):
            is_all_it_does = step is statement.value and [*map(statement.text, statement.targets)] in (
                [],
                [statement.text(given)],
            )
            if not is_all_it_does:
                yield statement.replace(step, statement.text(given))
            elif called(step) in ("head", "tail"):  # It was meant to show some rows.
                yield statement.replace(statement.node, statement.text(step))
            else:
                yield statement.wrap(statement.node, "# ", "")


def _steps(statement: Statement, code: str) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each, with what it is given."""
    for call in statement.calls(*_STEPS.get(code, ("",))):
        is_a_function = bool(call.args) and called(call) in ("sorted", "sort", "permutation", "shuffle")
        if given := call.args[0] if is_a_function else receiver(call):
            yield call, given
    for part in statement.nodes(ast.Subscript) if code in ("too-few-rows", "wrong-split") else ():
        if isinstance(part.slice, ast.Slice):
            table = part.value
            yield part, table.value if isinstance(table, ast.Attribute) and table.attr in ("iloc", "loc") else table


def reorder_the_split(mistake: Mistake) -> Iterator[Edit]:
    """`train_test_split` returns each argument's training part and then its test part."""
    for statement, _ in mistake.calls("train_test_split"):
        targets, names = statement.targets, list(map(statement.text, statement.targets))
        for order in _OTHER_ORDERS.get(len(names), []):
            parts = [names[position] for position in order]
            is_by_name = all(map(names_training_rows, parts[::2])) or all(map(names_test_rows, parts[1::2]))
            if is_by_name or not any(names_training_rows(name) or names_test_rows(name) for name in names):
                is_in_order = all(map(names_training_rows, names[::2])) or all(map(names_test_rows, names[1::2]))
                if not is_in_order:
                    yield together([statement.replace(one, name) for one, name in zip(targets, parts, strict=True)])


def split_both_alike(mistake: Mistake) -> Iterator[Edit]:
    """Two calls take the same rows only with the same seed."""
    for function in ("train_test_split", "sample", "shuffle"):
        calls = sorted(mistake.calls(function), key=lambda pair: pair[0].order)
        if len(calls) == 2 and (function != "shuffle" or calls[0][0].targets):
            seed = next((one.text(own.value) for one, call in calls if (own := keyword(call, "random_state"))), "0")
            lacking = [(one, call) for one, call in calls if f"random_state={seed}" not in one.text(call)]
            yield together([one.set_keyword(call, "random_state", seed) for one, call in lacking])


def shuffle_both_alike(mistake: Mistake) -> Iterator[Edit]:
    shuffles = [(one, call) for one, call in mistake.calls("shuffle", "permutation") if ".random." in one.text(call)]
    if len(shuffles) == 2:
        yield together([one.insert_before(f"{one.text(receiver(call))}.seed(0)") for one, call in shuffles])


def resize_the_split(mistake: Mistake) -> Iterator[Edit]:
    wanted = mistake.detail("wanted")
    for statement, call in mistake.calls("train_test_split"):
        if (shuffle := keyword(call, "shuffle")) and mistake.found.variant in ("unshuffled", "one-class"):
            yield statement.remove(shuffle, [*call.args, *call.keywords])
        elif mistake.found.variant == "shuffled":
            yield statement.set_keyword(call, "shuffle", "False")
        size = keyword(call, "test_size", "train_size")
        if size and mistake.found.variant != "size":
            other = "train_size" if size.arg == "test_size" else "test_size"
            yield statement.replace(size, f"{other}={statement.text(size.value)}")
        if wanted.isdecimal():
            yield (
                statement.replace(size, f"test_size={wanted}")
                if size
                else statement.set_keyword(call, "test_size", wanted)
            )
        if size and isinstance(count := literal(size.value), int) and mistake.found.code == "too-few-rows":
            yield statement.replace(size.value, str(count / (10 if count < 10 else 100)))


def move_the_cut(mistake: Mistake) -> Iterator[Edit]:
    """Rows that are divided by slices: the two parts must meet, at the place that the assignment names."""
    cuts = [(one, part) for one in mistake.suspects for part in one.nodes(ast.Slice) if one.targets]
    ends = {one.text(part.upper) for one, part in cuts if part.upper and not part.lower}
    for end in sorted(ends):
        starts = [(one, part) for one, part in cuts if any(map(names_test_rows, map(one.text, one.targets)))]
        yield together([one.replace(part, f"{end}:") for one, part in starts if one.text(part) not in (f"{end}:", ":")])
    if mistake.task and mistake.detail("wanted").isdecimal() and mistake.detail("count").isdecimal():
        old, new = (mistake.task.dataset.size - int(mistake.detail(name)) for name in ("count", "wanted"))
        numbers = [(one, node) for one in mistake.suspects for node in one.nodes(ast.Constant) if node.value == old]
        for cell in dict.fromkeys(one.cell.number for one, _ in numbers):
            same_cell = mistake.program.in_cell(cell)
            yield together(
                [
                    one.replace(node, str(new))
                    for one in same_cell
                    for node in one.nodes(ast.Constant)
                    if node.value == old
                ]
            )


def use_the_other_part(mistake: Mistake) -> Iterator[Edit]:
    """Fit on the training rows, and score on the test rows."""
    fits = [one for one in mistake.suspects if one.calls("fit", "polyfit")]
    scores = [one for one in mistake.suspects if one not in fits and _scores(one)]
    refits = [_with_parts([one], _TRAINING, mistake) + _with_its_fold(one, mistake) for one in fits]
    rescores = [
        _with_parts([one for one in scores if one.cell is cell], _TEST, mistake)
        for cell in {one.cell.number: one.cell for one in scores}.values()
    ]
    singly = [_with_parts([one], side, mistake) for side in (_TEST, _TRAINING) for one in scores]
    is_the_scoring = mistake.found.variant in ("other-rows", "untested", "own-rows", "folds-training", "training")
    yield from (*rescores, *refits, *singly) if is_the_scoring else (*refits, *rescores, *singly)


def fit_after_the_split(mistake: Mistake) -> Iterator[Edit]:
    """The rows were divided only after the model had been fitted on all of them."""
    for split, _ in mistake.calls("train_test_split"):
        for fit, call in mistake.calls("fit"):
            model = fit.targets[0] if fit.targets else receiver(call)
            if fit.order < split.order and len(split.targets) == 4 and isinstance(model, ast.Name):
                yield split.insert_after(f"{model.id}.fit({', '.join(map(split.text, split.targets[::2]))})")


def _with_its_fold(fit: Statement, mistake: Mistake) -> Edit:
    """Inside a loop over folds, whole tables are cut to the training rows."""
    folds = [loop for loop in fit.loops if loop.calls("split") and len(loop.targets) == 2]
    tables = [one for call in fit.calls("fit", "polyfit") for one in call.args[:2] if isinstance(one, ast.Name)]
    whole = [one for one in tables if (made := mistake.program.definition(one.id, fit)) and not made.loops]
    return together([fit.wrap(one, "", f"[{loop.text(loop.targets[0])}]") for loop in folds[:1] for one in whole])


def _scores(statement: Statement) -> bool:
    names = set(map(called, statement.calls()))
    is_a_metric = any(name.endswith(("score", "error", "_matrix", "_report")) for name in names)
    return is_a_metric or bool(names & {"predict", "polyval", "len"} or statement.nodes(ast.Compare))


def _with_parts(statements: list[Statement], side: int, mistake: Mistake) -> Edit:
    edits = []
    for statement in statements:
        parts = _parts(statement, mistake)
        edits += [
            statement.replace(one, parts[one.id][side])
            for one in statement.loads
            if one.id in parts and one.id != parts[one.id][side]
        ]
    return together(edits)


def _parts(reader: Statement, mistake: Mistake) -> dict[str, tuple[str, str]]:
    """For each whole table and each part of one, the variables of its training and its test part."""
    variables = mistake.program.variables_at(reader)
    parts: dict[str, tuple[str, str]] = {}
    loops = [one for one in reader.ancestors if one.calls("split") and len(one.targets) == 2]
    names = set(variables)
    for pair in ((loop.text(loop.targets[0]), loop.text(loop.targets[1])) for loop in loops):
        parts |= dict.fromkeys(pair, pair)
    for name in names:
        for test in (name.replace("train", word) for word in ("val", "valid", "test") if "train" in name):
            if test in names:
                wholes = sorted(variables[name].reads & variables[test].reads) if name in variables else []
                parts |= dict.fromkeys((name, test, *wholes[:1]), (name, test))
    for split in sorted(set(variables.values()), key=lambda one: one.order):
        for call in split.calls("train_test_split"):
            pairs = zip(map(split.text, split.targets[::2]), map(split.text, split.targets[1::2]), strict=False)
            for whole, pair in zip(call.args, pairs, strict=False):
                parts |= dict.fromkeys((split.text(whole), *pair), pair)
    return parts


def prepare_alike(mistake: Mistake) -> Iterator[Edit]:
    """The rows to predict go through the scaler that the training rows went through, and it is not fitted again."""
    scalers = sorted(mistake.calls("fit_transform"), key=lambda pair: -pair[0].order)
    yield from (one.rename_call(call, "transform") for one, call in scalers[:-1])
    fitted = [*scalers, *mistake.calls("transform")]
    for statement, call in mistake.calls("predict", "score"):
        for scaler in (
            {own.id for _, step in fitted if isinstance(own := receiver(step), ast.Name)} if call.args else ()
        ):
            place, value = mistake.program.origins(statement, call.args[0])[0]
            is_above = scaler in mistake.program.variables_at(place)
            place, value = (place, value) if is_above else (statement, call.args[0])
            yield place.wrap(value, f"{scaler}.transform(", ")")
