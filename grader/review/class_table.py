"""The whole class as a table. Its search, filter, sort and page are in the address."""

import math
from typing import Any

from flask import Blueprint, request, url_for

from grader.review.class_list import ClassList, count_states, states_of
from grader.review.names import alias_of
from grader.review.visit import current_visit

pages = Blueprint("class_table", __name__)

_PAGE_SIZE = 200


@pages.get("/class")
def table() -> str:
    visit = current_visit()
    listed = ClassList.asked_for(visit, request.args)
    page_count = max(1, math.ceil(len(listed.rows) / _PAGE_SIZE))
    page = min(max(1, request.args.get("page", 1, type=int)), page_count)

    def address(**changes: Any) -> str:
        return url_for(".table", **{name: value for name, value in (listed.arguments | changes).items() if value})

    return visit.page(
        "class",
        rows=listed.rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE],
        counts={"": len(listed.found)} | count_states(listed.found),
        search=listed.search,
        state=listed.state,
        sort=listed.sort,
        in_the_list=listed.arguments,
        page=page,
        page_count=page_count,
        address=address,
        states_of=states_of,
        alias_of=alias_of,
    )
