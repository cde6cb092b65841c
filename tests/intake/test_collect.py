"""Nobody is dropped or merged silently."""

import contextlib
import unicodedata
from dataclasses import dataclass

import pytest

from grader.errors import UsageError
from grader.gradebook.store.contents import Book, StoredRoster, Student
from grader.gradebook.store.database import Store
from grader.intake import scanner
from grader.intake.scanner import Scanner
from grader.lms.roster import read_roster
from grader.pipeline.classroom.receiving import take_in
from tests.files import make_tree, zip_bytes
from tests.notebooks import as_bytes

NB, LONGER = as_bytes(["x = 1"]), as_bytes(["x = 1", "y = 2"])


@dataclass
class Found:
    student: Student
    attempts: list

    @property
    def files(self):
        return [attempt.file.rpartition("/")[2] for attempt in self.attempts]


@pytest.fixture
def gather(tmp_path):
    """Each call is one more run on the same gradebook."""
    book = Book()
    (tmp_path / "work").mkdir()

    def students(files, pattern=None, roster=None, sources=("",)):
        root = make_tree(tmp_path / "class", files)
        if roster:
            path = make_tree(tmp_path, {"roster.csv": roster}) / "roster.csv"
            book.options.roster = StoredRoster(people=list(read_roster(path).students.values()))
        book.runs, book.options.id_pattern = book.runs + 1, pattern
        take_in([root / name for name in sources], Scanner(tmp_path / "work"), "chapter11", book, store)
        return {
            student.identity.student: Found(
                student, [one for part in book.hand_ins_of(student) for one in part.attempts]
            )
            for student in book.students
        }

    with contextlib.closing(Store(tmp_path / "store")) as store:
        yield students


def why_unreadable(found):
    return found.attempts[-1].refusal[0]


def counts(students):
    return {name: len(found.attempts) for name, found in students.items()}


LAYOUTS = {
    "flat": (["a1.ipynb", "B2.IPYNB", "山田.ipynb", "t.yamada.ipynb"], ["B2", "a1", "t.yamada", "山田"]),
    "without-extension": (["a1", "b2.ipynb.json", "c3.ipynb"], ["a1", "b2", "c3"]),
    "folders": (["a1/chapter11.ipynb", "b2/work/x.ipynb"], ["a1", "b2"]),
    "one-folder": (["a1/chapter11.ipynb"], ["a1"]),
    "mixed": (["a1.ipynb", "b2/chapter11.ipynb"], ["a1", "b2"]),
    "wrapper": (["week11/a1.ipynb", "week11/b2.ipynb"], ["a1", "b2"]),
    "two-wrappers": (["x/y/a1/chapter11.ipynb", "x/y/b2/chapter11.ipynb"], ["a1", "b2"]),
    "sections": (
        [f"{day}/{day}{n}.ipynb" for day in "mt" for n in range(4)],
        [f"{day}{n}" for day in "mt" for n in range(4)],
    ),
    "checkpoints": (["a1.ipynb", ".ipynb_checkpoints/a1-checkpoint.ipynb", "__MACOSX/._a1.ipynb"], ["a1"]),
    "clones": (
        ["ml-a1/.git/HEAD", "ml-a1/chapter10.ipynb", "ml-a1/chapter11.ipynb", "ml-b2/chapter11.ipynb"],
        ["ml-a1", "ml-b2"],
    ),
    "one-clone": (["ml-a1/.git/HEAD", "ml-a1/chapter10.ipynb", "ml-a1/chapter11.ipynb"], ["ml-a1"]),
    "moodle": (
        ["山田 花子_812_assignsubmission_file/w.ipynb", "山田 花子_813_assignsubmission_file_/w.ipynb"],
        ["812", "813"],
    ),
    "moodle-flat": (["A B_7_assignsubmission_file_w.ipynb", "A B_7_assignsubmission_file_v.ipynb"], ["7"]),
    "canvas": (
        ["山田花子_LATE_41_907_w-1.ipynb", "山田花子_41_900_w.ipynb", "anon_x9Q_908_w.ipynb"],
        ["41", "anon_x9Q"],
    ),
    "canvas-underscores": (["van_dyke_41_900_my_work.ipynb", "o_neil_LATE_42_901_w.ipynb"], ["41", "42"]),
    "moodle-default-group": (
        ["Team A_3_assignsubmission_file/w.ipynb", "Default group_assignsubmission_file/w.ipynb"],
        ["3", "Default group"],
    ),
    "another-weeks-output": (
        ["a1.ipynb", "b2/w.ipynb", "out/gradebook.sqlite", "out/reports/a1.html", "out/my.pdf"],
        ["a1", "b2"],
    ),
    "not-canvas": (["taro_2026_12_w.ipynb", "hana_2026_12_w.ipynb"], ["hana_2026_12_w", "taro_2026_12_w"]),
    "manaba": (["A123@u456/w.ipynb", "A124@u457/w.ipynb"], ["A123", "A124"]),
    "manaba-flat": (["A123@u456@w.ipynb", "A124@u457@課題.ipynb"], ["A123", "A124"]),
    "addresses": (["a1@example.com/w.ipynb", "a1@example.org.ipynb"], ["a1@example.com", "a1@example.org"]),
}


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(gather, layout, zipped):
    names, students = LAYOUTS[layout]
    files = dict.fromkeys(names, NB)
    found = gather({"all.zip": zip_bytes(files)}, sources=["all.zip"]) if zipped else gather(files)
    assert list(found) == students
    assert not any(attempt.refusal for one in found.values() for attempt in one.attempts)


