"""Results as plain text."""

import itertools
from collections.abc import Iterator

from grader.reporting.copy_groups import copy_groups
from grader.results import ClassResults, Finding, Inspection, Metric, Result
from grader.scoring import figures
from grader.text import listing, number_text, one_line, value_text
from grader.words import Words

_MOST_NAMED = 20
_SLIPS_IN_A_DECISION = ("no-such-attempt", "nothing-to-overrule", "early-extension", "incomplete-decision")
_UNGRADED = ("missing", "unreadable", "error")


def score_text(result: Result, words: Words) -> str:
    if result.score is None:
        return words.say("no-score")
    return words.points(result.score, result.pending, result.max_score)


def standing(result: Result, words: Words) -> str:
    if result.score is None or (result.mark_to_reach == 0 and result.pass_mark):
        return ""
    mark, gap = number_text(result.mark_to_reach or 0), figures.short_of_passing(result)
    if result.passed:
        sentences = [words.say("check-passed", mark=mark)]
    else:
        sentences = [words.say("check-failed-mark", mark=mark, gap=number_text(gap))]
    if result.mark_to_reach != result.pass_mark or result.awaits_marking:
        sentences.append(words.say("check-without-manual"))
    return " ".join(sentences)


def finding_lines(finding: Finding, words: Words) -> list[str]:
    place = words.say("cell-under" if finding.heading else "cell", number=finding.cell or 0, heading=finding.heading)
    cost = f" ({words.say('points-lost', points=number_text(finding.points))})" if finding.points else ""
    cost += f" ({words.say('points-pending', points=number_text(finding.pending))})" if finding.pending else ""
    lines = [f"{place}: {finding.message}{cost}" if finding.cell else f"{finding.message}{cost}"]
    lines += [f"| {finding.line}"] if finding.line and not finding.mend else []
    lines += [words.say("seen-in", number=finding.seen_in)] if finding.seen_in else []
    lines += [f"{words.say('hint')}: {finding.hint}"] if finding.hint else []
    if mend := finding.mend:
        for label, code in (("mend.before", mend.old_lines), ("mend.after", mend.new_lines)):
            # Tabs are kept, since code that mixes them with spaces does not run.
            lines += [words.say(label), *("| " + "\t".join(map(one_line, line.split("\t"))) for line in code)]
        lines.append(words.say("mend.score", score=number_text(finding.mended_score or 0)))
    return lines


def with_each_mend_once(findings: list[Finding]) -> list[Finding]:
    """One mend may remove several findings, and it is shown with the first."""
    mends = [finding.mend for finding in findings]
    return [
        finding.model_copy(update={"mend": None, "hint": ""})
        if finding.mend and finding.mend in mends[:at]
        else finding
        for at, finding in enumerate(findings)
    ]


def about_the_check(result: Result, words: Words) -> list[str]:
    """The assignment, so that last week's rubric is noticed, and any remarks."""
    if result.check is None:
        return []
    assignment = words.say("news-assignment", title=result.check.title, rubric=result.check.rubric)
    return [assignment, *result.check.remarks]


def check_text(result: Result, words: Words) -> str:
    lines = list(filter(None, [score_text(result, words), standing(result, words)]))
    lines += about_the_check(result, words)
    if result.submission.other_notebooks and result.submission.file:
        lines.append(words.say("graded-file", file=result.submission.file))
    costly = [finding for finding in result.findings if finding.points or result.score is None]
    if any(finding.code == "instructor-checks" for finding in result.findings):
        lines.append(words.say("check-partial"))
    elif not costly and not result.needs_review:
        lines.append(words.say("full-marks" if result.findings and result.is_final else "all-correct"))
    sections = {"fix-first": result.with_causes(costly), "not-checked": result.pending_findings}
    sections["remarks"] = [
        finding for finding in result.findings if not any(finding in shown for shown in sections.values())
    ]
    titles = {criterion.id: one_line(criterion.title) for criterion in result.criteria}
    advised = iter(with_each_mend_once([finding for findings in sections.values() for finding in findings]))
    for heading, findings in sections.items():
        lines += ["", words.say(heading)] if findings else []
        for finding in itertools.islice(advised, len(findings)):
            first, *rest = finding_lines(finding, words)
            is_an_answer = finding.code.startswith(("answer-", "instructor-")) and finding.criterion in titles
            title = titles[finding.criterion or ""] if is_an_answer else ""
            lines += _bulleted([f"[{title}] {first}" if title not in first else first, *rest])
    return "\n".join(lines + [notice.message for notice in result.notices])


