"""From each LMS's download to its filled-in sheet."""

import csv
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tests.files import old_workbook_bytes, workbook_bytes, zip_bytes
from tests.notebooks import CORRECT, FITTED, as_bytes, document, write

GOOD, UNDRAWN = as_bytes(CORRECT), as_bytes(FITTED)
DEADLINE = """format = 1
extends = "chapter11"
deadline = { at = 2027-01-15T23:59:00, timezone = "Asia/Tokyo", penalty = 10 }"""

MOODLE_HEADERS = {
    "en": (
        '\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (submission)","Last modified (grade)"'
    ),
    "ja": "ID,氏名,ステータス,評点,最大評点,最終更新日時 (提出),最終更新日時 (評定)",
}
MOODLE_ROWS = """
"{word}812","架空 花子",Submitted,{},10.00,"Friday, 15 January 2027, 11:59 PM",-
"{word}813","架空 花子",Submitted,{},10.00,"2027年 01月 16日(土曜日) 08:00",-
"{word}814","架空 次郎",Submitted,,10.00,"Friday, 15 January 2027, 9:00 AM",-
"{word}815","架空 三郎","No submission",,10.00,-,-
"""


@pytest.fixture(autouse=True)
def _deadline(cli):
    Path("due.toml").write_text(DEADLINE)


@pytest.mark.parametrize(("lang", "word"), [("en", "Participant "), ("ja", "参加者")])
def test_moodle(grade_class, cli, lang, word):
    download = {
        "架空 花子_812_assignsubmission_file/chapter11.ipynb": GOOD,
        "架空 花子_812_assignsubmission_onlinetext/onlinetext.html": "link",
        "架空 花子_813_assignsubmission_file/chapter11.ipynb": UNDRAWN,
        "架空 次郎_814_assignsubmission_file/chapter11.pdf": "%PDF",
    }
    Path("moodle.zip").write_bytes(zip_bytes(download))
    sheet = MOODLE_HEADERS[lang] + MOODLE_ROWS
    Path("sheet.csv").write_text(sheet.format("", "", word=word), "utf-8")
    students = grade_class("moodle.zip", "--roster", "sheet.csv", "--rubric", "due.toml")
    assert [student["status"] for student in students.values()] == ["graded", "graded", "unreadable", "missing"]

    outcome = cli("export", "sheet", "sheet.csv")
    assert Path("grading/export/sheet.csv").read_text("utf-8") == sheet.format("10.00", "8.50", word=word)
    assert "814 架空 次郎: unreadable" in outcome.out
    assert "815 架空 三郎: missing" in outcome.out

    assert "Wrote 2 reports" in cli("export", "moodle-feedback").out
    cli("export", "moodle-feedback", "--not-final")
    with zipfile.ZipFile("grading/export/moodle-feedback.zip") as feedback:
        assert feedback.namelist() == [
            f"{name.partition('/')[0]}/feedback.html" for name in download if "_file" in name
        ]
        assert "Handed in late" in feedback.read(feedback.namelist()[1]).decode()


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (54),Tree (55),Current Score\r
    Points Possible,,,,,5.00,50.00,(read only)\r
