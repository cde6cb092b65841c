"""One result for a CI system. Student text stays text in each format."""

import re
from xml.etree import ElementTree

from grader.reporting.terminal import about_the_check, finding_lines, score_text, standing, with_each_mend_once
from grader.results import CriterionScore, Result
from grader.text import LOG_COMMAND, one_line
from grader.words import Words

_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_MOST_SUMMARISED = 50


def criterion_feedback(result: Result, criterion: CriterionScore, words: Words) -> str:
    """Why a criterion lacks points. One that lacks them for want of a tree gets that finding."""
    if criterion.awaits_marking:
        return f"{criterion.title}: {words.say('criteria.pending')}"
    costly = [finding for finding in result.findings if finding.points or finding.pending]
    findings = result.with_causes([finding for finding in costly if finding.criterion == criterion.id] or costly[:1])
    score = words.points(criterion.points, criterion.pending, criterion.max_points)
    return "\n".join(
        [
            f"{criterion.title}: {score}",
            *(line for finding in with_each_mend_once(findings) for line in finding_lines(finding, words)),
        ]
    )


def criterion_outcome(result: Result, criterion: CriterionScore) -> str | None:
    """None for full points. Points in doubt fail the test only where the notebook does not pass without them."""
    if criterion.has_lost_points:
        return "failure"
    if criterion.is_in_doubt and not result.passed:
        return "failure"
    return "skipped" if criterion.is_pending else None


def ungraded_feedback(result: Result, words: Words) -> str:
    lines = [line for finding in result.findings for line in finding_lines(finding, words)]
    return "\n".join(lines + [notice.message for notice in result.notices])


def junit_xml(result: Result, words: Words) -> str:
    """One test case per criterion."""
    cases = [
        (part.id, criterion_outcome(result, part), criterion_feedback(result, part, words)) for part in result.criteria
    ]
    cases = cases or [("notebook", "error", ungraded_feedback(result, words))]
    outcomes, student = [outcome for _, outcome, _ in cases], _NOT_IN_XML.sub(" ", result.student)
    totals = {"tests": len(cases), "skipped": outcomes.count("skipped")}
    totals |= {f"{outcome}s": outcomes.count(outcome) for outcome in ("failure", "error")}
    root = ElementTree.Element("testsuites", name=" ".join(about_the_check(result, words)))
    suite = ElementTree.SubElement(root, "testsuite", {key: str(count) for key, count in totals.items()}, name=student)
    for name, outcome, text in cases:
        case = ElementTree.SubElement(suite, "testcase", classname=student, name=name)
        if outcome:
            text = _NOT_IN_XML.sub(" ", text)
            ElementTree.SubElement(case, outcome, message=text).text = text
    ElementTree.indent(root)
    document = LOG_COMMAND.sub("#&#35;", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}'


def json_for_a_log(document: str) -> str:
    """The same JSON, spelled so that a CI log finds no command in it."""
    return LOG_COMMAND.sub(r"#\\u0023", document)


def github_annotations(result: Result, file: str, words: Words) -> str:
    score = " ".join(
        filter(None, [score_text(result, words), standing(result, words), *about_the_check(result, words)])
    )
    commands = [f"::notice title=grader::{_data(score)}"]
    for finding in with_each_mend_once(result.with_causes(result.findings)):
        level = "error" if finding.points or result.score is None else "warning" if finding.needs_review else "notice"
        title, message = words.say(f"{finding.code}.label"), "\n".join(finding_lines(finding, words))
        commands.append(f"::{level} file={_property(file)},title={_property(title)}::{_data(message)}")
    return "\n".join(commands)


def github_summary(result: Result, words: Words) -> str:
    lines = [f"## {score_text(result, words)}", "", standing(result, words), ""]
    lines += [f"{_markdown(line)}\n" for line in about_the_check(result, words)]
    if result.criteria:
        lines += [f"| {words.say('criteria')} | |", "|---|--:|"]
        for criterion in result.criteria:
            points = words.points(criterion.points, criterion.pending, criterion.max_points)
            lines.append(f"| {_markdown(criterion.title)} | {points} |")
    for finding in with_each_mend_once(result.with_causes(result.findings))[:_MOST_SUMMARISED]:
        lines += ["", f"### {words.say(f'{finding.code}.label')}", ""]
        # GitHub links addresses and @names even when they are escaped, but never inside a code block.
        lines += [f"    {line.replace('<', '‹')}" for line in finding_lines(finding, words)]
    return "\n".join(lines) + "\n"


def _data(text: str) -> str:
    return LOG_COMMAND.sub("## ", text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _markdown(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", one_line(text))
