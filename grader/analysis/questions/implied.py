"""What the verdict on one part says about another: working, alternatives, and the scores behind a choice."""

from collections.abc import Collection, Mapping

import numpy as np

from grader.analysis.questions import choices
from grader.analysis.questions.matches import NO_COINCIDENCE, chances_in
from grader.analysis.questions.outputs import Output
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Verdict
from grader.analysis.questions.work import Work
from grader.part_kinds import SHOWN_KINDS

_BEST_FIRST = ("right", "unchecked", "wrong", "typed", "missing")
Verdicts = dict[AskedPart, Verdict]


def implied(part: AskedPart, verdicts: Verdicts, work: Work) -> Verdict | None:
    """Working need not be shown, and then fares as what follows from it does. A slip in it is still charged."""
    verdict, result = verdicts[part], _result_of(part, verdicts)
    is_a_score = result.expected.kind == "choice" and part.expected.kind == "number" and result is not part
    if part.is_working and is_a_score and verdicts[result].outcome == "wrong":  # It only came with the choice.
        return verdicts[result]
    is_by_the_way = bool(verdict.used) and all(getattr(one, "form", "") == "overview" for one in verdict.used)
    if part.is_working and is_by_the_way and verdicts[result].outcome == "missing":  # As in a `describe()`.
        return verdicts[result]
    has_a_slip = verdict.outcome == "wrong" and is_in_place(verdict, part) and bool(verdict.slips)
    has_a_slip |= part.expected.kind == "choice" and bool(choices.conclusions(part, work, ()))
    if is_right(verdict) or has_a_slip:
        return None
    if part.is_an_alternative:
        others = [verdicts[one] for one in verdicts if one.criterion == part.criterion and one.is_an_alternative]
        best = min(reversed(others), key=lambda one: _BEST_FIRST.index(one.outcome))
        return Verdict("right") if is_right(best) else best
    if (part.is_working and is_right(verdicts[result])) or _is_drawn_rightly(part, verdicts):
        return Verdict("right")
    is_open = verdict.outcome == "missing" or verdicts[result].outcome == "unchecked"
    return verdicts[result] if part.is_working and is_open else None


def _result_of(working: AskedPart, parts: Collection[AskedPart]) -> AskedPart:
    """The choice that is made by it, or else its question's last value."""
    shown = [one for one in parts if one.criterion == working.criterion and one.expected.kind in SHOWN_KINDS]
    made = (one for one in shown if one.expected.kind == "choice" and working.expected.kind == "number")
    return next((one for one in made if _leads_to(working, one)), shown[-1] if shown else working)


def _is_drawn_rightly(part: AskedPart, verdicts: Verdicts) -> bool:
    """The question's own plot shows these very numbers, in whatever unit."""
    if part.expected.kind not in ("list", "table") or len(part.expected.values) < 2:
        return False
    plots = (one for one in verdicts if one.criterion == part.criterion and is_right(verdicts[one]))
    drawn = [value for one in plots for series in one.expected.series for value in series.y]
    return choices.holds(drawn, part.expected.values)


def beside_other_answers(found: Mapping[AskedPart, Verdict | None]) -> Verdicts:
    """An output that holds one answer is a likely place for the next, so less is needed to rule out a coincidence."""
    settled: Verdicts = {}
    for part, verdict in found.items():
        is_open = verdict is None or verdict.variant == "coincidence"
        if is_open and part.expected.kind in ("number", "list", "table") and part.expected.form != "other":
            used = (holder for one in found.values() if one and is_right(one) for holder in one.used)
            for output in (one for one in used if isinstance(one, Output)):
                if np.prod(chances_in(output, part.expected, part.tolerance)) < NO_COINCIDENCE:
                    settled[part] = described(output)
    return settled


def choices_with_their_working(found: Mapping[AskedPart, Verdict | None], work: Work) -> Verdicts:
    """A solution that shows some scores and then the best of them answers one question twice. Either will do."""
    settled: Verdicts = {}
    for choice in (part for part in found if part.expected.kind == "choice"):
        place = choice.expected.cell, choice.expected.position
        earlier = (part for part in found if (part.expected.cell, part.expected.position) < place or part.is_working)
        working = [part for part in earlier if part.criterion == choice.criterion and _leads_to(part, choice)]
        if is_right(found[choice]):
            lacking = (part for part in working if not is_right(found[part]) and part.expected.kind != "plot")
            settled |= {part: verdict for part in lacking if (verdict := choices.shows_some(part, work))}
        elif working and all(is_right(found[part]) for part in working) and not choices.conclusions(choice, work, ()):
            settled[choice] = Verdict("right")
    return settled


def _leads_to(part: AskedPart, choice: AskedPart) -> bool:
    own, wanted = part.expected, choice.expected
    if own.kind == "plot":
        return own.inputs.uses_a_model and own.inputs.predictions == wanted.inputs.predictions
    return own.kind in SHOWN_KINDS and choices.is_working_for(own, wanted)


def is_right(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.outcome == "right"


def is_in_place(verdict: Verdict, part: AskedPart) -> bool:
    return any(getattr(holder, "question", "") == part.criterion for holder in verdict.used)
