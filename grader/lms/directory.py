"""Decides which person on a list a submission, or a row of another list, belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.lms.identity import OWN_NUMBERS, Identity
from grader.text import plain, squeezed

_SHORTEST_ID_IN_A_NAME = 3
_BLIND_MARKING = ("participant", "参加者")


class Directory:
    """Finds a person among others. A key that fits two people finds nobody."""

    def __init__(self, people: Sequence[Identity]) -> None:
        self._people: dict[tuple[str, str], dict[str, Identity]] = defaultdict(dict)
        for person in people:
            keys = [*id_keys(person), *(("name", name) for name in name_forms(person.name))]
            for key in keys:
                self._people[key][person.student] = person

    def by_id(self, wanted: Identity) -> Identity | None:
        for key in id_keys(wanted):
            # In Moodle's group work, the number in a folder's name may be a group's.
            found = self._only(key)
            if found and not (key[0] == "moodle" and (wanted.group or found.group) and _differ(wanted, found)):
                return found
        return None

    def by_name(self, name: str) -> Identity | None:
        return self._only(("name", squeezed(name)))

    def by_id_or_name(self, wanted: Identity, file_names: Sequence[str] = ()) -> Identity | None:
        if found := self.by_id(wanted):
            return found
        if wanted.name and (found := self.by_name(wanted.name)):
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


def _differ(one: Identity, other: Identity) -> bool:
    """A folder's name may have a user name or a group in front of the student's."""
    names = squeezed(one.name), squeezed(other.name)
    if not all(names) or any(name in _BLIND_MARKING for name in names):
        return False
    return not any(
        form in name for person, name in ((one, names[1]), (other, names[0])) for form in name_forms(person.name)
    )


def id_keys(person: Identity) -> Iterator[tuple[str, str]]:
    """An LMS's own numbers are compared only with each other: participant 812 is not student 812."""
    own_numbers = {kind: value for kind, value in person.ids.items() if kind in OWN_NUMBERS}
    yield from own_numbers.items()
    others = [value for kind, value in person.ids.items() if kind not in own_numbers]
    ids = [plain(known).casefold() for known in (person.student, *others) if known not in own_numbers.values()]
    yield from (("id", known) for known in ids)
    yield from (("id", known.partition("@")[0]) for known in ids if "@" in known)
    yield from (("number", known.lstrip("0")) for known in ids if known.isdigit())  # Excel drops leading zeros.


def name_forms(name: str) -> set[str]:
    """Family name first or last."""
    return {squeezed(name), squeezed("".join(reversed(re.split(r"[\s,]+", name))))} - {""}


def is_the_group(sender: Identity, group: str) -> bool:
    """Whether a Moodle folder bears this group's name. Moodle drops some punctuation from it."""
    return "moodle" in sender.ids and bool(squeezed(group)) and squeezed(sender.name) == squeezed(group)


def merged(known: Identity, listed: Identity) -> Identity:
    """What a download says of a student, under the id and name that a list gives them."""
    return replace(
        known,
        student=listed.student,
        name=listed.name or known.name,
        ids=known.ids | listed.ids,
        submitted_at=listed.submitted_at or known.submitted_at,
        group=listed.group,
        due_dates=listed.due_dates,
        is_certain=True,
        is_unidentified=False,
    )
