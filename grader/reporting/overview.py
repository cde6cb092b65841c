"""The instructor's overview of a class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.codes import Trait, has_trait
from grader.records import Answer
from grader.reporting.claims import model_faults, verdict_label
from grader.reporting.copy_groups import copy_groups
from grader.reporting.pages import render, table_script
from grader.reporting.plain_words import finding_name, note_for_a_page, short_score
from grader.reporting.plot_drawing import picture_html
from grader.reporting.report import caption_of
from grader.reporting.tree_drawing import tree_svg
from grader.results import LESS_IS_BETTER, ClassResults, Result
from grader.scoring import figures
from grader.views import TreePicture
from grader.words import Words

_MOST_ANSWERS = 60


class _Group(NamedTuple):
    """The students who gave one answer."""

    caption: str
    picture: Markup
    students: list[Result]
    name: str


def overview_page(
    results: ClassResults, answers: Mapping[str, Sequence[Answer]], max_score: float, words: Words
) -> str:
    """`answers` holds each student's graded models."""
    students, scores = results.students, results.final_scores
    groups: dict[str, list[tuple[Result, Answer, str]]] = defaultdict(list)
    for result in students:
        names = [model.name for model in result.models] or [""]
        for answer, name in zip(answers.get(result.student, ()), names, strict=False):
            groups[answer.group].append((result, answer, name))
    commonest = sorted(groups.values(), key=len, reverse=True)[:_MOST_ANSWERS]
    has_only_trees = all(isinstance(group[0][1].picture, TreePicture) for group in groups.values())
    statuses = Counter[str]("excused" if result.excused else result.status for result in students)
    titles = {criterion.id: criterion.title for result in students for criterion in result.criteria}
    return render(
        "overview.html.j2",
        words,
        title=results.title,
        results=results,
        by_id={result.student: result for result in students},
        statuses=statuses + Counter(pending=len(results.held_back)),
        score_text=lambda result: short_score(result, words),
        name_of=lambda finding: finding_name(finding.id or finding.code, titles, words),
        notes=[note_for_a_page(note, words) for note in results.notes],
        searchable=lambda result: searchable_text(result, words),
        mean=figures.mean(scores),
        median=figures.median(scores),
        bands=figures.bands(scores, max_score),
        mistakes=_mistakes(students),
        answers=[_group(group, words) for group in commonest],
        copy_groups=copy_groups(results.copy_hints),
        questions=_questions(students),
        rankings=_rankings(students),
        answer_count=len(groups),
        kind="trees" if groups and has_only_trees else "models",
        verdict_labels=lambda group, name="": _verdict_labels(group, name, words),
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
        parts += [notice.code, words.say(f"notice-{notice.code}.label"), notice.summary or notice.message]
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


def _questions(students: Sequence[Result]) -> list[tuple[str, int, list[Result], list[Result]]]:
    """For each criterion with parts: its title, how many got all its points, who lost some, and who is waiting."""
    by_id = defaultdict(list)
    for result in (result for result in students if not result.excused):
        for criterion in result.criteria:
            by_id[criterion.id].append((result, criterion))
    return [
        (
            pairs[0][1].title,
            sum(criterion.points == criterion.max_points for _, criterion in pairs),
            [result for result, criterion in pairs if criterion.has_lost_points],
            [result for result, criterion in pairs if criterion.is_pending and not criterion.has_lost_points],
        )
        for pairs in by_id.values()
        if any(criterion.answers for _, criterion in pairs)
    ]


def _rankings(students: Sequence[Result]) -> list[tuple[str, str, list[tuple[int, Result, float]]]]:
    """For each file of predictions: its criterion, its metric, and the students by rank. Equal scores share one."""
    scored = defaultdict(list)
    for result in students:
        for title, answer in ((one.title, answer) for one in result.criteria for answer in one.answers):
            if answer.score is not None:
                scored[title, answer.metric].append((result, answer.score))
    rankings = []
    for (title, metric), pairs in scored.items():
        pairs.sort(key=lambda pair: pair[1], reverse=metric not in LESS_IS_BETTER)
        ranks = {score: rank for rank, (_, score) in reversed(list(enumerate(pairs, 1)))}
        rankings.append((title, metric, [(ranks[score], result, score) for result, score in pairs]))
    return rankings


def _group(members: list[tuple[Result, Answer, str]], words: Words) -> _Group:
    (_, answer, name), students = members[0], [result for result, _, _ in members]
    picture = answer.picture
    if isinstance(picture, TreePicture):
        return _Group("", tree_svg(picture, words), students, name)
    title = f"{words.of(answer.title)} · " if answer.title else ""
    caption = f"{title}{caption_of(picture, words)}"
    return _Group(caption, picture_html(picture, words, is_small=True), students, name)


def _verdict_labels(group: list[Result], name: str, words: Words) -> list[str]:
    labels = (
        verdict_label(model.verdict, has_faults=bool(model_faults(one, model.name)))
        for one in group
        for model in one.models
        if not name or model.name == name
    )
    return [words.say(label) for label in dict.fromkeys(labels)]
