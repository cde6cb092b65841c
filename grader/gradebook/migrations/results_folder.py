"""Makes a gradebook from a folder that was graded before there were any.

Such a folder holds results and reports, but no notebooks. Each result becomes an attempt, which gets its notebook when
its download is next graded.
"""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from bs4 import BeautifulSoup

from grader.codes import Trait, has_trait
from grader.gradebook.decisions.decisions_file import decisions_by_student
from grader.gradebook.migrations.formats import confirmed_as_stored
from grader.gradebook.store.contents import Assignment, Attempt, Book, Change, HandIn, StoredRoster, Student
from grader.gradebook.store.database import Store
from grader.lms.identity import Identity
from grader.output_names import OVERVIEW, REPORTS, RESULTS
from grader.records import CriterionTerms, Price, Record, RecordedFinding, Terms
from grader.results import AttemptSummary, ClassResults, Finding, Result
from grader.scoring.decisions import Binding, Decision, Decisions
from grader.storage import fingerprint
from grader.text import in_every_language
from grader.views import Details

# These tables describe the old results, so they stay as they are when codes are added.
_UNCHECKED = """tree-unchecked tree-unverified too-much-to-check data-unclear feature-unclear figure-unchecked
    metric-unchecked metric-unlabelled check-failed""".split()  # noqa: SIM905
_OF_THE_WHOLE_TREE = ("tree-unchecked", "too-much-to-check")
_PROMISE_TO_LOOK = {
    r"; your instructor will look\.": ".",
    r" Your instructor will look\.": "",
    r"減点はせず、先生が確認します。": "減点はしていません。",
    r"先生が確認します。": "",
}


def import_results(folder: Path, store: Store) -> Book:
    results = ClassResults.load(folder)
    overview = _page(folder / OVERVIEW)
    heading = overview.select_one("header .muted")
    terms = _terms(max(results.students, key=lambda result: len(result.criteria)))
    book = Book(runs=1, imported_copy_hints=results.copy_hints)
    book.options.lang = "en" if overview.select_one("html[lang=en]") else "ja"
    book.assignment = Assignment(
        name=results.rubric,
        title=in_every_language(heading.text if heading else results.rubric),
        terms=terms,
        most_points={criterion.id: criterion.points for criterion in terms.criteria},
    )
    written = datetime.fromtimestamp((folder / RESULTS).stat().st_mtime).astimezone()
    for result in results.students:
        student = _student(result)
        if result.submission.file:
            record = _record(result, terms)
            details = Details(imported_html=_sections(folder / REPORTS / Path(result.report or "").name))
            hand_in = _hand_in(student, result, store.add_record(record, details, None))
            hand_in.id = len(book.hand_ins) + 1
            book.hand_ins[hand_in.id], student.hand_ins, student.doubts = hand_in, [hand_in.id], record.doubts
            student.attempt_numbers = {hand_in.attempts[0].key: 1}
        student.basis = {"grader": "", "attempts": fingerprint(student.hand_ins)}
        change = Change(
            at=written,
            by="",
            run=1,
            grader="0.1.0",
            rubric=results.rubric,
            rubric_version="",
            reasons=["imported"],
            result=result,
        )
        student.history, student.confirmed = [store.add_change(change)], confirmed_as_stored(student)
        book.students.append(student)
    book.reports = {result.report: "" for result in results.students if result.report}
    _restore_class_list(book)
    return book


def has_unapplied_decisions(book: Book, decisions: Decisions) -> bool:
    """Return whether any of the decisions may be missing from the imported results.

    Those results do not say whether an extension was applied.
    """
    own = decisions_by_student(book.students, decisions)
    for result in (student.result for student in book.students if student.result):
        decision = own.get(result.student, Decision())
        digest = decision.digest if decision.judges_the_notebook else None
        if (digest, decision.excused) != (result.decision and result.decision.digest, result.excused):
            return True
        if result.late_penalty and (decision.waive_late_penalty or (decision.extension and not digest)):
            return True
        points = decisions.everyone.points | decision.points
        if any(criterion.manual != points[criterion.id] for criterion in result.criteria if criterion.id in points):
            return True
    return False


def _page(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text("utf-8") if path.is_file() else "", "html.parser")


def _sections(report: Path) -> str:
    """Return an old report's HTML from the tree's section to the end.

    The findings between the cells are removed, since they show what each cost then.
    """
    page = _page(report)
    for note in page.select("#notebook .finding"):
        note.decompose()
    first = page.select_one("#tree, #notebook")
    if first and first.get("id") == "notebook" and (above := first.find_previous_sibling("section")) and above.table:
        first = above  # The lecture's example.
    return "".join(map(str, [first, *first.find_next_siblings("section")])) if first else ""


def _terms(result: Result) -> Terms:
    criteria = [
        CriterionTerms(
            id=criterion.id,
            title=in_every_language(criterion.title),
            description=in_every_language(criterion.description),
            points=criterion.max_points,
            is_manual=criterion.automatic is None and result.automatic_score is not None,
        )
        for criterion in result.criteria
    ]
    return Terms(criteria=criteria, max_score=result.max_score, pass_mark=result.pass_mark)


