"""The class table's search, and Previous and Next on a student's page."""

import pytest

pytestmark = pytest.mark.xdist_group("review")


def found(visitor, search):
    return visitor.get("/class", query_string={"q": search}).texts("tbody a")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_state_in_a_row_can_be_searched_for(visitor, lang):
    visitor.get("/").submit(form="nav form", lang=lang)
    visitor.student("S1001").submit({"points.explanation": "5", "points.link": "5", "comment": "Good."})
    visitor.student("S1005").submit(excused="on")
    visitor.doubt("S1004").submit(choice="give")
    for row in visitor.get("/class").html.select("tbody tr"):
        for word in [tag.text for tag in row.select(".tag")]:
            assert row.a.text in found(visitor, word), word
    assert ("S1008" in found(visitor, "Missing"), found(visitor, "未提出")) == (True, ["S1008"])
    assert found(visitor, "final") == found(visitor, "確定") == ["S1001"]
    assert found(visitor, "not final") == found(visitor, "未確定") == ["S1002", "S1003", "S1004", "S1006", "S1007"]
    assert found(visitor, "not final 葵") == ["S1003"]


def test_a_state_is_found_while_names_are_hidden(visitor):
    visitor.get("/").submit(form="nav form", names="hidden")
    assert (len(found(visitor, "未提出")), found(visitor, "花子")) == (1, [])


@pytest.mark.parametrize("query", ["state=doubt", "q=file+S100&sort=-student", "sort=-score", "q=to+mark&sort=name"])
def test_previous_and_next_follow_the_table(visitor, query):
    table = visitor.get(f"/class?{query}")
    page, students = table.follow("tbody a"), table.texts("tbody a")
    assert students[-1] in page.follow("[rel=prev]").text("h1")
    for student in [*students, students[0]]:
        assert student in page.text("h1")
        page = page.follow("[rel=next]")


def test_next_goes_on_after_the_student_has_left_the_filter(visitor):
    page = visitor.get("/class?state=doubt").follow("tbody tr:nth-child(3) a").submit(reviewed="on")
    assert visitor.standing("S1004").doubts == []
    assert [page.follow(f"[rel={side}]").text("h1")[:5] for side in ("prev", "next")] == ["S1003", "S1006"]


def test_next_goes_on_after_a_save_has_moved_the_student_to_another_row(visitor):
    table = visitor.get("/class?sort=-score")
    page = table.follow("tbody a").submit(adjustment="-95", reason="Made up.")
    for saved in (page, page.submit(note="Once more.")):
        assert table.texts("tbody a")[1] in saved.follow("[rel=next]").text("h1")
