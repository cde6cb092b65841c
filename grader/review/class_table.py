"""The whole class as a table. Its search, filter, sort and page are in the address."""

import math
from collections.abc import Callable, Collection
from typing import Any

from flask import Blueprint, request, url_for

from grader.gradebook.standing import Standing
from grader.reporting.overview import searchable_text
from grader.review.names import alias_of
from grader.review.visit import Visit, current_visit
from grader.text import plain

pages = Blueprint("class_table", __name__)

_PAGE_SIZE = 200
_STATES: dict[str, Callable[[Standing], object]] = {
    "final": lambda one: one.result.is_final and not one.result.excused,
    "pending": lambda one: one.result.is_held_back,
    "doubt": lambda one: one.doubts,
    "unmarked": lambda one: one.result.awaits_marking,
    "reviewed": lambda one: not one.doubts and one.decision.rulings(one.record.terms),
    "commented": lambda one: one.result.comments,
    "late": lambda one: one.result.submission.days_late,
    "no-score": lambda one: one.result.score is None and not one.result.excused,
    "excused": lambda one: one.result.excused,
}


def count_states(standings: Collection[Standing]) -> dict[str, int]:
    return {state: sum(1 for standing in standings if holds(standing)) for state, holds in _STATES.items()}


def states_of(standing: Standing) -> list[str]:
    return [state for state, holds in _STATES.items() if holds(standing)]


@pages.get("/class")
def table() -> str:
    visit = current_visit()
    search, state, sort = request.args.get("q", ""), request.args.get("state", ""), request.args.get("sort", "student")
    everyone = sorted(visit.view.standings.values(), key=visit.sort_key)
    wanted = plain(search).casefold().split()
    found = [standing for standing in everyone if not wanted or _fits(visit, standing, wanted)]
    rows = [standing for standing in found if state not in _STATES or _STATES[state](standing)]
    rows.sort(key=_column_key(visit, sort.removeprefix("-")), reverse=sort.startswith("-"))
    page_count = max(1, math.ceil(len(rows) / _PAGE_SIZE))
    page = min(max(1, request.args.get("page", 1, type=int)), page_count)

    def address(**changes: Any) -> str:
        arguments: dict[str, Any] = {"q": search, "state": state, "sort": sort} | changes
        return url_for(".table", **{name: value for name, value in arguments.items() if value})

    return visit.page(
        "class",
        rows=rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE],
        counts={"": len(found)} | count_states(found),
        search=search,
        state=state,
        sort=sort,
        page=page,
        page_count=page_count,
        address=address,
        states_of=states_of,
        alias_of=alias_of,
    )


def _fits(visit: Visit, standing: Standing, wanted: list[str]) -> bool:
    """Return whether the student's row holds every search word.

    Spaces do not count, because a Japanese name is typed with or without one.
    """
    if visit.hides_names:
        codes = [*(finding.code for finding in standing.result.findings), *standing.doubts]
        text = " ".join([alias_of(standing), *codes, *visit.doubt_labels(codes)])
    else:
        text = searchable_text(standing.result, visit.words)
    squeezed = "".join(plain(text).casefold().split())
    return all(word in squeezed for word in wanted)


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
