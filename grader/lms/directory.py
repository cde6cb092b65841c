"""Decides which person on a list a submission, or a row of another list, belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.intake.identity import Identity
from grader.text import plain, squeezed

_SHORTEST_ID_IN_A_NAME = 3


class Directory:
    """Finds a person among others. A key that fits two people finds nobody."""

    def __init__(self, people: Sequence[Identity]) -> None:
        self._people: dict[tuple[str, str], dict[str, Identity]] = defaultdict(dict)
        for person in people:
            keys = [*_id_keys(person), *(("name", name) for name in _name_forms(person.name))]
            for key in keys:
                self._people[key][person.student] = person

    def by_id(self, wanted: Identity) -> Identity | None:
        return next(filter(None, (self._only(key) for key in _id_keys(wanted))), None)

    def by_id_or_name(self, wanted: Identity, file_names: Sequence[str] = ()) -> Identity | None:
        if found := self.by_id(wanted):
            return found
        if wanted.name and (found := self._only(("name", squeezed(wanted.name)))):
            # Another participant number means a namesake.
            clash = any(found.ids.get(kind, value) != value for kind, value in wanted.ids.items())
            return None if clash else found
        texts = [wanted.name, *file_names] if wanted.is_certain else [wanted.student, *file_names]
        for text in texts:
            tokens = re.findall(r"[a-z0-9]+|[^\W\da-z_]+", plain(text).casefold())
            spans = [tokens[start : start + size] for size in (1, 2, 3) for start in range(len(tokens))]
            for kind, joiner in (("id", "-"), ("name", "")):
                keys = [(kind, joiner.join(span)) for span in spans if len("".join(span)) >= _SHORTEST_ID_IN_A_NAME]
                if found := self._only(*keys):
                    return found
        return None

    def _only(self, *keys: tuple[str, str]) -> Identity | None:
        people = {student: person for key in keys for student, person in self._people.get(key, {}).items()}
        return next(iter(people.values())) if len(people) == 1 else None


def _id_keys(person: Identity) -> Iterator[tuple[str, str]]:
    """An LMS's own numbers are compared only with each other: participant 812 is not student 812."""
    own_numbers = {kind: value for kind, value in person.ids.items() if kind in ("moodle", "canvas")}
    yield from own_numbers.items()
    others = [value for kind, value in person.ids.items() if kind not in own_numbers]
    ids = [plain(it).casefold() for it in (person.student, *others) if it not in own_numbers.values()]
    yield from (("id", it) for it in ids)
    yield from (("id", it.partition("@")[0]) for it in ids if "@" in it)
    yield from (("number", it.lstrip("0")) for it in ids if it.isdigit())  # Excel drops leading zeros.


def _name_forms(name: str) -> set[str]:
    """Family name first or last."""
    return {squeezed(name), squeezed("".join(reversed(re.split(r"[\s,]+", name))))} - {""}


def merged(known: Identity, listed: Identity) -> Identity:
    """What a download says of a student, under the id and name that a list gives them."""
    return replace(
        known,
        student=listed.student,
        name=listed.name or known.name,
        ids=known.ids | listed.ids,
        submitted_at=listed.submitted_at or known.submitted_at,
        is_certain=True,
        is_unidentified=False,
    )