def test_a_zip_per_student_inside_a_zip(gather):
    inner = {"a1.zip": zip_bytes({"w/chapter11.ipynb": NB, "w/old.ipynb": NB}), "b2.zip": b"broken"}
    found = gather({"all.zip": zip_bytes(inner)}, sources=["all.zip"])
    assert found["a1"].files == ["chapter11.ipynb"]
    assert why_unreadable(found["b2"]) == "archive-broken"


def test_each_named_folder_or_file_can_be_one_student(gather):
    files = {"a1/chapter11.ipynb": NB, "b2/chapter11.ipynb": NB}
    assert list(gather(files, sources=["a1", "b2"])) == list(gather(files, sources=files)) == ["a1", "b2"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("能登 ガク/w.ipynb", "cp932"),
        ("能登 ガク\\w.ipynb", "cp932"),
        (unicodedata.normalize("NFD", "能登 ガク/w.ipynb"), "utf-8"),
    ],
)
def test_japanese_names_in_zips(gather, name, encoding):
    assert list(gather({"all.zip": zip_bytes({name: NB, "b2/w.ipynb": NB}, encoding)}, sources=["all.zip"])) == [
        "b2",
        "能登 ガク",
    ]


def test_a_path_that_leaves_the_archive_is_refused(gather, tmp_path):
    found = gather({"all.zip": zip_bytes({"../evil.ipynb": NB, "a1.ipynb": NB})}, sources=["all.zip"])
    assert why_unreadable(found["evil"]) == "archive-path"
    assert not list(tmp_path.rglob("evil*"))


def test_a_link_to_a_classmates_work_is_refused(gather, tmp_path):
    root = make_tree(tmp_path / "class", {"a1/chapter11.ipynb": NB, "b2/README.md": ""})
    (root / "b2/chapter11.ipynb").symlink_to(root / "a1/chapter11.ipynb")
    (root / "b2/folder").symlink_to(root / "a1")
    assert why_unreadable(gather({})["b2"]) == "link"


def test_archives_past_the_limit_are_refused(gather, monkeypatch):
    monkeypatch.setattr(scanner, "LARGEST_INNER_ARCHIVE_MB", 1)
    bomb = zip_bytes({"w.ipynb": bytes(3 * 2**20)})
    assert why_unreadable(gather({"a1.zip": bomb, "b2.ipynb": NB})["a1"]) == "archive-size"
    monkeypatch.setattr(scanner, "LARGEST_ARCHIVE_MB", 2)
    with pytest.raises(UsageError, match="more than 2 MB"):
        gather({}, sources=["a1.zip"])


@pytest.mark.parametrize(
    ("files", "attempts"),
    [
        ({"draft.ipynb": LONGER, "chapter11 (1).ipynb": NB}, ["chapter11 (1).ipynb", "draft.ipynb"]),
        ({"x.ipynb": NB, "y.ipynb": LONGER}, ["y.ipynb", "x.ipynb"]),
        ({"chapter11.ipynb": b"{", "y.ipynb": NB}, ["chapter11.ipynb", "y.ipynb"]),
        ({"chapter11.ipynb": NB, "copy.ipynb": NB}, ["chapter11.ipynb"]),
        ({"chapter11.ipynb": NB, "chapter12.ipynb": LONGER}, ["chapter11.ipynb"]),
        ({"x.ipynb": as_bytes(["%run helper.ipynb"]), "helper.ipynb": LONGER}, ["x.ipynb"]),
    ],
)
def test_which_of_several_notebooks_are_attempts(gather, files, attempts):
    found = gather({f"a1/{name}": content for name, content in files.items()} | {"zz/w.ipynb": NB})
    assert found["a1"].files == attempts


