"""One student's report."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from grader.lms.times import parse_time
from grader.reporting import claims
from grader.reporting.notebook_html import notebook_html
from grader.reporting.pages import render
from grader.reporting.terminal import score_text
from grader.reporting.tree_drawing import question_text, tree_svg
from grader.results import Result
from grader.scoring.figures import criteria_total
from grader.views import Contrast, Details, TreePicture, TreeView
from grader.words import Words


def report_page(result: Result, details: Details, title: str, words: Words) -> str:
    by_cell = defaultdict(list)
    for finding in result.findings:
        for cell in filter(None, {finding.cell, finding.seen_in}):
            by_cell[cell].append(finding)
    notes = {
        cell: Markup(render("cell_notes.html.j2", words, cell=cell, findings=found)) for cell, found in by_cell.items()
    }
    differences = details.tree.differences if details.tree else []
    marks = {difference.rows: number for number, difference in enumerate(differences, 1)}
    return render(
        "report.html.j2",
        words,
        result=result,
        details=details,
        title=title,
        score_text=score_text(result, words),
        criteria_total=criteria_total(result),
        notebook=notebook_html(details.cells, notes, words).strip() if details.cells else None,
        imported=Markup(details.imported_html),  # It was made safe when it was first written.
        criterion_of=lambda finding: claims.criterion_of(finding, details),
        state_of=lambda criterion: claims.state_of(result, criterion, details),
        objections=lambda criterion: claims.objections(result, criterion, details),
        verdict=_verdict(result, details, words),
        contrasts=list(_contrasts(details.tree, words)) if details.tree else [],
        time_text=_time_text,
        tree_svg=lambda picture: tree_svg(picture, words, marks),
        question_text=lambda question: question_text(question, words),
        settings_text=lambda picture: settings_text(picture, words),
    )


def _verdict(result: Result, details: Details, words: Words) -> str:
    sentence = claims.verdict_sentence(result, details)
    faults = claims.tree_faults(result)
    named = [fault for fault in faults if fault.points] or faults
    labels = list(dict.fromkeys(words.say(f"{fault.code}.label") for fault in named))
    return words.say(sentence, faults=labels) if sentence else ""


def _contrasts(tree: TreeView, words: Words) -> Iterator[str]:
    """A sentence for each way in which the tree was set up otherwise than the reference."""
    if (contrast := tree.contrast) is None:
        return
    for name, (yours, theirs) in contrast.settings.items():
        yield words.say("contrast.setting", yours=f"`{name}={yours!r}`", theirs=f"`{name}={theirs!r}`")
    if contrast.rows:
        yours, theirs, both = contrast.rows
        yield words.say("contrast.rows", yours=yours, theirs=theirs, both=both)
    for kind, names in (("left-out", contrast.left_out), ("added", contrast.added), ("altered", contrast.altered)):
        if names:
            yield words.say(f"contrast.{kind}", names=names)
    if contrast.own_columns:
        yield words.say("contrast.own-columns", names=contrast.own_columns)
    if tree.is_weighted and "class_weight" not in contrast.settings:
        yield words.say("contrast.weighted")
    elif contrast == Contrast():
        yield words.say("contrast.coding" if tree.takes_the_best_split else "contrast.chance")


def _time_text(as_the_lms_wrote_it: str | None) -> str:
    moment = parse_time(as_the_lms_wrote_it)
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip() if moment else as_the_lms_wrote_it or ""


def settings_text(picture: TreePicture, words: Words) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in picture.settings.items()) or words.say("tree.defaults")
