"""Gives each part its verdict, and turns the verdicts into observations."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from grader.analysis.checks.execution.incidents import Incidents
from grader.analysis.questions import (
    files,
    functions,
    own_results,
    plots,
    self_check,
    sequences,
    steps,
    values,
    wrong_values,
)
from grader.analysis.questions.implied import (
    Verdicts,
    beside_other_answers,
    choices_with_their_working,
    implied,
    is_in_place,
    is_right,
)
from grader.analysis.questions.metrics import CURVES
from grader.analysis.questions.own_results import described
from grader.analysis.questions.parts import AskedPart, Slip, Verdict
from grader.analysis.questions.work import Work, reads_the_same
from grader.execution.job import Sample
from grader.observations import Observation

_VERIFIERS: dict[str, Callable[[AskedPart, Work], Verdict]] = {
    "function": functions.verify,
    "file": files.verify,
    "split": steps.split,
    "preparation": steps.preparation,
    "model": steps.model,
    "experiment": steps.experiment,
    "variable": steps.variable,
    "sequence": sequences.verify,
}
_UNSEEN = ("output-capped", "evidence-capped", "plots-capped", "unrecorded", "table-too-large")
_OF_PROBABILITIES = ("auc", "average_precision", *CURVES)


def verdicts_on(
    parts: Sequence[AskedPart], work: Work, incidents: Incidents, resampled: Mapping[Sample, Work]
) -> Verdicts:
    """First what is right, so that an answer to one part is not taken for a wrong one to another."""
    found: dict[AskedPart, Verdict | None] = {}
    for part in parts:
        own = work.for_an_answer_from(part.expected.inputs)
        found[part] = _find(part, own, parts, resampled, _fits_of_other_models(part, found))
    found |= beside_other_answers(found)
    found |= choices_with_their_working(found, work)
    verdicts: Verdicts = {}
    charged: dict[Slip, str] = {}
    for part, verdict in found.items():
        if verdict is None:
            earlier = [slip for slip, criterion in charged.items() if criterion != part.criterion]
            taken = [*_taken(part, found | verdicts), *_fits_of_other_models(part, found)]
            verdict = _explain(part, work.for_an_answer_from(part.expected.inputs), taken, earlier)
            verdict = _after_a_wrong_function(part, work, verdicts) or verdict
        if verdict.outcome == "wrong":
            picked = (("setting", name) for claim in part.expected.claims if claim.picks for name in claim.tried)
            chosen = [("choice", "")] if part.expected.inputs.rankings else []
            excusable = {*verdict.slips, *picked, *chosen} - {("training", ""), ("leak", ""), ("estimator", "")}
            charged = dict.fromkeys(excusable, part.criterion) | charged
        verdicts[part] = _unless_the_grader_caused_it(verdict, part, work, incidents)
    for part in sorted(parts, key=lambda part: part.is_working):  # Working may lead to an alternative.
        verdicts[part] = implied(part, verdicts, work) or verdicts[part]
    return verdicts


def _fits_of_other_models(part: AskedPart, found: Mapping[AskedPart, Verdict | None]) -> list[int]:
    """Where any model will do, one model still does not answer two questions for which the solution has two."""
    own = {claim.setup.estimator for claim in part.expected.claims}
    return [
        fit
        for other, verdict in found.items()
        if verdict and other.criterion != part.criterion and "model" in part.free and "settings" not in part.free
        if own.isdisjoint(claim.setup.estimator for claim in other.expected.claims)
        for fit in verdict.fits
    ]


def _taken(part: AskedPart, verdicts: Mapping[AskedPart, Verdict | None]) -> list[object]:
    """What answers other parts. One line may show several answers to a question, such as a setting and its score."""
    return [
        holder
        for other, verdict in verdicts.items()
        for holder in (
            verdict.used if verdict and (is_right(verdict) or not (other.is_working or other.is_an_alternative)) else ()
        )
        if other.criterion != part.criterion or getattr(holder, "size", 1) <= max(1, len(other.expected.values))
    ]


def _find(
    part: AskedPart, work: Work, parts: Sequence[AskedPart], resampled: Mapping[Sample, Work], taken: Collection[int]
) -> Verdict | None:
    expected = part.expected
    if expected.is_hidden:
        return self_check.verify(part, work)
    if expected.kind in _VERIFIERS:
        return _VERIFIERS[expected.kind](part, work)
    own = own_results.verdict_on(part, work, taken=taken) if expected.claims else None
    if own and own.outcome == "right" and (exchanged := own_results.with_names_exchanged(own, part, parts, work)):
        return exchanged
    if own and part.is_free and (own.outcome == "right" or own.variant == "low"):
        return own
    if expected.kind == "plot":
        exact = plots.find(part, work)
    else:
        exact = values.find(part, work, resampled.get(part.sample) if part.sample else None, parts)
    if exact and own and own.used == exact.used and own.variant in ("training", "leak", "estimator"):
        return own  # It equals the solution's value by coincidence.
    return None if exact and exact.outcome == "unchecked" and part.is_free else exact


def _by_its_sources(part: AskedPart, work: Work, taken: Collection[object]) -> Verdict | None:
    """For a value that the grader cannot work out: one like it, made from the notebook's own rows or model."""
    expected = part.expected
    if any(name not in work.code for name in re.findall(r"\b\w+_(?:score|error)\b(?=\()", expected.line)):
        return None
    for output in (one for one in work.outputs if one not in taken and one.is_computed):
        is_in_place = output.question == part.criterion or not work.marks(part.criterion)
        if expected.form == "other":
            is_alike = output.form == "overview"
        elif expected.inputs.uses_a_model:
            is_alike = reads_the_same(output.inputs, expected.inputs) and (
                output.size > 1 or expected.kind in ("number", "choice")
            )
        else:
            is_alike = output.inputs.uses_chance == expected.inputs.uses_chance and output.form == expected.form
        if is_in_place and is_alike:
            return described(output)
    return None