def test_files_that_name_nobody_are_each_kept_as_unidentified(gather):
    found = gather(
        dict.fromkeys(["chapter11.ipynb", "chapter11 (1).ipynb", "chapter11 のコピー.ipynb", "a1.ipynb"], NB)
    )
    assert [student for student, it in found.items() if not it.student.identity.is_unidentified] == ["a1"]
    assert len(found) == 4


def test_one_name_twice_in_a_download_is_two_students_and_each_keeps_their_resubmission(gather):
    files = dict.fromkeys(
        [f"{day}/{name}.ipynb" for day in ("mon", "tue") for name in ("a1", f"{day}2", f"{day}3", f"{day}4")], NB
    )
    assert {name for name, found in gather(files).items() if found.student.shares_its_id} == {"a1", "a1~2"}
    again = counts(gather({"tue/a1.ipynb": LONGER}))
    assert (again["a1"], again["a1~2"], len(again)) == (1, 2, 8)


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"late/a1.ipynb": LONGER}, "late"),
        ({"late/A1.ipynb": LONGER}, "late/A1.ipynb"),
        ({"late/a1/chapter11.ipynb": LONGER}, "late"),
        ({"late/a1/chapter11.ipynb": LONGER}, "late/a1"),
        ({"late/a1/chapter11.ipynb": LONGER}, "late/a1/chapter11.ipynb"),
        ({"a1.zip": zip_bytes({"chapter11.ipynb": LONGER})}, "a1.zip"),
        ({"late.zip": zip_bytes({"a1/chapter11.ipynb": LONGER})}, "late.zip"),
        ({"x.zip": zip_bytes({"x/a1.ipynb": LONGER})}, "x.zip"),
        ({"x.zip": zip_bytes({"x/a1/chapter11.ipynb": LONGER})}, "x.zip"),
        ({"x/a1/fixed.ipynb": LONGER, "x/a1/copy.ipynb": LONGER}, "x/a1"),
    ],
)
@pytest.mark.parametrize("with_the_first", [[], ["first"]])
def test_one_late_notebook_finds_its_student_however_it_is_named(gather, files, source, with_the_first):
    gather({"first/a1/chapter11.ipynb": NB, "first/b2/chapter11.ipynb": NB}, sources=["first"])
    assert counts(gather(files, sources=[source, *with_the_first])) == {"a1": 2, "b2": 1}


@pytest.mark.parametrize(
    "name", ["late/c3.ipynb", "c3/chapter11.ipynb", "再提出/c3/chapter11.ipynb", "week11-late/c3/w.ipynb"]
)
def test_a_folder_of_late_work_is_not_a_student(gather, name):
    files = {"first/a1.ipynb": NB, "first/b2.ipynb": NB, "late.zip": zip_bytes({name: NB})}
    assert list(gather(files, sources=["first", "late.zip"])) == ["a1", "b2", "c3"]


def test_a_folder_named_for_its_week_is_not_the_student_with_that_number(gather):
    files = dict.fromkeys(["11/Made Up.ipynb", "11/Other.ipynb"], NB)
    assert counts(gather(files, roster="出席番号,氏名\n1,Made Up\n11,Absent\n", sources=["11"])) == {
        "1": 1,
        "11": 0,
        "Other": 1,
    }


def test_a_lone_students_own_folders_are_not_students(gather):
    assert list(gather({"c3/work/chapter11.ipynb": NB, "c3/data/mine.csv": ""})) == ["c3"]


def test_a_resubmission_without_the_id_in_its_name_stays_its_participants(gather):
    gather({"a/A B_11_assignsubmission_file/A1234.ipynb": NB}, pattern=r"A\d{4}", sources=["a"])
    assert counts(gather({"b/A B_11_assignsubmission_file/w.ipynb": LONGER}, pattern=r"A\d{4}", sources=["b"])) == {
        "A1234": 2
    }


def test_a_groups_work_beside_a_members_own(gather):
    files = dict.fromkeys(["Team 1_5_assignsubmission_file/w.ipynb"], NB) | {
        "Ann_11_assignsubmission_file/w.ipynb": LONGER
    }
    roster = "Identifier,Full name,Group\nParticipant 11,Ann,Team 1\nParticipant 12,Bob,Team 1\n"
    assert counts(gather(files, roster=roster)) == {"11": 2, "12": 1}


