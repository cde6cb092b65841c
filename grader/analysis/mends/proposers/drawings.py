"""Edits to what a picture or a report shows, and to the names in it."""

import ast
import re
from collections.abc import Iterator

from grader.analysis.mends.edits import Edit, together
from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement, base_name, called, keyword, literal, receiver
from grader.analysis.notebook.calls import Call

_DRAWS_A_TREE = ("plot_tree", "export_graphviz", "export_text")


def name_the_classes(mistake: Mistake) -> Iterator[Edit]:
    shown, order = mistake.details("names"), mistake.found.details.get("order", [])
    lang = "en" if "".join(shown).isascii() else "ja"
    right = [name if isinstance(name, str) else name[lang] for name in order]
    lists: list[tuple[Statement, ast.expr]] = []
    for statement in mistake.suspects:
        lists += [
            (statement, one)
            for one in (*statement.nodes(ast.List), *statement.nodes(ast.Tuple))
            if list(literal(one) or ()) == shown
        ]
    yield together([statement.replace(one, statement.spelled(right)) for statement, one in lists])
    for statement, call in mistake.calls():
        given = keyword(call, "class_names", "target_names", "display_labels")
        if given and "classes_" not in statement.text(given):
            yield statement.replace(given.value, statement.spelled(right))


def name_the_features(mistake: Mistake) -> Iterator[Edit]:
    """They are the columns of the table that the model was fitted on."""
    fit = mistake.model.fit if mistake.model else None
    fitted = [Call.at(fit.site).argument(0)] if fit else []
    fitted += [statement.text(call.args[0]) for statement, call in mistake.calls("fit") if call.args]
    names = mistake.run.evidence.tables[fit.table].names if fit else None
    for statement, call in mistake.calls(*_DRAWS_A_TREE):
        if not (given := keyword(call, "feature_names")):
            continue
        place, value = statement, given.value
        if isinstance(value, ast.Name) and (made := mistake.program.definition(value.id, statement)) and made.value:
            is_only_for_drawing = all(one.calls(*_DRAWS_A_TREE) for one in mistake.program.users(value.id, made))
            place, value = (made, made.value) if is_only_for_drawing else (place, value)
        for table in dict.fromkeys(filter(str.isidentifier, fitted)):
            if place is statement or table in mistake.program.variables_at(place):
                yield place.replace(value, f"list({table}.columns)")
        for own in [names] if names else _names_of_the_columns(mistake):
            yield place.replace(value, place.spelled(own))


def name_the_importances(mistake: Mistake) -> Iterator[Edit]:
    """They stand beside the columns of another table than the one that was fitted."""
    table = Call.at(mistake.model.fit.site).argument(0) if mistake.model else ""
    for statement in mistake.suspects if table.isidentifier() else ():
        for columns in (one for one in statement.nodes(ast.Attribute) if one.attr == "columns"):
            whole = next((one for one in statement.nodes(ast.Subscript) if one.value is columns), columns)
            yield statement.replace(whole, f"{table}.columns")


def _names_of_the_columns(mistake: Mistake) -> list[list[str]]:
    encodings = mistake.model.data.encodings if mistake.model and mistake.model.match else [None]
    return [[mistake.name_for(one.attribute) for one in encodings if one]] if all(encodings) else []


def draw_the_fitted_model(mistake: Mistake) -> Iterator[Edit]:
    """The drawing is given an earlier tree, or something that is no tree."""
    fitted = [name for one in mistake.fitting for name in sorted(one.writes)]
    for statement in mistake.quoted:
        given = [call.args[0] for call in statement.calls(*_DRAWS_A_TREE) if call.args]
        yield from (statement.replace(tree, name) for tree in given for name in fitted if name)


def colour_by_cluster(mistake: Mistake) -> Iterator[Edit]:
    for statement in mistake.program.in_cell(mistake.found.cell):
        colours = [given.value for call in statement.calls() if (given := keyword(call, "c", "hue"))]
        variables = mistake.program.variables_at(statement)
        clusters = [
            name
            for name, made in variables.items()
            if called(made.value) in ("predict", "fit_predict") or made.text().endswith("labels_")
        ]
        fitted = [
            made.targets[0] if made.targets else receiver(call)
            for made in reversed(mistake.suspects)
            for call in made.calls("fit")
        ]
        for code in (*clusters[::-1], *(f"{base_name(model)}.labels_" for model in fitted)):
            for place, colour in (pair for given in colours for pair in mistake.program.origins(statement, given)):
                # A variable that holds the true classes for other lines too must keep them.
                is_its_own = place is statement or (
                    place.order > max(one.order for one, _ in mistake.calls("fit", "fit_predict"))
                )
                yield from [place.replace(colour, code)] if is_its_own else []


def draw_in_the_same_unit(mistake: Mistake) -> Iterator[Edit]:
    """The centres of scaled values are drawn over the unscaled points."""
    scalers = [base_name(call) for _, call in mistake.calls("fit_transform", "transform")]
    for statement in mistake.suspects:
        for centres in (one for one in statement.nodes(ast.Attribute) if one.attr == "cluster_centers_"):
            yield from (
                statement.wrap(centres, f"{scaler}.inverse_transform(", ")")
                for scaler in scalers[:1]
                if scaler.islower()
            )


def span_the_data(mistake: Mistake) -> Iterator[Edit]:
    fit = mistake.model.fit if mistake.model and mistake.found.variant == "range" else None
    table = re.split(r"[.\[]", Call.at(fit.site).argument(0))[0] if fit else ""
    for statement, call in mistake.calls("linspace", "arange"):
        if table.isidentifier() and call.args[1:]:
            yield statement.replace(call.args[0], f"{table}.min()") + statement.replace(call.args[1], f"{table}.max()")
