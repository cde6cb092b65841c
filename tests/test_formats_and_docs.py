"""What users stored keeps opening, and the examples in the docs work."""

import json
import re
import shutil
from pathlib import Path

import pytest

from grader.codes import DEDUCTIBLE
from grader.gradebook.decisions.decisions_file import parse_decisions
from grader.results import ClassResults
from grader.rubric.loading import load_rubric
from grader.scoring.decisions import Decision, Everyone, Treatment
from tests.notebooks import CORRECT, DRAW, FIT, PREPARE, ROOT, START, charged, markdown, write

STORED = ROOT / "tests/formats/1"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)[1]


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part


@pytest.mark.parametrize("version", ["1", "2"])
def test_results_of_each_format_open_whole(version):
    folder = ROOT / "tests/formats" / version
    stored = json.loads((folder / "results.json").read_text("utf-8"))
    assert holds(ClassResults.load(folder).model_dump(mode="json"), stored | {"format": 2})


def test_what_format_1_left_open_becomes_pending():
    students = ClassResults.load(ROOT / "tests/formats/1-open").students
    assert {it.student: (it.score, it.pending) for it in students} == {
        "in-doubt": (10, 100),
        "reviewed": (110, 0),
        "unchecked": (0, 110),
        "unmarked": (100, 10),
    }


def test_a_review_stored_in_format_1_still_settles_its_doubt(cli):
    shutil.copytree(ROOT / "tests/formats/1-open", "grading")
    assert cli("grade", "grading/class/reviewed.ipynb", "--rubric", "grading/rubric.toml").status == 0
    result = ClassResults.load("grading")["reviewed"]
    assert (result.score, result.pending, result.needs_review) == (110, 0, False)


def test_a_rubric_and_decisions_of_format_1_give_the_same_scores(cli):
    shutil.copytree(STORED, "grading")
    notebooks = [ROOT / f"examples/class/demo{number}.ipynb" for number in ("02", "10")]
    assert cli("grade", *notebooks, "--rubric", STORED).status == 0
    before, after = ClassResults.load(STORED).students, ClassResults.load("grading").students
    assert [(it.score, it.decision, it.needs_review) for it in after] == [
        (it.score, it.decision, it.needs_review) for it in before
    ]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_gradebook_opens_whole_and_can_be_regraded_from_itself(cli, version):
    stored = ROOT / f"tests/formats/gradebook-{version}"
    shutil.copytree(stored, "grading", ignore=shutil.ignore_patterns("results.json"))
    assert cli("export", "reports").status == 0
    students = [
        json.loads(Path(folder, "results.json").read_text("utf-8"))["students"] for folder in ("grading", stored)
    ]
    assert holds(*students)
    assert "Your decision tree" in Path("grading/reports/005.html").read_text("utf-8")
    assert "By made-up instructor" in cli("history", "005").out
    assert (cli("grade", "--force").status, grades()) == (0, grades(stored))


def grades(folder="grading"):
    return {
        result.student: (result.score, result.pending, result.excused, result.needs_review)
        for result in ClassResults.load(folder).students
    }