def inspection_text(inspection: Inspection, words: Words) -> str:
    lines = _listed("Models", list(_model_lines(inspection)))
    lines += _listed("Metrics", [(metric.cell, _metric_line(metric)) for metric in inspection.metrics])
    if others := [(one.cell, f"{one.function} {value_text(one.value)}") for one in inspection.other_figures]:
        lines += _listed("Figures that are not recomputed", others)
    lines.append(f"Findings ({len(inspection.findings)})")
    for finding in inspection.findings:
        lines += _bulleted(finding_lines(finding, words))
    return "\n".join(map(one_line, lines))


def _model_lines(inspection: Inspection) -> Iterator[tuple[int, str]]:
    trees = iter(inspection.trees)
    tree = next(trees, None)
    for model in inspection.models:
        settings = ", ".join(f"{name}={value!r}" for name, value in model.settings.items())
        shape = f"{model.rows} rows"
        if tree and (tree.cell, tree.estimator, tree.rows) == (model.cell, model.estimator, model.rows):
            shape += f", depth {tree.depth}, {tree.leaves} leaves" + (", drawn" if tree.drawn else "")
            tree = next(trees, None)
        yield model.cell, f"{model.estimator}({settings}): {shape}"


def _metric_line(metric: Metric) -> str:
    name = f"{metric.name} ({metric.detail})" if metric.detail else metric.name
    verdict = {True: "right", False: "WRONG", None: "unsure"}[metric.correct]
    values = f"{value_text(metric.reported)}, recomputed {value_text(metric.expected)}"
    return f"{name} {values}: {verdict} ({metric.estimator} of cell {metric.tree_cell}, {metric.rows} rows)"


def _listed(title: str, entries: list[tuple[int, str]]) -> list[str]:
    """The middle of a long sweep is left to the JSON, except for what is wrong."""
    lines = [f"{title} ({len(entries)})"]
    for cell, group in itertools.groupby(entries, lambda entry: entry[0]):
        own = [line for _, line in group]
        ends = _MOST_NAMED // 2
        kept = [line for at, line in enumerate(own) if at < ends or at >= len(own) - ends or "WRONG" in line]
        lines += [f"  cell {cell}: {line}" for line in (own if len(own) <= 3 * _MOST_NAMED else kept)]
        if len(own) > 3 * _MOST_NAMED:
            lines.append(f"  cell {cell}: and {len(own) - len(kept)} more between these, which --json lists")
    return lines


def class_summary(results: ClassResults, words: Words) -> Iterator[str]:
    students = results.students
    graded = sum(result.score is not None and not result.excused for result in students)
    label = words.say("overview.final-mean" if results.held_back else "overview.mean")
    mean = figures.mean(results.final_scores)
    yield words.say("news-assignment", title=results.title, rubric=results.rubric)
    yield from results.news
    yield f"{words.say('overview.graded')}: {graded} / {len(students)}" + (
        "" if mean is None else f" ({label}: {mean:.1f})"
    )
    expected = [result for result in students if not result.excused]
    groups = {f"status-{status}": [result for result in expected if result.status == status] for status in _UNGRADED}
    for code in ("unidentified", "unlisted", "changed"):
        groups[f"notice-{code}.label"] = [
            result for result in students if any(notice.code == code for notice in result.notices)
        ]
    groups["queue.pending"] = [result for result in results.held_back if result.has_doubts]
    groups["queue.marking"] = [result for result in students if result.awaits_marking]
    groups["queue"] = [result for result in students if result.is_in_the_queue]
    for title, group in groups.items():
        if group:
            names = listing([result.student for result in group], _MOST_NAMED)
            yield one_line(f"{words.say(title)} ({len(group)}): {names}")
    for result in students:
        slips = [notice.message for notice in result.notices if notice.code in _SLIPS_IN_A_DECISION]
        yield from (one_line(f"{result.student}: {message}") for message in slips)
    if copies := [" & ".join(group.students) for group in copy_groups(results.copy_hints)]:
        yield one_line(f"{words.say('copies')} ({len(copies)}): {listing(copies, _MOST_NAMED)}")
    yield from results.notes
    if results.data_files:
        yield one_line(f"{words.say('data-offered')} {', '.join(results.data_files)}")
    if results.withheld_files:
        yield words.say("data-withheld", count=results.withheld_files)


def _bulleted(lines: list[str]) -> list[str]:
    return [f"  - {lines[0]}", *(f"    {line}" for line in lines[1:])]
