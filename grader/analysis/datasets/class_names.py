"""Whether names that stand for a model's classes, in a drawing or a report, are in the right order."""

import re
from collections.abc import Sequence

from grader.analysis.datasets.dataset import Attribute, mentioned, words
from grader.analysis.datasets.matching import Match
from grader.text import Text, squeezed

NEGATION = re.compile(r" (?:not|non|no|didn|un|false) |ない|なかった|なし|無し|せず|できず|不|非|未")
_SHORTEST_WORD = 3


def classes_named(names: Sequence[str], labels: Sequence[str], data: Match) -> list[int | None]:
    """The class that each name plainly stands for, if any. `labels` are the student's own for the classes."""
    classes = data.labelling.classes
    if sorted(names) == sorted(labels) and all(name.isdigit() and name in classes for name in names):
        return [classes[name] for name in names]
    initials = [level.label["en"][:1].casefold() for level in data.dataset.target.levels]
    if sorted(name.casefold() for name in names) == sorted(set(filter(str.isalpha, initials))) == sorted(initials):
        return [initials.index(name.casefold()) for name in names]
    if (negated := _after_the_target(names, data.dataset.target)) is not None:
        return [int(position != negated) for position in range(2)]
    claims = [_class_named(name, data.dataset.target) for name in names]
    # "Survived=0" and "Survived=1" both hold the word, so it tells nothing.
    return [claim if claims.count(claim) == 1 else None for claim in claims]


def names_another_class(names: Sequence[str], labels: Sequence[str], data: Match) -> bool:
    """`names` are shown for `labels`, one for one."""
    classes = data.labelling.classes
    pairs = zip(classes_named(names, labels, data), labels, strict=False)
    return any(claim is not None and label in classes and claim != classes[label] for claim, label in pairs)


def right_order(names: Sequence[str], labels: Sequence[str], data: Match) -> list[str] | list[Text]:
    """What the labels stand for: in the student's own names if they cover every class, or else in the rubric's."""
    return in_the_right_order(names, labels, data) or [
        data.dataset.target.levels[data.labelling.classes[label]].label for label in labels
    ]


def in_the_right_order(names: Sequence[str], labels: Sequence[str], data: Match) -> list[str]:
    """The student's own names, sorted to fit the labels. Empty unless each names a class."""
    by_class = dict(zip(classes_named(names, labels, data), names, strict=True))
    wanted = [data.labelling.classes.get(label, -1) for label in labels]
    return [by_class[known] for known in wanted] if all(known in by_class for known in wanted) else []


def _after_the_target(names: Sequence[str], target: Attribute) -> int | None:
    """For "Click" and "No click" under a 0/1 target such as "Clicked": the position of the one that means 0."""
    spaced, own = [words(name) for name in names], words(target.name)
    bare = list({NEGATION.sub(" ", name).rstrip() for name in spaced})
    negated = [bool(NEGATION.search(name)) for name in spaced]
    is_yes_or_no = [level.name for level in target.levels] == ["0", "1"] and not NEGATION.search(own)
    is_its_word = len(bare) == 1 and len(bare[0]) > _SHORTEST_WORD and bare[0] in own
    return negated.index(True) if is_yes_or_no and is_its_word and sorted(negated) == [False, True] else None


def _class_named(name: str, target: Attribute) -> int | None:
    if name.isdigit():
        return None
    spaced = words(name)
    exact = [position for position, level in enumerate(target.levels) if level.mention_in(name) == len(spaced.strip())]
    exact = exact or [at for at, level in enumerate(target.levels) if squeezed(level.name) == squeezed(name)]
    if len(exact) == 1 and spaced.strip():
        return exact[0]
    worded = re.sub(r"\d", " ", NEGATION.sub(" ", spaced))
    named = mentioned(target.levels, worded)
    if len(named) != 1:
        return None
    if not NEGATION.search(spaced):
        return named[0]
    return 1 - named[0] if len(target.levels) == 2 else None
