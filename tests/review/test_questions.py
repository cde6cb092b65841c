"""Marking and deciding the answers to numbered questions."""

from pathlib import Path

import pytest

from tests.notebooks import markdown, write
from tests.questions.course import START, question, shops

SOLUTION = [
    START,
    *question("Are all shops in the east large?", "(df[df.town == 'east'].area > 50).all()"),
    *question("Why?", markdown("Some are kiosks."), number=2),
]
ARGUED = {"a": "min", "b": "min", "c": "describe"}


@pytest.fixture
def instructor(cli, new_visitor):
    shops().to_csv("shops.csv", index=False)
    cli("new", "task", "--reference", write(Path("mine/solution.ipynb"), SOLUTION), "--data", "shops.csv")
    for name, how in ARGUED.items():
        words = markdown("An opening remark."), markdown(f"### Q2\nThe reason that {name} gives.")
        write(Path(f"asked/{name}.ipynb"), [words[0], START, f"# Q1\ndf[df.town == 'east'].area.{how}()", words[1]])
    cli("grade", "asked", "--rubric", "task", "--lang", "en", "--out", "by-question")
    return new_visitor(path=Path("by-question"))


def test_students_with_the_same_doubtful_answer_go_together(instructor):
    groups = instructor.get("/doubts").texts("section.card .people")
    assert sorted(group.split() for group in groups) == [["a", "b"], ["c"]]


def test_a_question_in_words_shows_only_its_answer(instructor):
    page = instructor.marking("a", "q2")
    shown = instructor.get(page.html.select_one("iframe")["src"]).text()
    assert ("The reason that a gives." in shown, "opening remark" in shown, "read_csv" in shown) == (True, False, False)


def test_a_doubt_shows_its_question_and_the_solutions_answer(instructor):
    page = instructor.get(instructor.get("/doubts").html.select_one("section.card .people a")["href"])
    shown = instructor.get(page.html.select_one("iframe")["src"]).text()
    assert "Are all shops in the east large?" in shown
