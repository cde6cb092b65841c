"""The instructor's overview of a class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from grader.codes import Trait, has_trait
from grader.records import Answer
from grader.reporting.claims import tree_faults, verdict_label
from grader.reporting.pages import render, table_script
from grader.reporting.terminal import score_text
from grader.reporting.tree_drawing import tree_svg
from grader.results import ClassResults, Result
from grader.scoring import figures
from grader.words import Words

_MOST_TREES = 60


def overview_page(results: ClassResults, answers: Mapping[str, Answer], max_score: float, words: Words) -> str:
    """`answers` holds each student's graded model."""
    students, scores = results.students, results.final_scores
    groups = defaultdict(list)
    for result in (result for result in students if result.student in answers):
        groups[answers[result.student].group].append(result)
    commonest = sorted(groups.values(), key=len, reverse=True)[:_MOST_TREES]
    statuses = Counter[str]("excused" if result.excused else result.status for result in students)
    return render(
        "overview.html.j2",
        words,
        title=results.title,
        results=results,
        by_id={result.student: result for result in students},
        statuses=statuses + Counter(pending=len(results.held_back)),
        score_text=lambda result: score_text(result, words),
        searchable=lambda result: searchable_text(result, words),
        mean=figures.mean(scores),
        median=figures.median(scores),
        bands=figures.bands(scores, max_score),
        mistakes=_mistakes(students),
        trees=[(tree_svg(answers[group[0].student].picture, words), group) for group in commonest],
        tree_count=len(groups),
        verdict_labels=lambda group: _verdict_labels(group, words),
        stops_a_cell=lambda code: has_trait(code, Trait.STOPS_A_CELL | Trait.CAN_COST),
        **table_script(),
    )


def searchable_text(result: Result, words: Words) -> str:
    """All by which an instructor might look for a student."""
    parts = [result.student, result.name, *result.submission.ids.values(), result.note, *result.comments]
    for finding in result.findings:
        parts += [finding.id, words.say(f"{finding.code}.label")]
    parts += [finding.message for finding in result.findings_to_look_at]
    for notice in result.notices_to_look_at:
        parts += [notice.code, words.say(f"notice-{notice.code}.label"), notice.summary]
    return " ".join(filter(None, parts))


def _mistakes(students: Sequence[Result]) -> list[tuple[str, bool, list[Result]]]:
    """Each code, whether it cost anyone points, and who made it."""
    makers: dict[str, dict[str, Result]] = defaultdict(dict)
    costly = set()
    for result in students:
        for finding in result.findings:
            if has_trait(finding.code, Trait.WORTH_TEACHING) and not finding.pending and not finding.ruling:
                makers[finding.code][result.student] = result
                costly |= {finding.code} if finding.points else set()
    ranked = sorted(makers.items(), key=lambda pair: (-len(pair[1]), pair[0] not in costly))
    return [(code, code in costly, list(group.values())) for code, group in ranked]


def _verdict_labels(group: list[Result], words: Words) -> list[str]:
    labels = (verdict_label(one.tree.verdict, has_faults=bool(tree_faults(one))) for one in group if one.tree)
    return [words.say(label) for label in dict.fromkeys(labels)]
