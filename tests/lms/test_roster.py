import pytest

from grader.errors import UsageError
from grader.lms.roster import read_roster
from grader.sheets import Number, read_sheets
from tests.files import old_workbook_bytes, workbook_bytes

CLEAN = "学籍番号,氏名\n00123,髙橋 架空\nA2,架空 花子\n"


def zero_padded(sheet):
    sheet["A3"].number_format = "00000"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "roster"

    return save


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN.encode("utf-8-sig"), id="bom"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode("cp932"), id="japanese-excel"),
        pytest.param(CLEAN.replace(",", "\t").encode("utf-16"), id="unicode-text"),
        pytest.param(f"{CLEAN}合計,2\n※ 再履修者を含む\n---", id="footer"),
        pytest.param(CLEAN.replace("学籍番号,氏名", "Student ID,Name").encode("cp932"), id="japanese-under-english"),
        pytest.param(old_workbook_bytes([["学籍番号", "氏名"], ["00123", "髙橋 架空"], ["A2", "架空 花子"]]), id="xls"),
        pytest.param(CLEAN.replace(",", ";"), id="semicolons"),
        pytest.param(f"機械学習 名簿,\n,\n{CLEAN},\n\n", id="title-and-empty-rows"),
        pytest.param("No.,Student ID , Full Name\n1, 00123,髙橋 架空\n2,A2 ,架空 花子", id="english"),
        pytest.param("氏　名,学生番号\n髙橋　架空,００１２３\n架空　花子,Ａ２\n", id="full-width"),
        pytest.param("学籍番号,姓,名\n00123,髙橋,架空\nA2,架空,花子\n", id="two-name-columns"),
        pytest.param(
            workbook_bytes([["名簿"], ["学籍番号", "氏名"], [123, "髙橋 架空"], [], ["A2", "架空 花子"]], zero_padded),
            id="xlsx",
        ),
    ],
)
def test_rosters_as_people_save_them(saved, content):
    students = read_roster(saved(content)).students.values()
    assert [(it.student, it.name) for it in students] == [("00123", "髙橋 架空"), ("A2", "架空 花子")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no header row"),
        ("学籍番号,氏名\n", "no students"),
        ("学籍番号,氏名\nA1,x\na1,y\n", "rows 2 and 3"),
        ("学籍番号,氏名\nA1,x\n,y\n", "row 3"),
        ('学籍番号,氏名\nA1,"x\nA2,y\n', "quotation mark"),
        (b"\xd0\xcf\x11\xe0", "damaged or password-protected"),
        ("Student ID,Name\nA1,Renée\n".encode("cp1252"), "row 2 could be in the Windows-1252"),
        ("Student ID,Name\nA1,Ann\nA2,Émile\n".encode("cp1252"), "row 3 could be in the Windows-1252"),
        (b"PK\x03\x04", "not a readable .xlsx"),
    ],
)
def test_an_unusable_roster_names_the_cause(saved, content, cause):
    with pytest.raises(UsageError, match=cause):
        read_roster(saved(content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_changing_cells_leaves_every_other_byte(saved, encoding):
    text = '"ID",名前,"点"\r\n1,"a ""b"",\nc",{}\r\n\r\n"2"{}'
    sheet = read_sheets(saved(text.format('""', "").encode(encoding)))[0]
    assert sheet.changed({(1, 2): Number(95, "95"), (3, 2): Number(7.5, "7.5")}) == text.format(95, ",,7.5").encode(
        encoding
    )


def test_a_western_roster_that_cannot_be_japanese_is_read(saved):
    students = read_roster(saved("Student ID,Name\nA1,José Müller\n".encode("cp1252"))).students.values()
    assert [student.name for student in students] == ["José Müller"]