@pytest.fixture(params=["1-folder", "2-folder"])
def old_folder(cli, request):
    """What a release without a gradebook wrote for tests/formats/class, with decisions."""
    shutil.copytree(ROOT / "tests/formats/class", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests/formats" / request.param, "grading")
    return grades()


def test_a_folder_without_a_gradebook_takes_a_late_student_and_keeps_everyone(cli, old_folder):
    assert "taken over" in cli("history", "002").out
    write(Path("late/架空 六郎_806_assignsubmission_file/w.ipynb"), CORRECT)
    assert "Name it once with --rubric" in cli("grade", "late").err
    assert cli("grade", "late", "--rubric", "chapter11-metrics").status == 2
    assert cli("grade", "late", "--rubric", "rubric.toml").status == 0
    assert grades() == old_folder | {"006": (100, 0, False, True)}
    report = Path("grading/reports/002.html").read_text("utf-8")
    for part in ("架空の学生です。", "Your decision tree", "DecisionTreeClassifier", "−3"):
        assert part in report
    assert "will look" not in Path("grading/reports/003.html").read_text("utf-8")


def test_its_results_get_their_notebooks_and_its_decisions_stay_bound_to_them(cli, old_folder):
    assert cli("grade", "download", "--rubric", "rubric.toml").status == 0
    assert grades() == old_folder
    assert [len(result.attempts) for result in ClassResults.load("grading").students] == [1, 1, 1, 1, 1, 0, 0]
    write(next(Path("download").glob("*_802_*/*")), CORRECT)
    cli("grade", "download")
    assert "changed" in [notice.code for notice in ClassResults.load("grading")["002"].notices]


def test_it_can_be_exported_joined_and_forgotten_from_without_its_rubric(cli, old_folder):
    assert [
        cli(*command).status
        for command in (["export", "reports"], ["term", "grading", "--out", "term"], ["forget", "001"])
    ] == [0, 0, 0]
    assert grades() == {student: grade for student, grade in old_folder.items() if student != "001"}


def test_its_decisions_are_never_left_unapplied_by_an_export(cli, old_folder):
    with Path("grading/decisions.toml").open("a") as file:
        file.write('[students."001"]\nextension = 2027-01-20T10:00:00\n')
    outcome = cli("export", "reports")
    assert (outcome.status, "--rubric" in outcome.err) == (2, True)


def test_its_penalties_do_not_grow_with_a_rubric_that_cannot_regrade_it(cli, old_folder):
    rubric = Path("rubric.toml").read_text().replace("penalty = 10", 'penalty = "10%"')
    Path("rubric.toml").write_text(f"{rubric}criteria.tree.points = 165")
    cli("grade", "--rubric", "rubric.toml")
    assert grades()["001"] == (80, 0, False, True)


def test_the_first_example_goes_from_a_solution_to_a_graded_class(cli):
    shutil.copytree(ROOT / "examples/wine", "examples/wine")
    command, *shown = example("rubrics.md", "text").splitlines()
    assert cli(*command.split()[2:]).out.splitlines()[: len(shown)] == shown
    assert "costs points for 3 of its 3 results" in cli("validate", "wine").out
    assert cli("grade", "examples/wine/class", "--rubric", "wine", "--lang", "en").status == 0
    students = json.loads(Path("grading/results.json").read_text("utf-8"))["students"]
    assert [(one["score"], one["pending"]) for one in students] == [(90, 10), (50, 10), (0, 10)]


def test_the_worked_rubric(grade, tmp_path):
    (tmp_path / "rubric.toml").write_text(example("rubrics.md", "toml"), "utf-8")
    (tmp_path / "checks.py").write_text(example("rubrics.md", "python"), "utf-8")
    assert {"custom-check", "wrong-settings"} < set(charged(grade(CORRECT, tmp_path)))
    without_the_lecture = grade([*START, PREPARE, FIT.replace("=3", "=2"), DRAW, markdown("考察" * 25)], tmp_path)
    assert (without_the_lecture.score, without_the_lecture.pending, without_the_lecture.max_score) == (90, 5, 100)


@pytest.mark.parametrize("page", ["grading.md", "by-hand.md"])
def test_the_followed_notebook_gets_the_output_that_the_docs_show(cli, page):
    cells = [cell.strip() for cell in re.split(r"# Cell \d\n", example(page, "python"))[1:]]
    command, *shown = example(page, "text").splitlines()
    write(Path(command.split()[3]), cells)
    assert cli(*command.split()[2:]).out.splitlines() == shown


def test_the_guides_decisions():
    content = example("decisions.md", "toml").encode()
    most = {name: criterion.points for name, criterion in load_rubric().file.criteria.items()}
    decisions = parse_decisions(content, Path("decisions.toml"), most)
    assert decisions.students["A123"].points == {"figure": 5}
    assert decisions.everyone.mistakes["wrong-class-names"].cost == 0


def test_every_key_of_a_decision_is_documented():
    keys = {*Decision.model_fields, *Everyone.model_fields, *Treatment.model_fields}
    assert set(re.findall(r"`(\w+)`", (ROOT / "docs/decisions.md").read_text("utf-8"))) >= keys


def test_the_preview_is_the_one_that_the_docs_show(cli):
    examples = ROOT / "examples"
    cli("grade", examples / "class", "--roster", examples / "roster.csv", "--out", "week11", "--lang", "en")
    for_everyone = "".join(example("decisions.md", "toml").partition("[everyone")[1:])
    Path("week11/decisions.toml").write_text(f"format = 1\n{for_everyone}", "utf-8")
    command, *shown = example("commands.md", "console").splitlines()
    assert cli(*command.split()[2:]).out.splitlines() == shown


def test_every_code_that_can_cost_points_is_documented():
    assert set(re.findall(r"`([\w-]+)`", (ROOT / "docs/findings.md").read_text("utf-8"))) >= DEDUCTIBLE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page: Path):
    for file, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
