"""Who a person is, as far as a file's name or a row of a list says."""

from dataclasses import dataclass, field

from grader.text import plain

OWN_NUMBERS = ("moodle", "canvas")
"""The kinds of id that mean something only inside their LMS."""


def id_key(student: str) -> str:
    """Return a key that is equal for two spellings of one id."""
    return plain(student).casefold()


@dataclass(frozen=True)
class Identity:
    """A person's ids and name, with what the LMS says of their submission.

    It is stored in gradebooks, so a new field needs a default.
    """

    student: str
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    """Other ids by kind: "moodle", "canvas", "login", "email" or "other"."""
    is_certain: bool = False
    """Whether the id comes from an LMS, the id pattern or the roster. All work with it is then one student's."""
    is_unidentified: bool = False
    late: bool | None = None
    submitted_at: str | None = None
    """The time of submission, as the LMS wrote it."""
    moodle_folder: str = ""
    group: str = ""
    due_dates: tuple[str, ...] = ()
    """The student's own due dates, from an extension or an override, as the LMS wrote them."""
    links: tuple[str, ...] = ()
    """The web addresses in their row of a sheet."""

    @property
    def own_number(self) -> str | None:
        return next((self.ids[kind] for kind in OWN_NUMBERS if kind in self.ids), None)
