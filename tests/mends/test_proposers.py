"""Each kind of edit mends its mistake. Every mend is applied, and the notebook is graded again."""

import json
import os
from pathlib import Path

import pytest

from grader.analysis.mends.proposals import PROPOSERS, reason_of
from grader.words import Words
from tests.mends.cases import CASES, right, wrong
from tests.notebooks import ROOT, never_run

FOLDERS = {ROOT / "examples" / name: name for name in ("chapter3", "chapter12", "chapter13")}
FOLDERS |= {ROOT / "examples/class": "chapter11"}
if more := os.environ.get("GRADER_TEST_CASES"):
    FOLDERS |= {folder: folder.name for folder in Path(more).iterdir()}
ABOUT_SAVED_OUTPUTS = {"saved-differs", "saved-tree", "outputs-missing"}


def applied(mend, cells):
    assert mend.old in cells[mend.cell - 1]
    return [
        cell.replace(mend.old, mend.new, 1) if number == mend.cell else cell for number, cell in enumerate(cells, 1)
    ]


def assert_mended(finding, before, after):
    """Saved outputs are left aside: the student runs the cells again."""
    codes = [{one.code for one in result.findings} - ABOUT_SAVED_OUTPUTS for result in (before, after)]
    subjects = [
        one.id.partition("@")[0] for one in after.findings if one.code != "cell-error" or one.cell == finding.cell
    ]
    assert finding.id.partition("@")[0] not in subjects
    assert codes[1] <= codes[0]
    unsaved = sum(one.points for one in after.findings if one.code == "outputs-missing")
    assert finding.mended_score in (after.automatic_score, after.automatic_score + unsaved)


@pytest.mark.parametrize("kind", CASES)
def test_a_mistake_is_mended_where_it_was_made(grade, kind):
    rubric, cells = CASES[kind]
    before = grade(never_run(wrong(cells)), rubric)
    [finding, *_] = (one for one in before.findings if one.mend)
    assert (applied(finding.mend, wrong(cells)), finding.cell) == (right(cells), finding.mend.cell)
    assert finding.hint == Words("en").say(f"mend-{kind}")
    assert_mended(finding, before, grade(never_run(right(cells)), rubric))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_mend_that_a_class_is_offered_holds(grade, folder):
    data = [Path(more).parent / "data"] if more and folder.parent == Path(more) else []
    offered = 0
    for path in (path for path in sorted(folder.rglob("*.ipynb")) if path.read_bytes().rstrip().endswith(b"}")):
        cells = json.loads(path.read_bytes())["cells"]
        before = grade(cells, FOLDERS[folder], data, cell_seconds=20)
        for finding in (one for one in before.findings if one.mend):
            sources = applied(finding.mend, ["".join(cell["source"]) for cell in cells])
            mended = [cell | {"source": source} for cell, source in zip(cells, sources, strict=True)]
            assert_mended(finding, before, grade(mended, FOLDERS[folder], data, cell_seconds=20))
            offered += 1
    assert offered or data


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_kind_of_edit_says_why_it_helps(lang):
    reasons = {reason_of(proposer) for proposers in PROPOSERS.values() for proposer in proposers}
    assert all(Words(lang).say(reason, columns="Fare") for reason in reasons)
