"""One student's report."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from grader.codes import Trait, has_trait
from grader.evidence import OWN_CODE
from grader.lms.times import parse_time
from grader.reporting import claims, places
from grader.reporting.notebook_html import notebook_html
from grader.reporting.pages import render
from grader.reporting.plot_drawing import pictures_html
from grader.reporting.terminal import score_text
from grader.reporting.tree_drawing import question_text, tree_svg
from grader.results import Result
from grader.scoring.figures import criteria_total
from grader.views import Contrast, Details, ModelPicture, TreePicture, TreeView
from grader.words import Words


def report_page(result: Result, details: Details, title: str, words: Words, colab_notebook: str = "") -> str:
    """`colab_notebook` is the address of the student's own, where that is known."""
    if is_marked_down := claims.may_be_marked_down(result):
        findings = [
            one.model_copy(update={"message": claims.without_reassurance(one.message)}) for one in result.findings
        ]
        result = result.model_copy(update={"findings": findings})
    about_the_student = {
        "result": result,
        "is_marked_down": is_marked_down,
        "colab_link": lambda finding: places.colab_link(finding, details, colab_notebook),
        "before_and_after": places.before_and_after,
    }
    to_change = [finding for finding in result.findings if finding.points or finding.mend or result.is_a_cause(finding)]
    lines = {(finding.cell, places.line_number(finding, details)) for finding in to_change if not finding.ruling}
    by_cell = defaultdict(list)
    for finding in result.findings:
        for cell in filter(None, {finding.cell, finding.seen_in}):
            by_cell[cell].append(finding)
    notes = {
        cell: Markup(render("cell_notes.html.j2", words, cell=cell, findings=found, **about_the_student))
        for cell, found in by_cell.items()
    }
    differences = details.tree.differences if details.tree else []
    is_valid = result.tree is not None and result.tree.verdict == "valid"
    marks = {difference.rows: number for number, difference in enumerate(differences, 1)}
    return render(
        "report.html.j2",
        words,
        **about_the_student,
        details=details,
        title=title,
        score_text=score_text(result, words),
        criteria_total=criteria_total(result),
        notebook=notebook_html(details.cells, notes, words, lines).strip() if details.cells else None,
        imported=Markup(details.imported_html),  # It was made safe when it was first written.
        leaves_no_model=lambda code: has_trait(code, Trait.LEAVES_NO_MODEL),
        criterion_of=lambda finding: claims.criterion_of(finding, details),
        state_of=lambda criterion: claims.state_of(result, criterion, details),
        objections=lambda criterion: claims.objections(result, criterion, details),
        verdict=lambda name="": _verdict(result, details, name, words),
        contrasts=list(_tree_contrasts(details.tree, words, is_valid=is_valid)) if details.tree else [],
        model_contrasts=lambda view: list(_contrasts(view.contrast, "model", words)) if view.contrast else [],
        pictures_html=lambda view: pictures_html(view, words),
        is_a_mistake=lambda code: has_trait(code, Trait.CAN_COST),
        time_text=_time_text,
        tree_svg=lambda picture: tree_svg(picture, words, marks),
        question_text=lambda question: question_text(question, words),
        caption_of=lambda picture: caption_of(picture, words),
        settings_text=lambda picture: settings_text(picture, words),
    )


def _verdict(result: Result, details: Details, name: str, words: Words) -> str:
    sentence = claims.verdict_sentence(result, details, name)
    faults = claims.model_faults(result, name)
    named = [fault for fault in faults if fault.points] or faults
    labels = list(dict.fromkeys(words.say(f"{fault.code}.label") for fault in named))
    noun = words.say("noun-tree" if details.tree else "noun-model")
    return words.say(sentence, faults=labels, noun=noun) if sentence else ""


def _tree_contrasts(tree: TreeView, words: Words, *, is_valid: bool) -> Iterator[str]:
    if (contrast := tree.contrast) is None:
        return
    yield from _contrasts(contrast, "tree", words)
    if tree.is_weighted and "class_weight" not in contrast.settings:
        yield words.say("contrast.weighted")
    elif contrast == Contrast() and is_valid:
        yield words.say("contrast.coding" if tree.takes_the_best_split else "contrast.chance")


def _contrasts(contrast: Contrast, kind: str, words: Words) -> Iterator[str]:
    """A sentence for each way in which the model was set up otherwise than the reference, the weightiest first."""
    noun = words.say(f"noun-{kind}")
    if contrast.predicts:
        yield words.say("contrast.predicts", noun=noun, yours=contrast.predicts[0], theirs=contrast.predicts[1])
    if contrast.scaled:
        yield words.say(f"contrast.scaled-{contrast.scaled}", noun=noun)
    for part, names in (("left-out", contrast.left_out), ("added", contrast.added), ("altered", contrast.altered)):
        if names:
            yield words.say(f"contrast.{part}", noun=noun, names=names)
    for name, (yours, theirs) in contrast.settings.items():
        yield words.say("contrast.setting", noun=noun, yours=f"`{name}={yours!r}`", theirs=f"`{name}={theirs!r}`")
    if contrast.rows:
        yours, theirs, both = contrast.rows
        yield words.say("contrast.rows", noun=noun, yours=yours, theirs=theirs, both=both)
    if contrast.own_columns:
        yield words.say("contrast.own-columns", noun=noun, names=contrast.own_columns)


def _time_text(as_the_lms_wrote_it: str | None) -> str:
    moment = parse_time(as_the_lms_wrote_it)
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip() if moment else as_the_lms_wrote_it or ""


def caption_of(picture: ModelPicture, words: Words) -> str:
    """The notebook's own code has no defaults to speak of."""
    if picture.estimator != OWN_CODE:
        return f"{picture.estimator}: {settings_text(picture, words)}"
    return ": ".join([words.say("model.own"), *([settings_text(picture, words)] if picture.settings else [])])


def settings_text(picture: TreePicture | ModelPicture, words: Words) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in picture.settings.items()) or words.say("tree.defaults")
