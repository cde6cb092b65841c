"""The instructor's side: the rubric and the handout, editing, the kit, and review."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from tests.notebooks import markdown, write
from tests.questions.course import START, question, shops

MEAN = shops().rent.mean()
SOLUTION = [
    markdown("# Shops\nUse shops.csv."),
    START,
    *question(f"Show the mean rent.\nIt comes to {MEAN:.2f}.", "df.describe()", "print(df.rent.mean())"),
    markdown("The mean is pulled up by a few large shops."),
    markdown("## Question 2\nDraw a histogram of the area.\n\n**Answer:** It leans to the left."),
    "df.area.hist()",
    markdown("## Question 3\nWhy do shops close?\n\nThe rent is too high for their area."),
]
RIGHT = [START, "# Q1\ndf.rent.mean()", "# Q2\nplt.hist(df.area)"]
RUBRIC = Path("task/rubric.toml")


@pytest.fixture
def task(cli):
    shops().to_csv("shops.csv", index=False)
    created = cli("new", "task", "--reference", write(Path("mine/solution.ipynb"), SOLUTION), "--data", "shops.csv")
    assert created.status == 0, created.err
    return created


def edit(old, new, path=RUBRIC):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def checked(cli, cells, rubric="task"):
    return json.loads(
        cli("check", write(Path("s/s.ipynb"), cells), "--rubric", rubric, "--format", "json", "--lang", "en").out
    )


def earned(cli, cells, rubric="task"):
    return [one["automatic"] for one in checked(cli, cells, rubric)["criteria"]]


def test_new_shows_its_progress_and_shares_out_the_points_that_are_left(cli, task):
    assert "Running the solution" in task.err
    assert re.findall(r"(q\d) \((\d+) points\)", task.out) == [("q1", "10"), ("q2", "45"), ("q3", "45")]
    assert earned(cli, RIGHT) == [10, 45, None]


def test_the_handout_and_the_descriptions_have_the_questions_and_no_answer(task):
    cells = json.loads(Path("task/handout.ipynb").read_text("utf-8"))["cells"]
    text = "\n".join(cell["source"] for cell in cells)
    descriptions = "\n".join(re.findall("description = .*", RUBRIC.read_text("utf-8")))
    for words in (text, descriptions):
        assert all(asked in words for asked in ("Show the mean rent.", "Draw a histogram", "Why do shops close?"))
        assert not any(told in words for told in (f"{MEAN:.2f}", "pulled up", "leans", "too high", "df."))


def test_a_short_answer_after_its_question_stays_out_of_the_handout(rubric_from):
    asked = "How many of the 240 shops are in the 3 towns' north?\n\nThere are {} of them.\nRound nothing."
    count = (shops().town == "north").sum()
    cells = [markdown("# Week 3: solutions"), START]
    rubric = rubric_from(question(asked.format(count), "(df.town == 'north').sum()"), start=cells)
    handout = rubric.with_name("handout.ipynb").read_text("utf-8")
    assert ("How many" in handout, "Round nothing" in handout, "There are" in handout) == (True, True, False)
    assert 'title = "Week 3"' in rubric.read_text("utf-8")


def test_a_part_can_be_given_another_value_or_a_tolerance(cli, task):
    median = [START, "# Q1\ndf.rent.median()"]
    assert earned(cli, median)[0] == 0
    edit('{ kind = "number",', '{ kind = "number", tolerance = 200,')
    assert earned(cli, median)[0] == 10
    edit("tolerance = 200", f"value = {shops().rent.median()}")
    assert (earned(cli, median)[0], earned(cli, RIGHT)[0]) == (10, 0)


def test_the_answers_follow_new_data_and_survive_a_new_cell(cli, task):
    shops(seed=3).to_csv("task/shops.csv", index=False)
    write(Path("task/reference/solution.ipynb"), ["1 + 1", *SOLUTION])
    assert earned(cli, RIGHT) == [10, 45, None]


def test_a_changed_line_of_the_solution_is_named(cli, task):
    edit("df.rent.mean()", "df.rent.median()", Path("task/reference/solution.ipynb"))
    refused = cli("validate", "task")
    assert (refused.status, "criteria.q1.parts: the solution gives no number" in refused.err) == (2, True)


def test_a_criterion_that_checks_nothing_is_refused(cli, task):
    edit('{ kind = "number",', '# { kind = "number",')
    assert "criteria.q1: nothing is checked" in cli("validate", "task").err


def test_validate_names_what_could_be_left_out_unnoticed(cli, task):
    said = cli("validate", "task").out
    assert "for 1 of its 3 results. These could be left out unnoticed:\n  - cell 4: df.describe()" in said


def unpacked_kit(cli, *options):
    assert cli("kit", "--rubric", "task", *options).status == 0
    with zipfile.ZipFile(next(Path("kit").glob("*.whl"))) as wheel:
        wheel.extractall("unpacked", [name for name in wheel.namelist() if "/rubrics/task/" in name])
    return Path("unpacked/grader/rubrics/task")


def test_a_kit_holds_no_answer_and_says_what_seems_attempted(cli, task):
    kit = unpacked_kit(cli, "--lang", "en")
    packed = "".join(path.read_text("utf-8") for path in kit.glob("*.*"))
    assert not any(told in packed for told in (str(MEAN)[:6], "df.", "hist("))
    assert 'grader.check(lang="en")' in Path("kit/starter/README.md").read_text("utf-8")
    result = checked(cli, [START, "# Q1\ndf.rent.max()", "# Q2"], kit)
    assert [(one["criterion"], one["code"]) for one in result["findings"]] == [
        ("q2", "answer-missing"), ("q1", "instructor-checks"),
    ]  # fmt: skip
    assert "seems to be attempted" in result["findings"][1]["message"]
    said = cli("check", write(Path("s/s.ipynb"), RIGHT), "--rubric", kit, "--lang", "en")
    assert (said.status, "Well done" in said.out, "[Question 2" in said.out) == (0, False, True)


def test_a_question_can_be_opened_for_practice(cli, task):
    edit("[criteria.q1]", "[criteria.q1]\npractice = true")
    kit = unpacked_kit(cli)
    assert "df." not in (kit / "answers.json").read_text("utf-8")
    assert (earned(cli, RIGHT, kit)[0], earned(cli, [START, "# Q1\ndf.rent.max()"], kit)[0]) == (10, 0)


def test_a_class_can_be_graded_again_from_the_gradebooks_own_copy(cli, task):
    write(Path("class/a.ipynb"), [START, "# Q1\nprint('<b>rent</b>', df.rent.max())"])
    cli("grade", "class", "--rubric", "task", "--lang", "en")
    report = Path("grading/reports/a.html").read_text("utf-8")
    assert ("&lt;b&gt;rent&lt;/b&gt;" in report, "<b>rent" in report, str(MEAN)[:6] in report) == (True, False, True)
    assert "<b>Question 2</b>" in report.partition('id="criteria"')[0]
    Path("task").rename("gone")
    assert cli("grade", "--force").status == 0
    assert json.loads(Path("grading/results.json").read_text("utf-8"))["students"][0]["status"] == "graded"
