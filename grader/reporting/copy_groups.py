"""Copy hints for display: one for each group of students. `results.json` keeps them as pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.results import CopyHint


@dataclass
class CopyGroup:
    """Students whom copy hints connect."""

    students: list[str]
    links: list[CopyHint] = field(default_factory=list)
    """The strongest pairs that connect them all: one fewer than there are students."""

    @property
    def by_evidence(self) -> dict[tuple[str, ...], list[list[str]]]:
        """Each distinct evidence once, with the pairs that it is about."""
        pairs: dict[tuple[str, ...], list[list[str]]] = {}
        for link in self.links:
            pairs.setdefault(tuple(link.evidence), []).append(link.students)
        return pairs


def copy_groups(hints: Sequence[CopyHint]) -> list[CopyGroup]:
    """Return the groups in the order of the hints, which have the strongest first."""
    group_of: dict[str, CopyGroup] = {}
    for hint in hints:
        first, second = (group_of.setdefault(student, CopyGroup([student])) for student in hint.students)
        if first is not second:
            first.students = sorted([*first.students, *second.students])
            first.links += [*second.links, hint]
            group_of |= dict.fromkeys(second.students, first)
    return list({id(group): group for group in group_of.values()}.values())
