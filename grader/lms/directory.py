"""Decides which person on a list a submission, or a row of another list, belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.lms.identity import OWN_NUMBERS, Identity, id_key
from grader.text import plain, squeezed

_SHORTEST_ID_IN_A_NAME = 3
BLIND_MARKING = ("participant", "参加者")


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
            # A Moodle number may be a group's, or another assignment's, so the names must not contradict it.
            found = self._only(key)
            if found and not (key[0] == "moodle" and are_strangers(wanted, found)):
                return found
        return None

    def same_person(self, listed: Identity) -> Identity | None:
        """Return the person whom a row of another list stands for, or None.

        The same id under another name, or the same name with another email address, is someone else.
        """
        found = self.by_id(listed)
        if found and not have_other_names(listed, found):
            return found
        if email := listed.ids.get("email"):
            found = self._only(("id", id_key(email)))
            if found:
                return found
        found = self._only(("name", squeezed(listed.name)))
        return None if found and email and "email" in found.ids else found

    def by_name_or_file(self, wanted: Identity, file_names: Sequence[str] = ()) -> Identity | None:
        """Find a person by their whole name, or else by an id or a name inside that name or a file's name."""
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


def are_strangers(one: Identity, other: Identity) -> bool:
    """Return whether two people with Moodle numbers have names without a word in common.

    One shared word is enough to be the same person, since a surname can change.
    """
    if "moodle" not in one.ids or "moodle" not in other.ids or not have_other_names(one, other):
        return False
    words = [{squeezed(word) for word in person.name.split()} for person in (one, other)]
    return not any(len(word.encode()) > 1 and not word.isdigit() for word in words[0] & words[1])


def have_other_names(one: Identity, other: Identity) -> bool:
    """Return whether two people's names differ.

    They do not if either is missing, or if one contains all the words of the other, as beside a user name.
    """
    if any(squeezed(person.name) in ("", *BLIND_MARKING) for person in (one, other)):
        return False
    return not (_is_contained_in(one.name, other.name) or _is_contained_in(other.name, one.name))


def _is_contained_in(name: str, other: str) -> bool:
    return all(squeezed(word) in squeezed(other) for word in re.split(r"[\s,_]+", name))


def id_keys(person: Identity) -> Iterator[tuple[str, str]]:
    """Yield the keys by which a person's ids are matched.

    An LMS's own numbers are compared only with each other: participant 812 is not student 812.
    """
    own_numbers = {kind: value for kind, value in person.ids.items() if kind in OWN_NUMBERS}
    yield from own_numbers.items()
    others = [value for kind, value in person.ids.items() if kind not in own_numbers]
    ids = [id_key(known) for known in (person.student, *others) if known not in own_numbers.values()]
    yield from (("id", known) for known in ids)
    yield from (("id", known.partition("@")[0]) for known in ids if "@" in known)
    yield from (("number", known.lstrip("0")) for known in ids if known.isdigit())  # Excel drops leading zeros.


def name_forms(name: str) -> set[str]:
    """Return the name's normalised spellings, with the family name first and last."""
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
        links=listed.links or known.links,
        is_certain=True,
        is_unidentified=False,
    )