"Kakuu, Hanako",41,00123,hanako,ML,4.00,{},80\r
"Kakuu, Jiro",42,00124,jiro,ML,5.00,{},100\r
"Kakuu, Saburo",43,00125,saburo,ML,,{},\r
"Kakuu, Shiro",44,00126,shiro,ML,,,\r
"Student, Test",99,,abc,ML,,,\r
"""


@pytest.mark.parametrize("roster", [[], ["--roster", "book.csv"]])
def test_canvas(grade_class, cli, roster):
    download = {
        "kakuuhanako_41_900_chapter11.ipynb": UNDRAWN,
        "kakuuhanako_41_905_chapter11-1.ipynb": GOOD,
        "kakuujiro_LATE_42_907_chapter11.ipynb": GOOD,
        "kakuusaburo_43_link.html": "https://colab.research.google.com/drive/made-up",
    }
    Path("canvas.zip").write_bytes(zip_bytes(download))
    Path("book.csv").write_bytes(CANVAS.format("", "", "").encode())
    Path("mine.toml").write_text(f"format = 1\nstudents.{'00125' if roster else '43'}.excused = true")
    grade_class("canvas.zip", "--rubric", "due.toml", "--decisions", "mine.toml", *roster)
    assert "attempt 2 of 2: the latest counts" in Path("grading/index.html").read_text("utf-8")

    unclear = cli("export", "sheet", "book.csv")
    assert (unclear.status, "'Tree (55)'" in unclear.err) == (2, True)
    cli("export", "sheet", "book.csv", "--column", "Tree", "--to", "filled.csv")
    assert Path("filled.csv").read_bytes() == (
        b"Student,ID,SIS User ID,SIS Login ID,Section,Tree (55)\r\n"
        b"    Points Possible,,,,,50.00\r\n"
        b'"Kakuu, Hanako",41,00123,hanako,ML,50.00\r\n'
        b'"Kakuu, Jiro",42,00124,jiro,ML,45.00\r\n'
        b'"Kakuu, Saburo",43,00125,saburo,ML,EX\r\n'
    )


def test_manaba(grade_class, cli):
    def decorate(sheet):
        sheet["H8"].hyperlink = "A123@u1\\"
        sheet["A7"].font = openpyxl.styles.Font(bold=True)

    rows = [
        ["# made-up course"],
        *[["#"]] * 5,
        ["# ロール", "# ユーザID", "# 学籍番号", "# 氏名", "# 合計点", "# 講評", "# 提出日時", "# フォルダ"],
    ]
    rows += [
        ["履修生", "u1", "A123", "架空 花子", None, "=1+1", "2027-01-15 10:00:00", "開く"],
        ["履修生", "u2", "A124", "架空 次郎", None, None, "2027-01-17 10:00:00", "開く"],
        ["履修生", "u3", "A125", "架空 三郎"],
        ["担当教員", "t1", None, "架空 先生"],
        ["#end"],
    ]
    sheet = workbook_bytes(rows, decorate)
    download = {
        "report-1/reportlist.xlsx": sheet,
        "report-1/A123@u1/課題.ipynb": GOOD,
        "report-1/u2@A124/課題.ipynb": UNDRAWN,
    }
    Path("manaba.zip").write_bytes(zip_bytes(download, "cp932"))
    Path("sheet.xlsx").write_bytes(sheet)
    students = grade_class("manaba.zip", "--rubric", "due.toml")
    assert {name: (it["name"], it["score"]) for name, it in students.items()} == {
        "A123": ("架空 花子", 100),
        "A124": ("架空 次郎", 85),
        "A125": ("架空 三郎", None),
    }

    assert "A125" in cli("export", "sheet", "sheet.xlsx").out
    before, after = (openpyxl.load_workbook(path).active for path in ("sheet.xlsx", "grading/export/sheet.xlsx"))
    changed = {
        cell.coordinate: cell.value for row in after for cell in row if cell.value != before[cell.coordinate].value
    }
    assert changed.pop("F9").startswith("[Feedback] Cell 4: The assignment's tree is never drawn.")
    assert changed == {"E8": 100, "E9": 85}
    assert (after["H8"].hyperlink.target, after["A7"].font.bold) == ("A123@u1\\", True)


def test_any_other_system(grade_class, cli):
    Path("drive.zip").write_bytes(zip_bytes({"課題/A123 架空 - chapter11": GOOD, "課題/chapter11_A124.ipynb": UNDRAWN}))
    grade_class("drive.zip", "--id-pattern", r"A\d{3}")
    cli("export", "reports")
    with zipfile.ZipFile("grading/export/reports.zip") as reports:
        assert reports.namelist() == ["A123.html", "A124.html"]
    assert cli("export", "moodle-feedback").status == 2

    Path("own.csv").write_bytes("学籍番号,第11回\nA124,\n".encode("cp932"))
    assert cli("export", "sheet", "own.csv", "--column", "第11回", "--to", "own.csv").status == 2
    assert "A123: not in the sheet" in cli("export", "sheet", "own.csv", "--column", "第11回").out
    assert Path("grading/export/own.csv").read_text("cp932") == "学籍番号,第11回\nA124,95\n"


def test_a_score_that_nobody_has_checked_is_not_exported(grade_class, cli):
    Path("all.zip").write_bytes(zip_bytes({"A1.ipynb": as_bytes([*CORRECT[:3], "del X\nX = input()", *CORRECT[3:]])}))
    Path("own.csv").write_text("Student ID,Grade\nA1,\n")
    for decision, row in (("", "A1,"), ("students.A1.reviewed = true", "A1,100")):
        Path("mine.toml").write_text(f"format = 1\n{decision}")
        grade_class("all.zip", "--decisions", "mine.toml")
        cli("export", "sheet", "own.csv")
        assert Path("grading/export/own.csv").read_text().splitlines()[1] == row
    assert cli("export", "sheet", "own.csv", "--column", "Student ID").status == 2


def test_manabas_old_excel_list_shows_who_is_absent(grade_class, cli):
    rows = [["# ロール", "# ユーザID", "# 学籍番号", "# 氏名", "# 合計点", "# 提出日時"]]
    rows += [
        ["履修生", "u1", "0123", "架空 花子", "", datetime(2027, 1, 17, 10)],
        ["履修生", "u2", "0124", "架空 次郎"],
    ]
    Path("list.xls").write_bytes(old_workbook_bytes(rows))
    Path("manaba.zip").write_bytes(
        zip_bytes({"reportlist.xls": Path("list.xls").read_bytes(), "0123@u1/課題.ipynb": GOOD})
    )
    students = grade_class("manaba.zip", "--rubric", "due.toml")
    assert {name: (student["status"], student["score"]) for name, student in students.items()} == {
        "0123": ("graded", 90),
        "0124": ("missing", None),
    }
    assert "Save it as .xlsx" in cli("export", "sheet", "list.xls").err
    ids = [cell.value for cell in openpyxl.load_workbook("grading/grades.xlsx").active["A"]]
    assert ids == ["student", "0123", "0124"]


@pytest.mark.parametrize(
    ("headers", "extended", "overridden"),
    [
        (
            "Identifier,Full name,Status,Due date,Last modified (submission)",
            "Submitted for grading - Extension granted until: Friday, 22 January 2027, 11:59 PM",
            "Tuesday, 19 January 2027, 11:59 PM",
        ),
        (
            "ID,氏名,ステータス,終了日時,最終更新日時 (提出)",
            "評定のために提出済み - 次の日時まで延長が許可されました: 2027年 01月 22日(金曜日) 23:59",
            "2027年 01月 19日(火曜日) 23:59",
        ),
    ],
    ids=["en", "ja"],
)
def test_moodles_extensions_and_overrides(grade_class, headers, extended, overridden):
    cells = [(extended, "-"), ("Submitted", overridden), ("Submitted - 3 days 10 hours late", "-")]
    rows = [
        f'Participant {number},N{number},"{status}","{due}",2027-01-19 10:00'
        for number, (status, due) in enumerate(cells, 1)
    ]
    Path("sheet.csv").write_text("\n".join([headers, *rows]), "utf-8")
    Path("all.zip").write_bytes(zip_bytes({f"N{n}_{n}_assignsubmission_file/w.ipynb": GOOD for n in (1, 2, 3)}))
    students = grade_class("all.zip", "--roster", "sheet.csv", "--rubric", "due.toml")
    assert [student["score"] for student in students.values()] == [100, 100, 90]


GROUPS = """\
Identifier,Full name,Group,Grade,Maximum grade
Participant 1,架空 一郎,Team_A,{},100
Participant 2,架空 二郎,Team_A,{},100
Participant 3,架空 三郎,Team B,{},100
Participant 4,架空 四郎,Team C,,100
"""


@pytest.mark.parametrize("roster", [[], ["--roster", "sheet.csv"]])
def test_moodles_group_work_goes_to_the_members_and_to_no_stranger(grade_class, cli, roster):
    cells = [cell | {"metadata": {"id": f"shared-cell-{n}"}} for n, cell in enumerate(document(CORRECT)["cells"])]
    download = {
        "Team A_4_assignsubmission_file/w.ipynb": as_bytes(cells),
        "Team B_1_assignsubmission_file/w.ipynb": UNDRAWN,
    }
    Path("all.zip").write_bytes(zip_bytes(download))
    Path("sheet.csv").write_text(GROUPS.format("", "", ""), "utf-8")
    students = grade_class("all.zip", *roster)
    cli("export", "sheet", "sheet.csv")
    assert Path("grading/export/sheet.csv").read_text("utf-8") == GROUPS.format(100, 100, 95)
    assert grade_class.results["copy_hints"] == []
    if roster:
        assert [student["score"] for student in students.values()] == [100, 100, 95, None]
        cli("export", "moodle-feedback")
        with zipfile.ZipFile("grading/export/moodle-feedback.zip") as feedback:
            assert [name.split("_")[1] for name in feedback.namelist()] == ["1", "2", "3"]


def test_canvas_with_its_names_in_two_columns(grade_class, cli):
    book = "LastName,FirstName,ID,SIS User ID,Section,Tree (55)\n    Points Possible,,,,,50\n"
    book += "Van_Kakuu,Ai,41,S1,ML,{}\nStudent,Test,99,,ML,\n"
    Path("book.csv").write_text(book.format(""))
    write(Path("class/van_kakuuai_41_900_w.ipynb"), FITTED)
    assert list(grade_class("class", "--roster", "book.csv")) == ["S1"]
    cli("export", "sheet", "book.csv")
    assert Path("grading/export/book.csv").read_text() == book.format(47.5).removesuffix("Student,Test,99,,ML,\n")


def test_the_feedback_column_and_what_moodle_needs(grade_class, cli):
    Path("all.zip").write_bytes(
        zip_bytes({"A_1_assignsubmission_file/w.ipynb": UNDRAWN, "B_2_assignsubmission_file/w.ipynb": as_bytes([])})
    )
    Path("sheet.csv").write_text(
        "Identifier,Full name,Grade,Maximum grade,Feedback comments\n"
        "Participant 1,A,,100,Mine.\nParticipant 2,B,,100,\n"
    )
    grade_class("all.zip")

    def exported(decision, *options):
        Path("grading/decisions.toml").write_text(f"[students.1]\n{decision}")
        outcome = cli("export", "sheet", "sheet.csv", *options)
        Path("sheet.csv").write_bytes(Path("grading/export/sheet.csv").read_bytes())
        return [row[-1] for row in csv.reader(Path("sheet.csv").read_text("utf-8").splitlines())][1], outcome.out

    assert exported("", "--no-feedback")[0] == "Mine."
    feedback, printed = exported('comment = "=1 <b>\\n\\"so\\""\nnote = "secret"')
    assert feedback.startswith('Mine. [Feedback] =1 &lt;b&gt; "so" Cell 4: The assignment')
    assert ("secret" in feedback, "modified more recently" in printed, "by hand if so: 2 B" in printed) == (
        False,
        True,
        True,
    )
    Path("sheet.csv").write_text(Path("sheet.csv").read_text().replace("plot_tree.", "plot_tree.<p>See me.</p>"))
    assert exported('overrule = ["no-figure"]')[0] == "Mine. <p>See me.</p>"
