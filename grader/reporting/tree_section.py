"""The report's account of the graded tree: its drawing beside the reference, and the gains at its root."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from grader.analysis.data.encodings import entropy
from grader.evidence import Settings
from grader.families.tree.differences import differences
from grader.families.tree.gains import root_gains
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import class_labels, outline
from grader.families.tree.references import Reference
from grader.reporting.tree_drawing import question_text, tree_svg
from grader.words import Words

_MOST_GAINS = 10


@dataclass(frozen=True)
class Figure:
    svg: Markup
    settings: str


@dataclass(frozen=True)
class Gain:
    attribute: str
    value: float
    is_chosen: bool
    is_used: bool


@dataclass(frozen=True)
class TreeSection:
    yours: Figure | None
    theirs: Figure | None
    differences: list[str]
    """In the order of their numbers in the drawings."""
    has_other_rows: bool
    entropy: float
    gains: list[Gain]


def settings_text(settings: dict[str, Any], words: Words) -> str:
    defaults = Settings().model_dump()
    changed = [f"{name}={value!r}" for name, value in settings.items() if value != defaults.get(name)]
    return ", ".join(changed) or words.say("tree.defaults")


def tree_section(model: TreeModel, reference: Reference | None, words: Words) -> TreeSection:
    own, other = outline(model), reference.outline if reference else None
    dataset, settings = model.data.dataset, model.tree.settings
    comparable = own and other and model.data.labelling.kind == "target"
    found = list(differences(own, other, settings.criterion)) if own and other and comparable else []
    marks = {difference.yours.rows: number for number, difference in enumerate(found, 1)}
    yours = theirs = None
    if own:
        classes = [words.of(label) for label in class_labels(model).values()]
        yours = Figure(tree_svg(own, classes, words, marks), settings_text(settings.model_dump(), words))
    if reference and other:
        classes = [words.of(level.label) for level in dataset.target.levels]
        theirs = Figure(tree_svg(other, classes, words, marks), settings_text(reference.settings, words))
    explanations = [
        words.say(
            f"difference-{it.kind}",
            yours=question_text(it.yours.question, words),
            theirs=question_text(it.theirs.question, words),
        )
        for it in found
    ]
    has_other_rows = bool(own and other and own.rows != other.rows)
    before = entropy(np.bincount(dataset.classes[model.data.rows]))
    return TreeSection(yours, theirs, explanations, has_other_rows, before, _gains(model, words))


def _gains(model: TreeModel, words: Words) -> list[Gain]:
    data, root = model.data, model.visits.get(0)
    encoding = data.encodings[root.node.feature] if root and not root.is_leaf else None
    gains = [
        Gain(words.of(it.label), gain, bool(encoding and encoding.attribute is it), it in data.attributes)
        for it, gain in root_gains(data.dataset, data.rows).items()
    ]
    return sorted(gains, key=lambda gain: (-round(gain.value, 9), not gain.is_chosen))[:_MOST_GAINS]
