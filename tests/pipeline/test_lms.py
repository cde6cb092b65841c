"""From each LMS's download to its filled-in sheet."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.files import workbook_bytes, zip_bytes
from tests.notebooks import CORRECT, FITTED, as_bytes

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
    assert Path("grading/export/sheet.csv").read_text("utf-8") == sheet.format(10, 8.5, word=word)
    assert "814 架空 次郎: unreadable" in outcome.out
    assert "815 架空 三郎: missing" in outcome.out

    cli("export", "moodle-feedback")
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
    assert "chapter11-1.ipynb was graded, as it was uploaded last" in Path("grading/index.html").read_text("utf-8")

    unclear = cli("export", "sheet", "book.csv")
    assert (unclear.status, "'Tree (55)'" in unclear.err) == (2, True)
    cli("export", "sheet", "book.csv", "--column", "Tree", "--to", "filled.csv")
    assert Path("filled.csv").read_bytes() == CANVAS.format(50, 45, "EX").encode()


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
    }

    assert "A125" in cli("export", "sheet", "sheet.xlsx").out
    before, after = (openpyxl.load_workbook(path).active for path in ("sheet.xlsx", "grading/export/sheet.xlsx"))
    changed = {
        cell.coordinate: cell.value for row in after for cell in row if cell.value != before[cell.coordinate].value
    }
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
