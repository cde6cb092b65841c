"""What goes into a sheet for upload, and what is refused. Every student here is made up."""

import io

import openpyxl
import pytest

from grader.errors import SheetError
from grader.lms.grade_sheet import filled_sheet
from grader.lms.roster import roster_among
from grader.results import ClassResults, Result, SubmissionSummary
from grader.scoring.figures import scaled
from grader.sheets import parse_sheets
from tests.files import workbook_bytes

MOODLE = """Identifier,Full name,Grade,Maximum grade,Grade can be changed,Feedback comments
Participant 1,René Made,4.00,10.00,Yes,
Participant 2,Bob Made,3.00,10.00,{},
"""
CANVAS = [
    line.split(",")
    for line in (
        "Student,ID,SIS User ID,Integration ID,Section,Notes,Quiz (4),Tree (5),Final Grade essay (6),Current Score",
        "Points Possible,,,,,,5,10,10,(read only)",
        "架空 一郎,1,S1,i1,A,Mine.,2,4,,40",
        "架空 三郎,3,S3,i3,A,,,7,,70",
    )
]


def filled(content, comment="", lms="moodle", **options):
    students = [
        Result(
            student=number, status="graded", score=90, max_score=100, pass_mark=80, comment=comment,
            submission=SubmissionSummary(ids={lms: number}),
        )
        for number in "12"
    ]  # fmt: skip
    roster = roster_among(parse_sheets(content, "sheet"), "sheet")
    return filled_sheet(ClassResults(rubric="", students=students), roster, scaled, **options)


def as_csv(rows, encoding="utf-8"):
    return "".join(",".join(row) + "\n" for row in rows).encode(encoding)


@pytest.mark.parametrize(("header", "no"), [("Grade can be changed", "No"), ("評点変更可", "いいえ")])
def test_a_locked_row_is_left_as_it_is_and_not_counted(header, no):
    export = filled(MOODLE.replace("Grade can be changed", header).format(no).encode())
    assert ([result.student for result in export.done], "locked" in export.left_out[0].why) == (["1"], True)
    assert (export.cells[0][0].old, export.cells[0][0].new, b"Bob Made,3.00" in export.content) == (
        "4.00",
        "9.00",
        True,
    )


@pytest.mark.parametrize(
    ("name", "encoding", "comment"), [("René", "cp1252", "よくできました。"), ("架空", "cp932", "1〜3 − é 👍")]
)
def test_no_character_is_lost(name, encoding, comment):
    export = filled(MOODLE.replace("René", name).format("Yes").encode(encoding), comment)
    text = export.content.decode("utf-8-sig")
    assert (name in text, comment in text, "in UTF-8" in " ".join(export.advice)) == (True, True, True)
    assert "set Encoding" not in " ".join(export.advice)


def test_an_excuse_in_canvas_is_not_overwritten():
    export = filled(as_csv(CANVAS).replace(b"Mine.,2,4", b"Mine.,2,EX"), lms="canvas", column_name="Tree")
    assert (export.done, "excused in Canvas" in {one.name: one.why for one in export.left_out}["S1 架空 一郎"]) == (
        [],
        True,
    )


def test_moodles_upload_options_are_named():
    export = filled(MOODLE.replace("René", "架空").replace(",", ";").format("Yes").encode("cp932"), "よい。")
    advice = " ".join(export.advice)
    assert ("Encoding to CP932" in advice, "Separator to semicolon" in advice) == (True, True)
    assert "よい。" in export.content.decode("cp932")


@pytest.mark.parametrize(
    "save", [as_csv, lambda rows: as_csv(rows, "cp932"), workbook_bytes], ids=["csv", "cp932", "xlsx"]
)
def test_canvas_gets_no_cell_that_could_undo_a_newer_grade(save):
    content = filled(save(CANVAS), lms="canvas", column_name="Tree").content
    if content.startswith(b"PK"):
        rows = [
            [str(value or "") for value in row] for row in openpyxl.load_workbook(io.BytesIO(content)).active.values
        ]
    else:
        rows = [line.split(",") for line in content.decode("utf-8-sig").splitlines()]
    assert rows == [
        ["Student", "ID", "SIS User ID", "Integration ID", "Section", "Tree (5)"],
        ["Points Possible", "", "", "", "", "10"],
        ["架空 一郎", "1", "S1", "i1", "A", "9"],
    ]


@pytest.mark.parametrize(
    ("content", "column", "why"),
    [
        (as_csv(CANVAS), "Final Grade essay", "dropped by Canvas"),
        (as_csv(CANVAS), "Current Score", "dropped by Canvas"),
        (as_csv(CANVAS), "Section", "says who"),
        (as_csv(CANVAS), "Trees", "has no column 'Trees'"),
        (MOODLE.encode(), "Feedback comments", "for the feedback"),
        (MOODLE.encode(), "Maximum grade", "not where Moodle reads"),
        ("学籍番号,講評\n1,\n".encode(), "講評", "for the feedback"),
    ],
)
def test_a_column_that_cannot_take_grades(content, column, why):
    with pytest.raises(SheetError, match=why):
        filled(content, column_name=column)


@pytest.mark.parametrize(
    "text",
    [
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung\nTeilnehmer/in1,Ann,,,10\nTeilnehmer/in2,Bob,,,10",
        "Identifiant,Nom complet,Statut,Note,Note maximale\nParticipant 1,Ann Made,,,10",
        "ID;Nimi;Viimeksi muokattu (palautus);Viimeksi muokattu (arviointi)\nOsallistuja 1;Ann Made;-;-",
    ],
    ids=["German", "French", "Finnish"],
)
def test_a_worksheet_in_another_language_says_what_to_do(text):
    with pytest.raises(SheetError, match="Switch Moodle to English"):
        filled(text.encode())


def test_ids_that_start_with_a_word_make_no_worksheet():
    text = "ID,Name,Quiz (a),Quiz (b)\nstudent001,Ann Made,,\nstudent002,Bob Made,,"
    assert len(roster_among(parse_sheets(text.encode(), ""), "").students) == 2
