"""What a doubt asks and shows, and where it leads."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from grader.reporting.copy_groups import copy_groups
from grader.results import CopyHint
from grader.review.doubt_questions import question_of
from grader.review.doubts import KEYS
from grader.review.visit import HERE
from grader.words import Words
from tests.files import make_tree
from tests.notebooks import CORRECT, DRAW, FIT, IMPORTS, PREPARE, START, TABLE, as_bytes, markdown
from tests.review.conftest import SHARED, WORK, moodle_download

pytestmark = pytest.mark.xdist_group("review")
ROW = "[1, 2, 'female', 19, 12.0]"


def test_a_doubt_asks_what_its_buttons_answer(visitor):
    assert visitor.doubt("S1002").text(".question") == "Does this work earn the pending points?"
    assert visitor.doubt("S1002").follow("[data-key=m]").text(".question") == "Does this work earn the pending points?"
    assert visitor.doubt("S1006").text(".question").endswith("What should this work get?")
    assert visitor.doubt("S1001").texts(".question") == []


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_choice_has_a_question(lang):
    for kind in [*KEYS, "pick", "waive", "rescale"]:
        assert question_of(["saved-differs"], [kind], Words(lang, HERE / "locales")).endswith(("?", "？"))


@pytest.mark.parametrize(
    "cells",
    [
        [*START, f"df.loc[20] = {ROW}"],
        [*START, f"new = pd.DataFrame([{ROW}], columns=df.columns)", "df = pd.concat([df, new], ignore_index=True)"],
        [
            IMPORTS,
            TABLE.replace("df = pd.DataFrame", "columns = dict"),
            f"df = pd.DataFrame([*zip(*columns.values()), {ROW}], columns=list(columns))",
        ],
    ],
    ids=["assigned", "joined", "from the start"],
)
def test_the_cell_that_holds_an_added_row_is_open(cli, new_visitor, cells):
    make_tree(Path("other"), {"a1.ipynb": as_bytes([*cells, "df.head()", PREPARE, FIT, DRAW])})
    cli("grade", "other", "--out", "out", "--lang", "en")
    page = new_visitor(path=Path("out")).doubt("a1")
    assert "although rows were added" in page.text(".question")
    assert "12.0 ]" in page.follow("iframe").text("main > .marked")


def test_marking_again_leads_back_to_the_same_place_in_the_doubts(visitor, cli):
    visitor.marking("S1001", "link").submit(points="2")
    text = {"onlinetext/onlinetext.html": f"<p>{SHARED}new</p>"}
    cli("grade", moodle_download("again", {"架空 花子_1": WORK["架空 花子_1"] | text}))
    doubt = visitor.doubt("S1001")
    following, marking = doubt.follow("[rel=next]").url, doubt.follow("[data-key=l]")
    assert marking.follow(".steps a").url == doubt.url
    after = marking.submit(points="own", own="too many").submit(points="5")
    assert after.url.startswith(following)
    assert after.undo().submit(points="2").url.startswith(following)


def test_four_copies_make_one_hint(cli, new_visitor):
    notebooks = {
        f"s{n:02}.ipynb": as_bytes([*CORRECT, markdown(str(n))], colab={"authorship_tag": f"made-up-tag-{max(n, 3)}"})
        for n in range(12)
    }
    make_tree(Path("other"), notebooks)
    assert "Copy hints (1): s00 & s01 & s02 & s03" in cli("grade", "other", "--out", "out", "--lang", "en").out
    assert len(json.loads(Path("out/results.json").read_text("utf-8"))["copy_hints"]) == 6
    overview = BeautifulSoup(Path("out/index.html").read_text("utf-8"), "html.parser")
    assert [len(overview.select(f"#copies {part}")) for part in (".entry", "a", "li")] == [1, 4, 1]
    page = new_visitor(path=Path("out")).get("/copies")
    assert (page.texts(".rows b"), len(page.texts(".rows li"))) == (["s00 ↔ s01 ↔ s02 ↔ s03"], 1)
    pair = page.follow(".rows a")
    assert (pair.texts(".two h2"), pair.texts("header .people a")) == (["s00", "s01"], ["s00 ↔ s02", "s00 ↔ s03"])


def test_groups_that_a_later_hint_connects_become_one():
    hints = [CopyHint(students=list(pair), evidence=[pair]) for pair in ("ab", "xy", "cd", "bc", "ad")]
    assert [("".join(one.students), len(one.links)) for one in copy_groups(hints)] == [("abcd", 3), ("xy", 1)]
