"""Is the tree drawn, and does the drawing name its columns and classes truthfully?"""

import html
import re
from collections.abc import Iterator

from grader.analysis.budget import metered
from grader.analysis.checks.context import Context
from grader.analysis.datasets.class_names import (
    NEGATION,
    classes_named,
    names_another_class,
    right_order,
)
from grader.analysis.datasets.dataset import mentioned, words
from grader.analysis.datasets.encodings import Encoding
from grader.analysis.models import Model
from grader.analysis.notebook.code import code_of
from grader.analysis.task import Task
from grader.evidence import Drawing, Evidence, Output
from grader.families.tree.model import TreeModel
from grader.notebook import Notebook
from grader.observations import Observation, unchecked

DRAWING_CALLS = frozenset({"plot_tree", "export_graphviz", "export_text"})
_DRAWS_OTHERWISE = frozenset({"dtreeviz", "SuperTree", "drawTree", "children_left"})
_A_TREE_IN_WORDS = re.compile(r"<=|≤|≦|\|---|class:|digraph")
_A_PICTURE_IN_TEXT = re.compile(r"!\[|<img")
_REWORDS = frozenset({"replace", "sub", "splitlines", "split"})


def drawings_of(model: Model, evidence: Evidence) -> list[Drawing]:
    return [drawing for drawing in evidence.drawings if drawing.fit == model.fit.id]


def check_drawing(model: Model, context: Context) -> list[Observation]:
    models, evidence, notebook, task = context.models, context.evidence, context.notebook, context.task
    made = drawings_of(model, evidence)
    if drawings := [drawing for drawing in metered(made) if _may_be_shown(drawing, evidence, notebook)]:
        # A drawing that was corrected later costs nothing.
        checked = [
            list(_check_names(drawing, model, task))
            for drawing in metered(reversed(drawings))
            if isinstance(model, TreeModel)
        ]
        return min(checked, key=lambda found: (sum(not each.free for each in found), len(found)), default=[])
    blockage = context.incidents.blocking(DRAWING_CALLS, model.fit.step)
    if blockage and blockage.is_excused:
        return [unchecked("figure-unchecked", "no-figure", blockage.cause.cell, "blocked")]
    unrecorded = {note.cell for note in evidence.notes("unrecorded") if note.subject in ("", *DRAWING_CALLS)}
    for cell in notebook.code_cells:
        if cell.saved.ran_cleanly and (
            cell.number in unrecorded or not _DRAWS_OTHERWISE.isdisjoint(code_of(cell.source).names)
        ):
            return [unchecked("figure-unchecked", "no-figure", cell.number)]
    if blockage:
        return [Observation("no-figure", blockage.cause.cell, variant="blocked", caused_by=blockage.cause)]
    if made and any(
        _A_PICTURE_IN_TEXT.search(cell.source) for cell in notebook.cells[made[0].cell :] if cell.kind != "code"
    ):
        return [unchecked("figure-unchecked", "no-figure", made[-1].cell)]
    if made:
        return [_never_shown(made[-1])]
    for drawing in evidence.drawings:
        shown = models[drawing.fit].fit if drawing.fit is not None else None
        if drawing.step > model.fit.step and shown and shown.step < model.fit.step:
            return [Observation("wrong-figure", drawing.cell, {"drawn": str(shown.cell), "fit": str(model.fit.cell)})]
    return [Observation("no-figure", model.fit.cell)]


def _may_be_shown(drawing: Drawing, evidence: Evidence, notebook: Notebook) -> bool:
    """Whether anything after it, here or in the saved outputs, can be that drawing."""
    if any(event.step > drawing.step for event in (*evidence.failures, *evidence.notes("output-capped"))):
        return True  # What stopped it is named itself.
    outputs = [output for output in evidence.outputs if output.step > drawing.step and output.kind != "stderr"]
    cells = [cell for cell in notebook.code_cells if cell.number >= drawing.cell]
    texts = [
        *(html.unescape(text) for output in outputs for kind, text in output.data.items() if kind.startswith("text/")),
        *(cell.saved.text for cell in cells),
    ]
    if drawing.function != "plot_tree" and any(_A_TREE_IN_WORDS.search(text) for text in texts):
        return True
    if drawing.function == "export_text" and outputs and any(_REWORDS & code_of(cell.source).calls for cell in cells):
        return True
    with_pictures = {output.cell for output in outputs if _is_a_picture(output)}
    with_pictures |= {cell.number for cell in cells if cell.saved.has_picture}
    plotted = {plot.cell for plot in evidence.plots} | {note.cell for note in evidence.notes("plotted")}
    is_unexplained = not with_pictures <= plotted
    return drawing.cell in with_pictures or is_unexplained or any("image/svg+xml" in one.data for one in outputs)


