"""Where questions start and end."""

import pytest

from grader.intake.notebook_file import parse_notebook
from grader.questions import questions_set_in, sections_in
from tests.notebooks import as_bytes, markdown


def notebook(*cells):
    return parse_notebook(as_bytes([markdown(cell[3:]) if cell.startswith("MD ") else cell for cell in cells]))


@pytest.mark.parametrize(
    ("heading", "name", "points"),
    [
        ("## Question 2", "q2", None),
        ("## Q2 (20 points)", "q2", 20),
        ("## 問2（20点）", "q2", 20),
        ("### 課題２", "q2", None),
        ("## 第2問 [5点]", "q2", 5),
        ("**Exercise 2.** Draw it", "q2", None),
        ("<h3>Task 02 (2.5 pts)</h3>", "q2", 2.5),
        ("## Problem 2.1", "q2_1", None),
        ("## 問2(3)", "q2_3", None),
        ("## 2. How many are there?", "q2", None),
    ],
)
def test_a_heading_gives_an_id_and_points(heading, name, points):
    first = heading.replace("2", "1", 1).replace("２", "１")
    mark = questions_set_in(notebook(f"MD {first}", "1", f"MD {heading}", "2"))[-1].mark
    assert (mark.id, mark.points) == (name, points)


@pytest.mark.parametrize(
    "cells",
    [
        ["MD # 課題3", "1"],
        ["MD ## 1. Load the data", "1", "MD ## 2. Fit", "2"],
        ["# Step 1\n1", "# Step 2\n2"],
        ["MD # 第1回", "1", "MD # 第2回", "2"],
    ],
)
def test_a_title_or_the_sections_of_a_lesson_are_no_questions(cells):
    assert questions_set_in(notebook(*cells)) == []


def test_a_question_ends_at_a_heading_after_its_code():
    cells = "MD ## Q1", "MD ## Hint", "1", "MD ## Preparing the rest", "2", "MD ## Q2", "3", "MD ## Q1", "4"
    sections = questions_set_in(solution := notebook(*cells))
    assert [(one.mark.id, [cell.number for cell in one.cells(solution)]) for one in sections] == [
        ("q1", [1, 2, 3]), ("q2", [6, 7]), ("q1_2", [8, 9]),
    ]  # fmt: skip


def test_a_student_may_mark_questions_within_a_cell_and_mention_others():
    student = notebook("\n# 問1\na = 1\n# 問2\nb = 2", "MD ### 課題3\n課題2で求めた値を使う。", "c = 3")
    assert [(one.mark.id, one.cells(student)[-1].source) for one in sections_in(student)] == [
        ("q1", "# 問1\na = 1"), ("q2", "# 問2\nb = 2"), ("q3", "c = 3"),
    ]  # fmt: skip


def test_a_list_of_all_the_questions_marks_none():
    assert sections_in(notebook("MD Q1 mean\nQ2 median\nQ3 plot", "1")) == []
