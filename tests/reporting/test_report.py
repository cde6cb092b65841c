import base64

from tests.notebooks import CORRECT, DRAW, FIT, FITTED, PREDICT, PREPARE, SPLIT, START, markdown
from tests.reporting.pages import page, rows


def test_trees_are_told_in_the_datas_own_words_whatever_the_encoding(grade):
    scaled = "t = DecisionTreeClassifier(max_depth=3, criterion='entropy').fit(-scale(X), y)"
    yours, theirs = page(grade([*START, PREPARE, scaled, DRAW], lang="ja")).select("svg.tree")
    for drawing in (yours, theirs):
        assert [title.text for title in drawing.select("title")][:2] == [
            "性別が「女性」か「男性」か",
            "乗船料金が 7.89 以下かどうか",
        ]


def test_a_tie_is_marked_in_both_trees_and_explained(grade):
    report = page(grade([*START, PREPARE, FIT.replace("=0", "=1"), DRAW]))
    assert len(report.select(".differs")) == 2
    assert "exactly as good" in report.select_one(".difference").text


def test_gains_matrix_metrics_and_misclassified_passengers(grade):
    report = page(grade([*CORRECT, f"{PREDICT}\nprecision_score(pred, y)"]))
    assert [row[1] for row in rows(report.select_one(".gains"))[1:]] == ["0.3973", "0.1245", "0.1080", "0.1080"]
    assert rows(report.select_one(".matrix"))[1:] == [
        ["Actually Died", "9TN", "1FP"],
        ["Actually Survived", "0FN", "10TP"],
    ]
    assert ["precision", "1 ✕ differs", "0.9091", "0.9091"] in rows(report.select_one(".metrics"))
    assert rows(report.select_one(".errors"))[1:] == [["16", "3", "female", "31", "18", "Died", "Survived"]]


def test_held_out_rows_get_their_own_matrix(grade):
    cells = [*START, PREPARE, SPLIT, FIT.replace("X, y", "X_train, y_train"), DRAW, "t.score(X_test, y_test)"]
    assert len(page(grade(cells)).select(".matrix")) == 2


def test_findings_link_to_their_cells_and_no_reference_code_appears(grade):
    report = page(grade(FITTED))
    assert "never drawn" in report.select_one(report.select_one(".lead .cell-link")["href"]).text
    assert "passengers.drop" not in report.text


def test_a_pasted_picture_survives_however_large(grade):
    picture = "data:image/png;base64," + base64.b64encode(bytes(100_000)).decode()
    report = page(grade([markdown(f"# 図\n![tree]({picture})\n\nafter"), *CORRECT]))
    assert (report.select_one(".prose img")["src"], report.select_one(".prose").text.split()) == (
        picture,
        ["図", "after"],
    )
