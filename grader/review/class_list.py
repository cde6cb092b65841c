"""The class as its table lists it: searched, filtered and sorted as the address says."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.gradebook.standing import Standing
from grader.reporting.overview import searchable_text
from grader.reporting.plain_words import short_score
from grader.resources import LANGUAGES
from grader.review.names import alias_of
from grader.review.visit import HERE, Visit
from grader.text import plain
from grader.words import Words

STATES: dict[str, Callable[[Standing], object]] = {
    "final": lambda one: one.result.is_final and not one.result.excused,
    "pending": lambda one: not one.result.is_settled,
    "doubt": lambda one: one.doubts,
    "unmarked": lambda one: one.result.awaits_marking,
    "reviewed": lambda one: not one.doubts and one.decision.rulings(one.assignment.terms),
    "commented": lambda one: one.result.comments,
    "late": lambda one: one.result.submission.days_late,
    "no-score": lambda one: one.result.score is None and not one.result.excused,
    "excused": lambda one: one.result.excused,
}
_WITHOUT_A_SCORE = ("missing", "unreadable", "error")


def count_states(standings: Collection[Standing]) -> dict[str, int]:
    return {state: sum(1 for standing in standings if holds(standing)) for state, holds in STATES.items()}


def states_of(standing: Standing) -> list[str]:
    return [state for state, holds in STATES.items() if holds(standing)]


@dataclass(frozen=True)
class ClassList:
    visit: Visit
    search: str
    state: str
    sort: str

    @classmethod
    def asked_for(cls, visit: Visit, arguments: Mapping[str, str]) -> "ClassList":
        state = arguments.get("state", "")
        return cls(visit, arguments.get("q", ""), state if state in STATES else "", arguments.get("sort") or "student")

    @property
    def arguments(self) -> dict[str, Any]:
        """What an address needs to name this list."""
        arguments = {"q": self.search, "state": self.state, "sort": "" if self.sort == "student" else self.sort}
        return {name: value for name, value in arguments.items() if value}

    @cached_property
    def found(self) -> list[Standing]:
        """The students who fit the search, in any state."""
        everyone = self.visit.view.standings.values()
        return list(filter(_Search(self.visit, self.search).fits, everyone) if self.search.strip() else everyone)

    @cached_property
    def rows(self) -> list[Standing]:
        return self._sorted(one for one in self.found if not self.state or STATES[self.state](one))

    def neighbours(self, standing: Standing) -> tuple[Standing | None, Standing | None]:
        """Return the rows before and after this student, who need not be in the list. It wraps around."""
        others = [one for one in self.rows if one.student is not standing.student]
        if not others:
            return None, None
        position = next(at for at, one in enumerate(self._sorted([*others, standing])) if one is standing)
        return others[position - 1], others[position % len(others)]

    def _sorted(self, standings: Iterable[Standing]) -> list[Standing]:
        rows = sorted(standings, key=self.visit.sort_key)
        rows.sort(key=_column_key(self.visit, self.sort.removeprefix("-")), reverse=self.sort.startswith("-"))
        return rows


class _Search:
    """Finds the rows that hold every word of a search. A state or status can be named in either language."""

    def __init__(self, visit: Visit, search: str) -> None:
        self._visit, self._words = visit, visit.words
        names = [*(f"state.{state}" for state in STATES), *(f"status-{status}" for status in _WITHOUT_A_SCORE)]
        languages = [Words(lang, HERE / "locales") for lang in LANGUAGES]
        labels = [(words.say(name).casefold(), name) for name in names for words in languages]
        self._names = {_squeezed(label): name for label, name in labels}
        text = " ".join(plain(search).casefold().split())
        for label, _ in labels:  # "Not final" is one word to look for.
            text = text.replace(label, _squeezed(label))
        self._wanted = text.split()

    def fits(self, standing: Standing) -> bool:
        own = {f"status-{standing.result.status}", *(f"state.{state}" for state in states_of(standing))}
        rest = [word for word in self._wanted if not self._names_one_of(word, own)]
        if any(self._names.get(word) == "state.final" for word in rest):  # Other texts only say "not final".
            return False
        text = _squeezed(self._text_of(standing)) if rest else ""
        return all(word in text for word in rest)

    def _names_one_of(self, word: str, own: Collection[str]) -> bool:
        if word in self._names:
            return self._names[word] in own
        return any(word in label for label, name in self._names.items() if name in own)

    def _text_of(self, standing: Standing) -> str:
        result, words = standing.result, self._words
        if self._visit.hides_names:
            codes = [*(finding.code for finding in result.findings), *standing.doubts]
            parts = [alias_of(standing), *codes, *(words.say(f"{code}.label") for code in codes)]
        else:
            parts = [searchable_text(result, words)]
        # A number is rather a part of an id than a score.
        has_words = any(not word.isdecimal() for word in self._wanted)
        return " ".join([*parts, short_score(result, words) if has_words else ""])


def _squeezed(text: str) -> str:
    """Spaces do not count, because a Japanese name is typed with or without one."""
    return "".join(plain(text).casefold().split())


def _column_key(visit: Visit, column: str) -> Callable[[Standing], Any]:
    if column == "name" and not visit.hides_names:
        return lambda one: one.result.name
    if column == "score":
        return lambda one: (-1 if one.result.score is None else one.result.score, one.result.pending)
    if column == "state":
        return states_of
    if column.startswith("points."):
        name = column.removeprefix("points.")
        return lambda one: [part.points for part in one.result.criteria if part.id == name and not part.is_pending]
    return visit.sort_key