def test_a_guess_from_a_file_name_yields_to_the_student_of_that_name(gather):
    roster = "学籍番号,氏名\nA123,架空 花子\n"
    gather({"Somebody_10_assignsubmission_file/A123.ipynb": NB}, roster=roster)
    found = gather({"架空 花子_11_assignsubmission_file/w.ipynb": LONGER})
    assert {student: one.files for student, one in found.items()} == {"10": ["A123.ipynb"], "A123": ["w.ipynb"]}


def test_a_moodle_download_of_one_student_is_not_a_student(gather):
    files = {
        f"{name}.zip": zip_bytes({f"A B_{number}_assignsubmission_file/chapter11.ipynb": NB})
        for name, number in (("first", 7), ("late", 8))
    }
    assert list(gather(files, sources=files)) == ["7", "8"]


def test_a_classmates_identical_notebook_is_their_own(gather, tmp_path):
    gather({"a1.ipynb": NB, "b2.ipynb": NB})
    (tmp_path / "class/b2.ipynb").rename(tmp_path / "class/c3.ipynb")
    assert counts(gather({})) == {"a1": 1, "b2": 1, "c3": 1}


def test_an_unidentified_file_that_is_renamed_becomes_its_students(gather, tmp_path):
    gather({"a1.ipynb": NB, "chapter11 (1).ipynb": LONGER}, roster="学籍番号\na1\nb2\n")
    (tmp_path / "class/chapter11 (1).ipynb").rename(tmp_path / "class/b2.ipynb")
    assert counts(gather({})) == {"a1": 1, "b2": 1}


def test_unidentified_files_of_two_downloads_are_never_one_student(gather):
    gather({"first/chapter11.ipynb": NB, "first/a1.ipynb": NB}, sources=["first"])
    found = gather({"late/chapter11.ipynb": LONGER, "late/b2.ipynb": NB}, sources=["late"])
    assert counts(found) == {"a1": 1, "b2": 1, "chapter11": 1, "chapter11~2": 1}


def test_an_id_pattern_that_comes_later_renames_the_students(gather):
    gather({"課題_A123.ipynb": NB, "課題_A124.ipynb": NB})
    assert counts(gather({}, pattern=r"A\d+")) == {"A123": 1, "A124": 1}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("b2.pdf", "%PDF", "only-pdf"),
        ("b2.py", "x = 1", "only-script"),
        ("b2.txt", "https://colab.research.google.com/drive/made-up", "only-link"),
        ("b2/photo.png", "", "no-notebook"),
    ],
)
def test_what_arrived_instead_of_a_notebook(gather, name, content, reason):
    found = gather({"a1.ipynb": NB, "a1.pdf": "%PDF", "notes.csv": "", name: content})
    assert (list(found), why_unreadable(found["b2"])) == (["a1", "b2"], reason)


def test_an_id_pattern(gather):
    names = ["課題_Ａ１２３_山田.ipynb", "A123 (1).ipynb", "B456-chapter11", "Untitled0.ipynb"]
    found = gather(dict.fromkeys(names, NB), pattern=r"[A-Z]\d{3}")
    assert counts(found) == {"A123": 1, "B456": 1, "Untitled0": 1}
    assert found["Untitled0"].student.identity.is_unidentified


def test_a_roster_names_the_students_and_shows_who_is_absent_or_unknown(gather):
    roster = "学籍番号,氏名\n00123,架空 花子\nA2,架空 次郎\nA300,架空 三郎\nA400,架空 四郎\nA5,架空 五郎\n"
    found = gather(
        dict.fromkeys(["123.ipynb", "a2.ipynb", "課題A300.ipynb", "架空四郎_chapter11.ipynb", "zz.ipynb"], NB),
        roster=roster,
    )
    assert {student: (len(it.attempts), it.student.is_unlisted) for student, it in found.items()} == {
        "00123": (1, False),
        "A2": (1, False),
        "A300": (1, False),
        "A400": (1, False),
        "A5": (0, False),
        "zz": (1, True),
    }


def test_a_participant_number_is_not_a_student_number(gather):
    found = gather(
        {"架空 花子_812_assignsubmission_file/w.ipynb": NB}, roster="学籍番号,氏名\n812,架空 次郎\n900,架空　花子\n"
    )
    assert counts(found) == {"812": 0, "900": 1}


def test_namesakes_are_not_guessed(gather):
    files = dict.fromkeys([f"架空 花子_{number}_assignsubmission_file/w.ipynb" for number in (1, 2)], NB)
    found = gather(files, roster="学籍番号,氏名\nA1,架空 花子\n")
    assert {student: it.student.is_unlisted for student, it in found.items()} == {"1": True, "2": True, "A1": False}
