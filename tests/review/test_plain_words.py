"""The pages need no manual: one word for each thing, and no codes, digests or terminal options."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from grader.reporting.plain_words import finding_name
from grader.resources import PACKAGE
from grader.words import Words
from tests.notebooks import CORRECT, as_bytes
from tests.review.conftest import moodle_download

pytestmark = pytest.mark.xdist_group("review")
RETIRED = re.compile(r"保留|needs? a look|held back|unsettled|set \w* ?\w* ?aside|overrul(?!e\b)|queue", re.IGNORECASE)
FOR_THE_TERMINAL = re.compile(r"--[a-z]|grader (forget|accept|history)|\.toml|\w = |[a-z]@\d")


def texts(lang, name):
    """The text of each message and attribute, by its id."""
    found, message = {}, ""
    content = next(PACKAGE.rglob(f"locales/{lang}/{name}.ftl")).read_text("utf-8")
    for name, text in re.findall(r"^ *(\.?[\w-]+) =(.*)", content, re.MULTILINE):
        message = message if name.startswith(".") else name
        found[message + name if name.startswith(".") else name] = text
    return found


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_vocabulary(lang):
    everything = {}
    for name in ("review", "overview", "gradebook", "report", "findings"):
        everything |= texts(lang, name)
    assert [name for name, text in everything.items() if RETIRED.search(text)] == []
    notices = {name: text for name, text in everything.items() if re.fullmatch(r"notice-[\w-]+(\.label)?", name)}
    assert [name for name, text in notices.items() if FOR_THE_TERMINAL.search(text)] == []


@pytest.mark.parametrize(
    ("finding", "name"),
    [
        ("metric-wrong:accuracy@7", "Wrong metric (accuracy, cell 7)"),
        ("metric-missing:log_loss", "Required metric missing (log loss)"),
        ("answer-wrong:q1@3", "Wrong answer (Question 1, cell 3)"),
        ("missing-feature:weight@2", "Attribute left out (weight, cell 2)"),
        ("no-figure", "Not drawn"),
    ],
)
def test_a_finding_is_named_in_words(finding, name):
    assert finding_name(finding, {"q1": "Question 1"}, Words("en")).casefold() == name.casefold()


def test_no_page_shows_a_code_a_digest_or_an_option(visitor, cli):
    page = visitor.student("S1007")
    page.submit({page.html.select_one("[name^=overrule]")["name"]: "on"})
    visitor.marking("S1001").submit(points="5")
    cli("grade", moodle_download("again", {"架空 花子_1": {"file/chapter11.ipynb": as_bytes(CORRECT)}}))
    visitor.doubt("S1001").submit(choice="keep-marks")
    assert "Deductions waived: Not drawn" in visitor.student("S1007").text()
    pages = [visitor.get(address).html for address in ("/", "/doubts", "/class", "/export")]
    pages += [page(f"S100{n}").html for page in (visitor.student, visitor.doubt) for n in (1, 2, 4, 7)]
    pages.append(BeautifulSoup(Path("grading/index.html").read_text("utf-8"), "html.parser"))
    version = visitor.standing("S1001").result.submission.version
    for page in pages:
        assert not re.findall(rf"--[a-z]+|[a-z]@\d|no-figure|{version}", page.main.get_text(" "))
    assert ", with 15 still to mark" in pages[-1].text
    assert "10, with 90 pending and 15 still to mark" in pages[2].text


def test_the_report_says_that_a_deduction_was_waived(visitor):
    page = visitor.student("S1007")
    report = page.submit({page.html.select_one("[name^=overrule]")["name"]: "on"}).follow("iframe")
    assert "Your instructor waived the deduction here." in report.text(".criterion.waived")
    assert report.texts(".criterion.noted") == []
