"""Where a student's tree and a reference part ways."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from grader.families.tree.impurity import Objective
from grader.views import Difference, Outline


def differences(yours: Outline, theirs: Outline, criterion: str) -> Iterator[Difference]:
    """Nodes are compared only where both trees hold the same rows."""
    if yours.rows != theirs.rows or yours.continues or theirs.continues:
        return
    if not yours.question or not theirs.question:
        if yours.question or theirs.question:
            yield _difference("goes-on" if yours.question else "stops", yours, theirs)
        return
    same_parts = {child.rows for child in yours.children} == {child.rows for child in theirs.children}
    if not same_parts or yours.question.subject != theirs.question.subject:
        is_tied = math.isclose(_cost(yours, criterion), _cost(theirs, criterion), abs_tol=1e-9)
        yield _difference("tie" if is_tied else "split", yours, theirs)
    for own in yours.children:
        for other in theirs.children:
            yield from differences(own, other, criterion)


def _difference(kind: Literal["tie", "split", "stops", "goes-on"], yours: Outline, theirs: Outline) -> Difference:
    return Difference(kind=kind, rows=yours.rows, yours=yours.question, theirs=theirs.question)


def _cost(node: Outline, criterion: str) -> float:
    sums = np.array([[sum(child.counts), *child.counts] for child in node.children], float)
    return float(Objective("gini" if criterion == "gini" else "entropy", sums).cost(sums).sum())