def _student(result: Result) -> Student:
    submission, notices = result.submission, [notice.code for notice in result.notices]
    identity = Identity(
        result.student,
        result.name,
        submission.ids,
        is_certain=bool(result.name or submission.ids) or result.status == "missing",
        is_unidentified="unidentified" in notices,
        moodle_folder=submission.moodle_folder,
    )
    if submission.file:
        facts = result.model_dump(include={"status", "score", "pending"}) | submission.model_dump()
        result.attempts, result.counts_because = [AttemptSummary(number=1, counts=True, **facts)], "only"
    losses = [finding.code for finding in result.findings if finding.points]
    binding = Binding(**result.decision.model_dump(), losses=losses, notices=notices) if result.decision else None
    return Student(
        identity=identity,
        is_unlisted="unlisted" in notices,
        shares_its_id="shared-id" in notices,
        binding=binding,
        result=result,
    )


def _hand_in(student: Student, result: Result, record: int) -> HandIn:
    identity, submission = student.identity, result.submission
    account = identity.own_number or identity.student
    was_renamed = account != identity.student
    has_only_a_marker = submission.days_late is not None and not submission.submitted_at
    late = bool(submission.days_late) if has_only_a_marker else None
    sender = replace(identity, student=re.sub(r"~\d+$", "", account), late=late)
    attempt = Attempt(
        key=f"imported {record}",
        version=submission.version,
        file=submission.file or "",
        refusal=("", "") if "unreadable" in [finding.code for finding in result.findings] else None,
        record=record,
        is_imported=True,
    )
    return HandIn(
        run=1,
        brought_by=[1],
        account=account,
        sender=sender,
        listed_as=[identity] if was_renamed and not student.is_unlisted else [],
        place=attempt.file.partition("/")[2],
        upload_names=attempt.file.split("/")[1:-1][:1],
        sheet_time=submission.submitted_at,
        attempts=[attempt],
        ungraded_notebooks=submission.other_notebooks,
    )


def _restore_class_list(book: Book) -> None:
    """Rebuild the class list from the imported students.

    Absent or unlisted students show that there was a roster. Names alone may have come with the download.
    """
    listed = [student for student in book.students if not student.is_unlisted and not student.identity.is_unidentified]
    if any(student.is_unlisted or not student.hand_ins for student in book.students):
        book.options.roster = StoredRoster(people=[student.identity for student in listed])
    else:
        book.listed = [student.identity for student in listed if student.identity.name]


def _record(result: Result, terms: Terms) -> Record:
    was_graded = result.automatic_score is not None
    by_hand = {"unreadable": "unreadable", "grader-error": "error"}
    status = "graded" if was_graded else by_hand.get(result.findings[0].code, result.status)
    costs = _costs(result) if was_graded else [{} for _ in result.findings]
    findings = [
        RecordedFinding(
            code=finding.code,
            cell=finding.cell,
            line=finding.line,
            message=in_every_language(_without_promises(finding.message)),
            hint=in_every_language(finding.hint),
            needs_review=finding.needs_review,
            price=_price(finding, costs[position], str(position), result),
        )
        for position, finding in enumerate(result.findings)
    ]
    content = {"status": status, "terms": _terms(result) if was_graded else terms, "findings": findings}
    return Record.model_validate(content | {"tree": result.tree, "metrics": result.metrics})


def _costs(result: Result) -> list[dict[str, float]]:
    """Shares each criterion's unearned points out among the findings. The old results give only their totals."""
    costs: list[dict[str, float]] = [{} for _ in result.findings]
    findings = list(enumerate(result.findings))
    of_the_tree = [pair for pair in findings if _is_of_the_whole_tree(pair[1])]
    for criterion in (criterion for criterion in result.criteria if criterion.automatic is not None):
        left = criterion.max_points - (criterion.automatic or 0)
        own = [pair for pair in findings if pair[1].criterion == criterion.id]
        for position, finding in own:
            if not _is_of_the_whole_tree(finding):
                costs[position][criterion.id] = min(left, finding.points + finding.pending)
                left = round(left - costs[position][criterion.id], 2)
        in_doubt = [pair for pair in own if pair[1].needs_review]
        if left and (chargeable := of_the_tree or in_doubt or own or findings):
            position = chargeable[0][0]
            costs[position][criterion.id] = costs[position].get(criterion.id, 0) + left
    return costs


def _is_of_the_whole_tree(finding: Finding) -> bool:
    return has_trait(finding.code, Trait.LEAVES_NO_MODEL) or finding.code in _OF_THE_WHOLE_TREE


def _price(finding: Finding, costs: dict[str, float], cause: str, result: Result) -> Price:
    price = Price(criterion=finding.criterion, costs=costs, cause=cause)
    if finding.code in _UNCHECKED:
        return price.model_copy(update={"doubt": "unchecked"})
    is_suspected = finding.pending or (_is_of_the_whole_tree(finding) and (finding.needs_review or result.has_doubts))
    return price.model_copy(update={"doubt": "suspected"}) if is_suspected else price


def _without_promises(message: str) -> str:
    for promise, replacement in _PROMISE_TO_LOOK.items():
        message = re.sub(promise, replacement, message)
    return message