def _is_a_picture(output: Output) -> bool:
    is_embedded = re.search(r"<(?:svg|img)", output.data.get("text/html", ""))
    return bool(is_embedded) or any(kind.startswith("image/") for kind in output.data)


def _never_shown(drawing: Drawing) -> Observation:
    return Observation("no-figure", drawing.cell, {"function": drawing.function, "line": drawing.site.line}, "unshown")


def _check_names(drawing: Drawing, model: TreeModel, task: Task) -> Iterator[Observation]:
    if drawing.feature_names is None:
        yield Observation("unnamed-features", drawing.cell, free=True)
    elif model.has_enough_rows_to_tell:
        yield from _check_feature_names(drawing.feature_names, drawing.cell, model, task)
    if drawing.class_names and model.data.labelling.kind == "target":
        yield from _check_class_names(drawing.class_names, drawing.cell, model, task)


def _check_feature_names(names: list[str], cell: int, model: TreeModel, task: Task) -> Iterator[Observation]:
    """Only the names that the drawing shows matter, and any name is fine that does not claim another column."""
    known = [*task.dataset.attributes, task.dataset.target, *(task.lecture.attributes if task.lecture else ())]
    own_names = model.data.names
    for column in dict.fromkeys(visit.node.feature for visit in model.visits.values() if not visit.is_leaf):
        if column >= len(names):
            continue
        name, encoding = names[column], model.data.encodings[column]
        if encoding and encoding.is_certain:
            attribute = encoding.attribute
            own_name = own_names[column] if own_names[column] != name else ""
            claims_another = any(other.is_named_in(name) for other in known if other is not attribute)
            if _names_the_wrong_level(name, encoding) or (claims_another and not attribute.is_named_in(name)):
                details = {"name": name, "actual": _meaning(encoding, own_name)}
                yield Observation(
                    "wrong-feature-names", cell, details, "overwritten" if own_names[column] == name else ""
                )
                return
            if attribute.is_named_in(name):
                continue
        if name and name in own_names and name != own_names[column]:
            yield Observation("wrong-feature-names", cell, {"name": name, "actual": own_names[column]})
            return


def _level_marked_by(encoding: Encoding) -> int | None:
    """For a 0/1 dummy column of a worded attribute, the level that 1 stands for."""
    marked = encoding.marked_value if encoding.attribute.levels and set(encoding.encoded) == {0, 1} else None
    return None if marked is None else int(marked)


def _names_the_wrong_level(name: str, encoding: Encoding) -> bool:
    level = _level_marked_by(encoding)
    # "male <= 0.5" may be renamed to read as the question it asks, so only a dummy column's own form is judged.
    suffix = re.fullmatch(r"\w+_([^\W\d]+)", name)
    named = mentioned(encoding.attribute.levels, suffix[1]) if suffix and level is not None else []
    return len(named) == 1 and named[0] != level and not NEGATION.search(words(name))


def _meaning(encoding: Encoding, own_name: str) -> str:
    attribute, level = encoding.attribute, _level_marked_by(encoding)
    name = own_name or attribute.name
    return name if level is None else f"{name} ({attribute.levels[level].name} = 1)"


def _check_class_names(names: list[str], cell: int, model: TreeModel, task: Task) -> Iterator[Observation]:
    """Any names are fine, unless they plainly stand for the other class or for something else."""
    if not model.tree.classes or len(model.tree.classes) > 1:
        return
    labels, classes, dataset = model.tree.classes[0], model.data.labelling.classes, model.data.dataset
    if any(label not in classes for label in labels):
        return
    names = names[: len(labels)]
    claims = classes_named(names, labels, model.data)
    others = [*dataset.attributes, *([task.lecture.target] if task.lecture else [])]
    spellings = (
        text for other in others for named in (other, *other.levels) for text in (named.name, *named.label.values())
    )
    foreign = {text for text in spellings if not _is_a_mere_code(text)}
    foreign |= set(filter(None, model.data.names)) - set(labels)
    is_foreign = any(claim is None and name in foreign for claim, name in zip(claims, names, strict=True))
    is_one_name_for_all = len(set(names)) == 1 < len(names)
    if is_foreign or is_one_name_for_all or names_another_class(names, labels, model.data):
        found = Observation("wrong-class-names", cell, variant="foreign" if is_foreign or is_one_name_for_all else "")
        yield found.with_details(names=names, order=right_order(names, labels, model.data))


def _is_a_mere_code(name: str) -> bool:
    return name.isdigit() or (len(name) == 1 and name.isascii())
