from pathlib import Path

import pytest

from tests.notebooks import CORRECT, LECTURE, document, write

LECTURE_COMMENTS = "".join(f"# 講義のページにあるコメントをそのまま写した {number}\n" for number in range(4))
OWN_COMMENTS = "".join(f"# ここでかなり悩んだけれどなんとか動いた {number}\n" for number in range(3))


def colab_cells(author, cells=CORRECT):
    """The first two cells come from a template that everyone got."""
    built = document(cells)["cells"]
    for number, cell in enumerate(built):
        owner = "template" if number < 2 else author
        user = {"displayName": f"Account Name {owner}", "userId": f"7170717071{owner}"}
        cell["metadata"] = {
            "id": f"{owner}-cell-{number}",
            "executionInfo": {"user": user, "timestamp": f"1800000{owner}{number}"},
        }
    return built


@pytest.fixture
def independent(cli):
    for number in range(8):
        extra = [LECTURE_COMMENTS + LECTURE] if number < 2 else []
        write(
            Path(f"class/s{number}.ipynb"),
            colab_cells(f"s{number}", [*CORRECT, *extra]),
            colab={"provenance": [{"file_id": "the-template"}]},
        )


def test_independent_correct_solutions_give_no_hint(grade_class, independent):
    grade_class()
    assert grade_class.results["copy_hints"] == []


def test_a_copy_is_shown_to_the_instructor_only(grade_class, independent):
    write(Path("class/copier.ipynb"), colab_cells("s3"))
    students = grade_class()
    [hint] = grade_class.results["copy_hints"]
    assert hint["students"] == ["copier", "s3"]
    assert "The same Colab cell ids (3), in cells 3, 4, 5." in hint["evidence"]
    assert {(it["score"], it["needs_review"]) for it in students.values()} == {(100, False)}
    assert "copier" not in Path("grading/reports/s3.html").read_text("utf-8")
    for path in filter(Path.is_file, Path("grading").rglob("*")):
        assert b"Account Name" not in path.read_bytes()
        assert b"7170717071" not in path.read_bytes()


def test_rare_comments_give_a_hint(grade_class, independent):
    for name in ("x", "y"):
        write(Path(f"class/{name}.ipynb"), colab_cells(name, [*CORRECT, OWN_COMMENTS]))
    grade_class()
    [hint] = grade_class.results["copy_hints"]
    assert (hint["students"], "かなり悩んだ" in hint["evidence"][0]) == (["x", "y"], True)