def _explain(part: AskedPart, work: Work, taken: Collection[object], charged: Collection[Slip]) -> Verdict:
    expected = part.expected
    if (part.is_free and not expected.claims) or expected.form == "other":
        by_sources = plots.by_its_sources if expected.kind == "plot" else _by_its_sources
        if verdict := by_sources(part, work, taken):
            return verdict
    usual = plots.explain(part, work, taken) if expected.kind == "plot" else wrong_values.explain(part, work, taken)
    own = own_results.verdict_on(part, work, charged=charged, taken=taken) if expected.claims else None
    ranks = any(one.name in _OF_PROBABILITIES for one in expected.claims)
    for note in work.evidence.notes("ranked-classes") if ranks and own is None else ():
        if note.cell == usual.cell:
            return replace(usual, outcome="wrong", variant="classes", line=note.line)
    if usual.variant == "saved" or own is None:
        is_unknown = (
            part.is_free
            and usual.outcome == "wrong"
            and not work.results.named(expected.claims[0].name if expected.claims else "")
        )
        return replace(usual, outcome="unchecked", variant="") if is_unknown and is_in_place(usual, part) else usual
    if own.outcome == "right" and own.slips:
        return replace(own, variant="follows")
    if own.outcome == "right" and expected.inputs.rankings:  # It rests on a choice, such as that of a threshold.
        return replace(own, variant="follows") if ("choice", "") in charged else usual
    if own.outcome == "right" and expected.form == "overview":  # One of a report's metrics.
        return own
    if own.outcome == "right":  # The same model on the same data, with another result.
        return replace(own, outcome="unchecked", variant="plot" if expected.kind == "plot" else "")
    is_for_another = ("estimator", "") in own.slips or (work.marks(part.criterion) and usual.outcome != "missing")
    return own if is_in_place(own, part) or not is_for_another else usual


def _after_a_wrong_function(part: AskedPart, work: Work, earlier: Verdicts) -> Verdict | None:
    """What the student's own function returns for the solution's arguments has no mistake of its own."""
    for function, verdict in earlier.items():
        is_charged = function.expected.kind == "function" and verdict.outcome == "wrong"
        if is_charged and (own := functions.results_in_place_of(part.expected.values, function, work)):
            expected = part.expected.model_copy(update={"values": own, "claims": [], "among": []})
            found = values.find(replace(part, expected=expected, resampled=None), work, None, ())
            if found and found.outcome == "right":
                return replace(found, variant="follows")
    return None


def _unless_the_grader_caused_it(verdict: Verdict, part: AskedPart, work: Work, incidents: Incidents) -> Verdict:
    if verdict.outcome not in ("wrong", "missing"):
        return verdict
    own = {cell.number for cell in work.cells_of(part.criterion)} | ({verdict.cell} if verdict.cell else set())
    is_anywhere = not work.marks(part.criterion) and (verdict.outcome == "missing" or not verdict.slips)
    stale = {note.cell for note in work.evidence.notes("stale-value")}
    stopped = [
        (cell, found)
        for found in incidents.observations
        for cell in (found.cell, *map(int, found.details.get("followers", ())))  # type: ignore[arg-type]
        if cell and not is_harmless(found, cell, work)
    ]
    for cell, found in stopped:
        is_excused = (found.free or found.is_suspected) and not work.notebook.cell(cell).saved.failed
        if is_excused and (cell in own or is_anywhere or not own.isdisjoint(stale)):
            return Verdict("unchecked", found.cell, variant="stopped")
    for note in (note for kind in _UNSEEN for note in work.evidence.notes(kind)):
        if note.cell in own or is_anywhere:
            return Verdict("unchecked", note.cell, variant="unseen")
    for cell, found in stopped:
        if cell in own and verdict.outcome == "missing":
            return Verdict("missing", found.cell, str(found.details.get("line", "")), variant="stopped")
    return verdict


def is_harmless(found: Observation, cell: int, work: Work) -> bool:
    """An import or a download that failed, while all that came after it ran."""
    is_outside = found.code in ("missing-on-grader", "needs-network") and cell == found.cell
    return is_outside and not any(
        one.cell == cell and one.blocked_calls and "import " not in one.line for one in work.evidence.failures
    )


def observations(verdicts: Verdicts) -> Iterator[Observation]:
    """Parts of one criterion that fall short in the same way make one finding."""
    alike = defaultdict(list)
    for part, verdict in verdicts.items():
        if verdict.outcome != "right" or verdict.variant == "follows":
            alike[part.criterion, verdict.outcome, verdict.cell].append((part, verdict))
    for (criterion, outcome, cell), group in alike.items():
        part, verdict = group[0]
        own = [other for other in verdicts if other.criterion == criterion]
        is_partial = outcome == "missing" and not verdict.variant and len(group) < len(own)
        details = {**verdict.details, "criterion": criterion, "line": verdict.line, "shown": verdict.shown or "–"}
        seen_in = int(details.pop("seen_in", 0))
        found = Observation(
            f"answer-{'follows' if outcome == 'right' else outcome}", cell, details,
            "partly" if is_partial else "" if outcome == "right" else verdict.variant,
            share=sum(one.share for one, _ in group), seen_in=seen_in if seen_in not in (0, cell) else None,
        )  # fmt: skip
        if outcome == "unchecked":
            code = "instructor-checks" if part.expected.is_hidden else found.code
            yield replace(found, code=code, free=True, review=not part.expected.is_hidden, might_be="answer-wrong")
        else:
            yield replace(found, free=outcome == "right")
