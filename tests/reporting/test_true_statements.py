"""A report says where a mistake is, why points wait, and whose each value is."""

import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from grader.lms.links import colab_address
from tests.families import course
from tests.notebooks import (
    CORRECT,
    DRAW,
    FITTED,
    PREDICT,
    PREPARE,
    SPLIT,
    START,
    Saved,
    as_bytes,
    failing,
    markdown,
)
from tests.own_fits import course as own
from tests.reporting.pages import page, rows, text

FILE_ID = "1AbC-made_up_0123456789"
NOTEBOOK = f"https://colab.research.google.com/drive/{FILE_ID}"
WRONG = f'{PREDICT}\nprint("正解率", (pred == y).sum() / 15)'


def code_cell(source, **metadata):
    return {"cell_type": "code", "metadata": metadata, "source": source, "execution_count": 9, "outputs": []}


def outcomes(report):
    return [(text(row.th), text(row.select_one(".outcome"))) for row in report.select(".metrics tr:has(.outcome)")]


def test_the_heading_is_named_and_the_line_is_marked(grade):
    heading = markdown("# Titanic\n## **3. Accuracy** <b>\n```\n# not a heading\n```")
    result = grade([*CORRECT, heading, markdown("Some words."), WRONG])
    report = page(result)
    assert (result.findings[0].heading, text(report.select_one(".lead .heading"))) == (
        "3. Accuracy",
        "under “3. Accuracy”",
    )
    assert [mark.text for mark in report.select(".code mark")] == [WRONG.splitlines()[1]]


@pytest.mark.parametrize(
    ("link", "address"),
    [
        (f"{NOTEBOOK}?usp=sharing#scrollTo=x", NOTEBOOK),
        (f"https://drive.google.com/file/d/{FILE_ID}/view", NOTEBOOK),
        (f"https://drive.google.com/drive/folders/{FILE_ID}", ""),
        (f"https://colab.research.google.com@example.com/drive/{FILE_ID}", ""),
    ],
)
def test_a_share_link_leads_to_colab(link, address):
    assert colab_address(link) == address


def test_a_finding_links_to_its_cell_once_the_students_link_arrives(cli):
    lecture = markdown("https://colab.research.google.com/drive/1the-lectures-notebook")
    notebook = as_bytes([lecture, *CORRECT, code_cell(WRONG, id="Xy-3_abc")])

    def links(**more):
        with zipfile.ZipFile("download.zip", "w") as download:
            download.writestr("架空 花子_7_assignsubmission_file/chapter11.ipynb", notebook)
            for name, content in more.items():
                download.writestr(f"架空 花子_7_assignsubmission_{name}/{name}.html", content)
        cli("grade", "download.zip")
        [report] = Path("grading/reports").iterdir()
        return {link["href"] for link in BeautifulSoup(report.read_text("utf-8"), "html.parser").select("a.colab")}

    assert links() == set()
    assert links(onlinetext=f"<p>{NOTEBOOK}?usp=sharing</p>") == {f"{NOTEBOOK}#scrollTo=Xy-3_abc&line=2"}


def test_a_pending_report_leads_with_why_it_waits(grade):
    report = page(grade([*START, PREPARE, Saved("# left out", text="|--- 性別_male <= 0.50\n|   |--- class: 1")]))
    lead = report.select_one(".lead")
    assert "They are not lost: your instructor will decide them." in text(lead.p)
    assert text(lead.select_one(".message")).startswith("Your saved output shows a tree.")


def test_the_error_that_costs_the_points_is_not_called_free(grade):
    report = page(
        grade([START[0], failing('df = pd.read_csv("nothing")', "FileNotFoundError"), *map(failing, FITTED[2:])])
    )
    errors = [box for box in report.select(".finding") if "FileNotFoundError" in box.text]
    assert {(*box["class"], text(box.select_one(".cost"))) for box in errors} == {
        ("finding", "costly", "this is why the points are lost")
    }
    assert "delete" not in report.select_one(".lead").text


