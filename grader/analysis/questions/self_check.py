"""What a kit can say of a part without its answer: whether it seems to be attempted, and whether its form is right."""

from dataclasses import replace

from grader.analysis.questions import files, functions
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Verdict
from grader.analysis.questions.work import Work
from grader.part_kinds import SHOWN_KINDS


def verify(part: AskedPart, work: Work) -> Verdict:
    kind, name = part.expected.kind, part.expected.name
    if kind == "file":
        verdict = files.verify(part, work)
        return replace(verdict, outcome="unchecked", variant="file") if verdict.outcome == "right" else verdict
    if kind == "function":
        cell, line = functions.definition_of(name, work)
        missing = Verdict("missing", variant="function", details={"name": name})
        return Verdict("unchecked", cell, line, line, "attempted") if cell else missing
    code = [cell for cell in work.cells_of(part.criterion) if cell.kind == "code" and _has_code(cell.source)]
    if kind not in (*SHOWN_KINDS, "plot"):
        return (
            Verdict("unchecked", code[0].number, variant="attempted")
            if code
            else Verdict("unchecked", variant="unmarked")
        )
    holders = work.drawn if kind == "plot" else [*work.outputs, *work.plotted]
    own = [one for one in holders if one.question == part.criterion]
    if computed := [one for one in own if one.is_computed]:
        return replace(described(computed[-1]), outcome="unchecked", variant="attempted")
    if own:
        return replace(described(own[-1]), outcome="typed", variant="plot" if kind == "plot" else "other")
    if any(one.is_computed and not one.question for one in holders) and not work.marks(part.criterion):
        return Verdict("unchecked", variant="unmarked")
    return Verdict("missing", variant="plot" if kind == "plot" else "")


def _has_code(source: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in source.splitlines())
