"""Results as plain text."""

import statistics
from collections.abc import Iterator

from grader.results import ClassResults, Finding, Inspection, Result
from grader.text import number_text, value_text
from grader.words import Words, one_line

_MOST_NAMED = 20
_UNGRADED = ("missing", "unreadable", "error")


def score_text(result: Result, words: Words) -> str:
    if result.score is None:
        return words.say("no-score")
    return points_text(result.score, result.pending, result.max_score, words)


def points_text(earned: float, pending: float, most: float, words: Words) -> str:
    figures = {"score": number_text(earned), "max": number_text(most)}
    return (
        words.say("score-pending", pending=number_text(pending), **figures)
        if pending
        else words.say("score-line", **figures)
    )


def standing(result: Result, words: Words) -> str:
    if result.score is None:
        return ""
    mark, gap = number_text(result.mark_to_reach), result.mark_to_reach - result.score
    if result.passed:
        sentences = [words.say("check-passed", mark=mark)]
    else:
        sentences = [words.say("check-failed-mark", mark=mark, gap=number_text(gap))]
    if any(criterion.awaits_marking for criterion in result.criteria):
        sentences.append(words.say("check-without-manual"))
    return " ".join(sentences)


def finding_lines(finding: Finding, words: Words) -> list[str]:
    cell = f"{words.say('cell', number=finding.cell)}: " if finding.cell else ""
    cost = f" ({words.say('points-lost', points=number_text(finding.points))})" if finding.points else ""
    cost += f" ({words.say('points-pending', points=number_text(finding.pending))})" if finding.pending else ""
    lines = [f"{cell}{finding.message}{cost}"]
    lines += [f"| {finding.line}"] if finding.line else []
    return [*lines, f"{words.say('hint')}: {finding.hint}"] if finding.hint else lines


def check_text(result: Result, words: Words) -> str:
    lines = list(filter(None, [score_text(result, words), standing(result, words)]))
    costly = [it for it in result.findings if it.points or result.score is None]
    pending = [it for it in result.findings if it.pending]
    if not costly and not result.needs_review:
        lines.append(words.say("full-marks" if result.findings and result.is_final else "all-correct"))
    sections = {"fix-first": result.with_causes(costly), "not-checked": result.with_causes(pending)}
    sections["remarks"] = [it for it in result.findings if not any(it in shown for shown in sections.values())]
    for heading, findings in sections.items():
        lines += ["", words.say(heading)] if findings else []
        for finding in findings:
            lines += _bulleted(finding_lines(finding, words))
    return "\n".join(lines + [notice.message for notice in result.notices])


def inspection_text(inspection: Inspection, words: Words) -> str:
    lines = [f"Trees ({len(inspection.trees)})"]
    for tree in inspection.trees:
        settings = ", ".join(f"{name}={value!r}" for name, value in tree.settings.items())
        shape = f"{tree.rows} rows, depth {tree.depth}, {tree.leaves} leaves" + ", drawn" * tree.drawn
        lines.append(f"  cell {tree.cell}: {tree.estimator}({settings}): {shape}")
    lines.append(f"Metrics ({len(inspection.metrics)})")
    for it in inspection.metrics:
        name, verdict = f"{it.name} {it.detail}".strip(), {True: "right", False: "WRONG", None: "unsure"}[it.correct]
        figures = f"{value_text(it.reported)}, recomputed {value_text(it.expected)}"
        lines.append(f"  cell {it.cell}: {name} {figures}: {verdict} (tree of cell {it.tree_cell}, {it.rows} rows)")
    lines.append(f"Findings ({len(inspection.findings)})")
    for finding in inspection.findings:
        lines += _bulleted(finding_lines(finding, words))
    return "\n".join(map(one_line, lines))


def class_summary(results: ClassResults, words: Words) -> Iterator[str]:
    students = results.students
    scores = results.final_scores
    graded = sum(it.score is not None for it in students)
    label = words.say("overview.final-mean" if any(it.pending for it in students) else "overview.mean")
    mean = f" ({label}: {statistics.fmean(scores):.1f})" if scores else ""
    yield f"{words.say('overview.graded')}: {graded} / {len(students)}{mean}"
    groups = {f"status-{status}": [it for it in students if it.status == status] for status in _UNGRADED}
    for code in ("unidentified", "unlisted", "changed"):
        groups[f"notice-{code}.label"] = [it for it in students if any(notice.code == code for notice in it.notices)]
    groups["status-pending"] = results.held_back
    groups["queue"] = [it for it in students if it.needs_review]
    for title, group in groups.items():
        if group:
            names = ", ".join(it.student for it in group[:_MOST_NAMED]) + ", …" * (len(group) > _MOST_NAMED)
            yield one_line(f"{words.say(title)} ({len(group)}): {names}")
    yield from results.notes
    yield one_line(f"{words.say('data-offered')} {', '.join(results.data_files)}")
    if results.withheld_files:
        yield words.say("data-withheld", count=results.withheld_files)


def _bulleted(lines: list[str]) -> list[str]:
    return [f"  - {lines[0]}", *(f"    {line}" for line in lines[1:])]
