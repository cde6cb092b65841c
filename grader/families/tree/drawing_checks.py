"""Is the tree drawn, and does the drawing name its columns and classes truthfully?"""

import re
from collections.abc import Iterator

import numpy as np

from grader.analysis.budget import metered
from grader.analysis.data.dataset import Attribute, mentioned, words
from grader.analysis.data.encodings import Encoding
from grader.analysis.models import Model
from grader.analysis.notebook.incidents import Incidents
from grader.analysis.task import Task
from grader.evidence import Drawing, Evidence
from grader.families.tree.model import TreeModel
from grader.notebook import Notebook
from grader.observations import Observation, unchecked

DRAWING_CALLS = frozenset({"plot_tree", "export_graphviz", "export_text"})
_DRAWS_OTHERWISE = re.compile(r"^[^#!%\n]*(?:\bdtreeviz\s*[.(]|\bSuperTree\(|\bdrawTree\(|\.children_left\b)", re.M)
_NEGATION = re.compile(r" (?:not|non|no|didn|un|false) |ない|なかった|なし|無し|せず|できず|不|非|未")


def drawings_of(model: Model, evidence: Evidence) -> list[Drawing]:
    return [drawing for drawing in evidence.drawings if drawing.fit == model.fit.id]


def check_figure(
    model: TreeModel, models: dict[int, Model], evidence: Evidence, notebook: Notebook, incidents: Incidents, task: Task
) -> list[Observation]:
    if drawings := drawings_of(model, evidence):
        # A drawing that was corrected later costs nothing.
        checked = [list(_check_names(drawing, model, task)) for drawing in metered(reversed(drawings))]
        return min(checked, key=lambda found: (sum(not each.free for each in found), len(found)))
    blockage = incidents.blocking(DRAWING_CALLS, model.fit.step)
    if blockage and blockage.is_excused:
        return [unchecked("figure-unchecked", "no-figure", blockage.cause.cell, "blocked")]
    unrecorded = {note.cell for note in evidence.notes("unrecorded") if note.subject in ("", *DRAWING_CALLS)}
    for cell in notebook.code_cells:
        if cell.saved.ran_cleanly and (cell.number in unrecorded or _DRAWS_OTHERWISE.search(cell.source)):
            return [unchecked("figure-unchecked", "no-figure", cell.number)]
    if blockage:
        return [Observation("no-figure", blockage.cause.cell, variant="blocked", caused_by=blockage.cause)]
    for drawing in evidence.drawings:
        shown = models[drawing.fit].fit if drawing.fit is not None else None
        if drawing.step > model.fit.step and shown and shown.step < model.fit.step:
            return [Observation("wrong-figure", drawing.cell, {"drawn": str(shown.cell), "fit": str(model.fit.cell)})]
    return [Observation("no-figure", model.fit.cell)]


def _check_names(drawing: Drawing, model: TreeModel, task: Task) -> Iterator[Observation]:
    if drawing.feature_names is None:
        yield Observation("unnamed-features", drawing.cell, free=True)
    else:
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
            claims_another = any(other.is_named_in(name) for other in known if other is not attribute)
            if _names_the_wrong_level(name, encoding) or (claims_another and not attribute.is_named_in(name)):
                yield Observation("wrong-feature-names", cell, {"name": name, "actual": _meaning(encoding)})
                return
            if attribute.is_named_in(name):
                continue
        if name and name in own_names and name != own_names[column]:
            yield Observation("wrong-feature-names", cell, {"name": name, "actual": own_names[column]})
            return


def _level_marked_by(encoding: Encoding) -> int | None:
    """For a 0/1 dummy column of a worded attribute, the level that 1 stands for."""
    ones = encoding.source[encoding.encoded == 1]
    is_dummy = encoding.attribute.levels and set(np.unique(encoding.encoded)) == {0, 1} and len(ones) == 1
    return int(ones[0]) if is_dummy else None


def _names_the_wrong_level(name: str, encoding: Encoding) -> bool:
    level = _level_marked_by(encoding)
    # "male <= 0.5" may be renamed to read as the question it asks, so only a dummy column's own form is judged.
    suffix = re.fullmatch(r"\w+_([^\W\d]+)", name)
    named = mentioned(encoding.attribute.levels, suffix[1]) if suffix and level is not None else []
    return len(named) == 1 and named[0] != level and not _NEGATION.search(words(name))


def _meaning(encoding: Encoding) -> dict[str, str]:
    attribute, level = encoding.attribute, _level_marked_by(encoding)
    if level is None:
        return attribute.label
    return {code: f"{label} ({attribute.levels[level].label[code]} = 1)" for code, label in attribute.label.items()}


def _check_class_names(names: list[str], cell: int, model: TreeModel, task: Task) -> Iterator[Observation]:
    """Any names are fine, unless they plainly stand for the other class or for something else."""
    if not model.tree.classes or len(model.tree.classes) > 1:
        return
    labels, classes, dataset = model.tree.classes[0], model.data.labelling.classes, model.data.dataset
    if any(label not in classes for label in labels):
        return
    names = names[: len(labels)]
    if sorted(names) == sorted(labels) and all(name.isdigit() for name in names):
        claims: list[int | None] = [classes[name] for name in names]
    else:
        claims = [_class_named(name, dataset.target) for name in names]
    # "Survived=0" and "Survived=1" both hold the word, so it tells nothing.
    is_wrong = any(
        claim not in (None, classes[label]) and claims.count(claim) == 1
        for claim, label in zip(claims, labels, strict=False)
    )
    others = [*dataset.attributes, *([task.lecture.target] if task.lecture else [])]
    spellings = (
        text for other in others for named in (other, *other.levels) for text in (named.name, *named.label.values())
    )
    foreign = {text for text in spellings if not _is_a_mere_code(text)}
    foreign |= set(filter(None, model.data.names)) - set(labels)
    if is_wrong or any(claim is None and name in foreign for claim, name in zip(claims, names, strict=True)):
        order = [dataset.target.levels[classes[label]].label for label in labels]
        yield Observation("wrong-class-names", cell, {"names": names, "order": order})


def _is_a_mere_code(name: str) -> bool:
    return name.isdigit() or (len(name) == 1 and name.isascii())


def _class_named(name: str, target: Attribute) -> int | None:
    if name.isdigit():
        return None
    spaced = words(name)
    exact = [position for position, level in enumerate(target.levels) if level.mention_in(name) == len(spaced.strip())]
    if len(exact) == 1 and spaced.strip():
        return exact[0]
    worded = re.sub(r"\d", " ", _NEGATION.sub(" ", spaced))
    named = mentioned(target.levels, worded)
    if len(named) != 1:
        return None
    if not _NEGATION.search(spaced):
        return named[0]
    return 1 - named[0] if len(target.levels) == 2 else None