def test_your_value_is_the_one_that_the_student_saw(grade):
    cells = [course.IMPORTS, course.PETALS, course.SHUFFLE, course.CUT, course.NEIGHBOURS]
    report = page(grade([*cells, Saved(course.ACCURACY, text="正解率: 0.88")], "chapter10"))
    assert rows(report.select_one(".metrics"))[1][1].startswith("0.88Grader's run: 0.9")
    wrong = Saved(course.ACCURACY.replace(".mean()", ".sum() / 100"), text="正解率: 0.44")
    assert "from the grader's run" in grade([*cells, wrong], "chapter10").findings[0].message


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (f'{SPLIT}\nprint("テストの正解率", t.score(X_test, y_test))', [("accuracy", "✕ see the finding")]),
        (f'{PREDICT}\nprint("適合率", recall_score(y, pred))', [("precision", "✕ differs")]),
        (f'{PREDICT}\np = precision_score(y, pred)\nprint(f"適合率 {{p:.2f}}", p)', [("precision", "✓ agrees")]),
    ],
    ids=["tested on training rows", "under another name", "rounded"],
)
def test_a_figure_is_listed_once_and_is_green_only_if_it_is_free(grade, cell, expected):
    assert outcomes(page(grade([*CORRECT, cell]))) == expected


def test_a_centre_has_the_number_of_its_cluster_in_the_picture(grade):
    shown = "model = KMeans(3, random_state=0).fit(X)\nprint('中心', model.cluster_centers_[:, 0].max())"
    report = page(grade([course.IMPORTS, course.SEPALS, shown], "chapter12"))
    assert [text(row.small) for row in report.select(".metrics tr:has(.outcome)")] == ["Cluster 3"]


def test_components_are_numbered_alike_in_each_table(grade):
    shown = "for mean in sorted(model.means_.ravel(), reverse=True):\n    print('平均', round(mean, 3))"
    report = page(grade([course.IMPORTS, course.VALUES, course.MIXTURE, shown], "chapter13"))
    means = {row[0]: row[2] for row in rows(report.select_one(".parameters"))[1:]}
    own = {text(row.small): row.td.text.split()[0] for row in report.select(".metrics tr:has(.outcome)")}
    assert own == means


@pytest.mark.parametrize(
    ("rubric", "cells", "difference"),
    [
        (
            "chapter12",
            ["X = MinMaxScaler().fit_transform(iris.data[:, [1, 0]])", course.K_MEANS],
            "You scale the columns",
        ),
        ("chapter12", ["X = iris.data", course.K_MEANS], "Only your model uses Petal length, Petal width."),
        ("chapter3", [course.POINTS, "a, b = np.polyfit(y, x, 1)"], "Your model predicts “x”"),
    ],
    ids=["scaled", "more columns", "swapped"],
)
def test_the_comparison_names_the_difference_and_shares_its_axes(grade, rubric, cells, difference):
    section = page(grade([course.IMPORTS, *cells], rubric)).select_one("#model")
    assert text(section.select_one(".contrasts li")).startswith(difference)
    yours, theirs = (
        [(one.text, one.get("x"), one.get("y")) for one in plot.select("text")] for plot in section.select(".plot")
    )
    assert yours == theirs


def test_a_class_that_is_named_after_a_colour_gets_it(grade):
    report = page(grade([own.IMPORTS, own.SIX_POINTS, own.CENTRED, "w = np.array([2, -1])\nprint(P @ w)"], "chapter7"))
    assert {(text(one), *one["class"]) for one in report.select(".legend span")} == {
        ("Blue", "group-1"),
        ("Pink", "group-4"),
    }


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_matrix_explains_its_letters_and_a_split_is_a_question(grade, lang):
    report = page(
        grade(
            [
                *CORRECT[:3],
                't = DecisionTreeClassifier(criterion="entropy", max_depth=3, random_state=2).fit(X, y)',
                DRAW,
            ],
            lang=lang,
        )
    )
    assert all(letters in text(report.select_one(".scroll:has(.matrix) + p")) for letters in ("TP", "FP", "TN", "FN"))
    assert not [one for one in report.select(".tree title, .difference") if "/" in one.text]
