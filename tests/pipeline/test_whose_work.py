"""Two students' work never becomes one student's attempts. Every student here is made up."""

from pathlib import Path

import pytest

from tests.files import make_tree, zip_bytes
from tests.notebooks import CORRECT, FITTED, START, as_bytes

GOOD, UNDRAWN, NO_TREE = as_bytes(CORRECT), as_bytes(FITTED), as_bytes(START)
CANVAS = """Student,ID,SIS User ID,Section,Tree (5)
Points Possible,,,,100
Kakuu Taro 2026001,4102,2026001,A,
Kakuu Ai,4103,2026002,A,
"""
CLASS_LIST = "学籍番号,氏名\n2026001,架空 太郎\n2026002,架空 愛\n"


def scores(students):
    return {name: student["score"] for name, student in students.items()}


@pytest.mark.parametrize(
    ("first", "second", "ids", "are_sure"),
    [
        ("subs/b2", "subs/b3", ["b2", "b3"], True),
        ("week11/tanaka", "week11/suzuki", ["tanaka", "suzuki"], True),
        ("2026/class1/b2/src", "2026/class1/b3/src", ["b2", "b3"], True),
        ("b2/ml", "b3/ml", ["b2", "b3"], True),
        ("tanaka/work", "suzuki/chapter11", ["tanaka", "suzuki"], True),
        ("subs/tanaka", "subs/suzuki", ["tanaka", "suzuki"], True),
        ("pile/b2", "pile/b3", ["b2", "b3"], False),
        ("tanaka/ex11", "suzuki/ex11", ["tanaka", "suzuki"], False),
        ("tanaka/report2", "suzuki/report2", ["report2", "report2~2"], False),
        ("pile/tanaka", "pile/suzuki", ["pile", "pile~2"], False),
    ],
)
def test_zips_of_one_student_in_a_wrapper(grade_class, first, second, ids, are_sure):
    for name, folder, notebook in (("one.zip", first, GOOD), ("two.zip", second, NO_TREE)):
        Path(name).write_bytes(zip_bytes({f"{folder}/chapter11.ipynb": notebook}))
        students = grade_class(name)
    assert scores(students) == dict(zip(ids, [100, 10], strict=True))
    assert [student["is_final"] for student in students.values()] == [are_sure] * 2


@pytest.fixture
def sections():
    files = {"a/tanaka.ipynb": GOOD, "a/sato.ipynb": GOOD, "b/tanaka.ipynb": NO_TREE, "b/suzuki.ipynb": GOOD}
    return lambda: make_tree(Path(), files)


def test_two_sections_with_a_namesake_each(grade_class, sections):
    sections()
    students = grade_class("a", "b")
    assert scores(students) == {"sato": 100, "suzuki": 100, "tanaka": 100, "tanaka~2": 10}
    assert [name for name, student in students.items() if not student["is_final"]] == ["tanaka", "tanaka~2"]
    Path("b/tanaka.ipynb").write_bytes(UNDRAWN)
    for sources in (["b"], ["b", "a"]):
        assert scores(grade_class(*sources)) == {"sato": 100, "suzuki": 100, "tanaka": 100, "tanaka~2": 95}


def test_two_sections_with_seat_numbers_in_two_runs(grade_class):
    make_tree(Path("a"), {"01.ipynb": GOOD, "02.ipynb": UNDRAWN, "03.ipynb": NO_TREE})
    make_tree(Path("b"), {"01.ipynb": NO_TREE, "02.ipynb": GOOD, "03.ipynb": GOOD})
    grade_class("a")
    assert [student["is_final"] for student in grade_class("b").values()] == [False] * 3


def test_a_section_in_a_run_of_its_own_makes_a_namesake_a_doubt(grade_class, sections):
    sections()
    grade_class("a")
    assert [name for name, student in grade_class("b").items() if not student["is_final"]] == ["tanaka"]


@pytest.mark.parametrize(("folder", "beside"), [("late", "suzuki"), ("再提出", "suzuki"), ("again", "sato")])
def test_late_work_and_a_second_download_of_the_class_are_no_other_section(grade_class, sections, folder, beside):
    sections()
    make_tree(Path(folder), {"tanaka.ipynb": UNDRAWN, f"{beside}.ipynb": GOOD})
    assert len(grade_class("a", folder)["tanaka"]["attempts"]) == 2


@pytest.mark.parametrize("roster", [CANVAS, CLASS_LIST], ids=["Canvas's", "a class list"])
@pytest.mark.parametrize("comes_later", [False, True])
def test_a_canvas_name_that_ends_in_a_number(grade_class, roster, comes_later):
    files = {"kakuutaro_2026001_4102_9001_chapter11.ipynb": UNDRAWN, "kakuuai_4103_9002_2026002_chapter11.ipynb": GOOD}
    make_tree(Path("class"), files)
    Path("roster.csv").write_text(roster, "utf-8")
    if comes_later:
        grade_class("class")
    students = grade_class(*([] if comes_later else ["class"]), "--roster", "roster.csv")
    assert scores(students) == {"2026001": 95, "2026002": 100}
    make_tree(Path("class"), {"kakuutaro_2026001_4102_9050_chapter11-1.ipynb": GOOD})
    students = grade_class("class")
    assert (scores(students), len(students["2026001"]["attempts"])) == ({"2026001": 100, "2026002": 100}, 2)


def test_without_a_roster_the_other_uploads_tell_which_number_is_the_user(grade_class):
    files = {"kakuutaro_2026001_4102_880001_w.ipynb": UNDRAWN, "kakuuai_4103_880002_w.ipynb": GOOD}
    make_tree(Path("class"), files | {"kakuuyu_4104_880003_2026003_w.ipynb": GOOD})
    assert scores(grade_class()) == {"4102": 95, "4103": 100, "4104": 100}
