"""Where the seed or the model is free, an answer must be right for the notebook's own rows and model."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from grader.analysis.questions import shapes
from grader.analysis.questions.outputs import Output
from grader.analysis.questions.parts import AskedPart, Claim, Slip, Verdict
from grader.analysis.questions.results import FEWEST_IN_A_SWEEP, Result, varied
from grader.analysis.questions.setups import slips_of, unexcused
from grader.analysis.questions.work import Drawn, Work
from grader.analysis.reported.numbers import Number, numbers_in
from grader.analysis.reported.vocabulary import normalised, quantities_in
from grader.part_kinds import Freedom
from grader.text import value_text

_TELLING_FIRST = (
    "leak",
    "training",
    "estimator",
    "reduction",
    "test-rows",
    "otherwise",
    "scaler",
    "threshold",
    "folds",
    "rows",
    "setting",
    "sweep",
    "data",
)
_MOST_IN_A_CHOICE = 12
_MOST_RESULTS = 3000

Holder = Output | Drawn


@dataclass(frozen=True)
class _Showing:
    """An output or a series with the results that it shows."""

    holder: Holder
    results: list[Result]
    slips: frozenset[Slip]


def verdict_on(
    part: AskedPart, work: Work, *, charged: Collection[Slip] = (), taken: Collection[object] = ()
) -> Verdict | None:
    """None if some claim is not shown at all.

    `charged` are the slips that an earlier question has paid for, and `taken` the outputs and fits that answer others.
    """
    free: set[Freedom] = {*part.free, "seed"} if part.is_by_chance else {*part.free}
    chosen: list[_Showing] = []
    for claim in part.expected.claims:
        showings = [
            replace(one, slips=unexcused(one.slips, free))
            for one in _showings(claim, part, work)
            if not any(one.holder is other for other in taken)
            if not all(result.fit.id in taken for result in one.results)
        ]
        if showings:
            chosen.append(
                min(showings, key=lambda one: (_rank(one.slips - {*charged}), one.holder.question != part.criterion))
            )
        elif part.expected.form != "overview":
            return None
    if part.expected.form == "overview":  # Any of a report's metrics will do.
        chosen = sorted(chosen, key=lambda one: _rank(one.slips))[:1]
    if not chosen:
        return None
    worst = max(chosen, key=lambda one: _rank(one.slips - {*charged}))
    verdict = replace(described(worst.holder), used=tuple(one.holder for one in chosen), slips=worst.slips)
    verdict = replace(verdict, fits=frozenset(result.fit.id for one in chosen for result in one.results))
    if left := worst.slips - {*charged}:
        return _with_its_slip(verdict, left, worst, part)
    best = max(result.values[0] for result in worst.results)
    if part.least is not None and best < part.least:
        return replace(verdict, outcome="wrong", variant="low", details={"least": value_text(part.least)})
    return verdict


def with_names_exchanged(verdict: Verdict, part: AskedPart, parts: Collection[AskedPart], work: Work) -> Verdict | None:
    """Such as the precision after the word "recall", and the recall after "precision"."""
    asked = {claim.name for one in parts if one.criterion == part.criterion for claim in one.expected.claims}
    outputs = [one for one in work.outputs if one.cell == verdict.cell]
    text = normalised("\n".join(display.text for one in outputs for display in one.displays))
    labels = [(names[0], end) for names, _, end in quantities_in(text) if len(names) == 1 and names[0] in asked]
    stated = {name: numbers[0] for name, end in labels if (numbers := numbers_in(text[end:].partition("\n")[0]))}
    if len(asked) != 2 or len(stated) != 2 or len(labels) != 2 or numbers_in(text[: labels[0][1]].rpartition("\n")[2]):
        return None

    def is_value_of(name: str, number: Number) -> bool:
        return any(number.could_be(one.values[0]) for one in work.results.named(name))

    pairs = list(zip(stated.items(), reversed(stated), strict=True))
    if all(is_value_of(other, number) and not is_value_of(name, number) for (name, number), other in pairs):
        return replace(verdict, outcome="wrong", variant="labels")
    return None


def described(holder: Holder) -> Verdict:
    if isinstance(holder, Output):
        return Verdict("right", holder.cell, holder.line, "" if holder.is_drawn else holder.summary, used=(holder,))
    return Verdict("right", holder.cell, holder.series.line, used=(holder,))


def _rank(slips: Collection[Slip]) -> tuple[bool, int]:
    return ("estimator", "") in slips, len(slips)


def _with_its_slip(verdict: Verdict, slips: Collection[Slip], showing: _Showing, part: AskedPart) -> Verdict:
    kind, name = min(slips, key=lambda slip: (_TELLING_FIRST.index(slip[0]), slip[1]))
    result, claim = showing.results[-1], part.expected.claims[0]
    details = {
        "estimator": result.setup.estimator, "wanted": claim.setup.estimator, "setting": name,
        "step": claim.setup.reduction, "width": str(claim.setup.width), "folds": str(result.setup.folds),
        "wanted_folds": str(claim.setup.folds), "rows": str(result.setup.rows), "wanted_rows": str(claim.setup.rows),
        "fit": str(result.fit.cell), "threshold": value_text(claim.threshold or 0),
    }  # fmt: skip
    is_at_the_fit = kind not in ("training", "sweep", "threshold", "otherwise") and result.fit.site.line
    place = {"cell": result.fit.cell, "line": result.fit.site.line} if is_at_the_fit else {}
    return replace(verdict, outcome="wrong", variant=kind, details=details | {"seen_in": str(verdict.cell)}, **place)  # type: ignore[arg-type]


def _showings(claim: Claim, part: AskedPart, work: Work) -> Iterator[_Showing]:
    results = work.results.named(claim.name)[-_MOST_RESULTS:]
    if claim.picks:
        yield from _choices(claim, part, work, [one for one in results if one.is_usual and one.scope == claim.scope])
        return
    holders: list[Holder] = [one for one in work.drawn if one.is_computed]
    if part.expected.kind != "plot":
        plotted = work.plotted if claim.count > 1 or any(len(one.values) > 2 for one in results) else []
        holders = [one for one in (*work.outputs, *work.captions, *plotted) if _is_about_a_model(one)]
    for holder in holders:
        by_setup: dict[frozenset[Slip], list[Result]] = defaultdict(list)
        for result in shown_by(holder, results):
            if (slips := _slips(result, claim, part, work)) is not None:
                by_setup[frozenset(slip for slip in slips if slip[0] != "data" or claim.count == 1)].append(result)
        for slips, own in by_setup.items():
            if claim.count == 1 or len({(one.fit.id, repr(one.setup.settings)) for one in own}) >= FEWEST_IN_A_SWEEP:
                is_short = claim.count > 1 and part.free.isdisjoint({"settings", "model"}) and not covers(own, claim)
                yield _Showing(holder, own, slips | {("sweep", "")} if is_short else slips)


def _is_about_a_model(output: Output) -> bool:
    return output.inputs.uses_a_model or output.inputs.is_incomplete


def shown_by(holder: Holder, results: list[Result]) -> list[Result]:
    """A number that happens to round alike does not count, where the exact one is known."""
    if not isinstance(holder, Output):
        return [result for result in results if shapes.draws(holder.series, result.name, result.values)]
    inputs = holder.inputs
    if not inputs.is_incomplete:  # Equal values are told apart by what they were made from.
        of_a_fit = bool(inputs.fits or inputs.uses_a_metric or inputs.predictions)
        is_of_one = len(inputs.predictions) == 1 and holder.size <= 2 and not inputs.rankings
        results = [
            one
            for one in results
            if (one.prediction in inputs.predictions if one.prediction and inputs.predictions else of_a_fit)
            and not (is_of_one and one.setup.folds)
        ]
    chances = holder.chances_of([value for result in results for value in result.values], exactly=True)
    ends = np.cumsum([len(result.values) for result in results], dtype=int)
    own = np.split(chances, ends[:-1]) if results else []
    # Of a long list, such as the coefficients of many columns, a notebook shows the largest or a few from each end.
    return [
        result
        for result, found in zip(results, own, strict=True)
        if (not np.isnan(found).any() and (len(found) == 1 or np.prod(found) < 0.05))
        or (result.name in ("coefficients", "importances") and np.nanprod(found) < 1e-6)
    ]


def _slips(result: Result, claim: Claim, part: AskedPart, work: Work) -> frozenset[Slip] | None:
    """None for a result that answers another question."""
    slips = slips_of(result.setup, claim, work.results.swept if claim.swept and part.is_free else ())
    low, high = result.thresholds
    if claim.threshold is not None and not low <= claim.threshold <= high and not part.expected.inputs.rankings:
        slips |= {("threshold", "")}
    is_any_test = "settings" in part.free and (claim.scope == "held-out" or claim.count > 1)
    if result.scope == claim.scope or (is_any_test and "training" not in (result.scope, claim.scope)):
        return slips
    return slips | {("training", "")} if result.scope == "training" else None


def covers(results: Collection[Result], claim: Claim) -> bool:
    """Whether they include each value that the solution tried."""
    if "rows" in claim.tried:  # Any sizes make a learning curve.
        return len({one.setup.setting("rows") or one.setup.rows for one in results}) >= FEWEST_IN_A_SWEEP
    for name, values in claim.tried.items():
        if set(map(_comparable, values)) - {_comparable(one.setup.setting(name)) for one in results}:
            return False
    return len({(one.fit.id, repr(one.setup.settings)) for one in results}) >= claim.count


def _comparable(value: object) -> str | None:
    return None if value is None else f"{value:.6g}" if isinstance(value, int | float) else str(value)


def _choices(claim: Claim, part: AskedPart, work: Work, results: list[Result]) -> Iterator[_Showing]:
    """Each small output that shows the settings of the best result in one of the notebook's sweeps."""
    sweeps = defaultdict(list)
    for result in results:
        sweeps[result.fit.cell, result.setup.estimator].append(result)
    for sweep in (sweep for sweep in sweeps.values() if varied([one.setup for one in sweep])):
        top = (max if claim.picks == "highest" else min)(one.values[0] for one in sweep)
        for best in (one for one in sweep if np.isclose(one.values[0], top, 1e-9, 0)):
            picked = [value for name in claim.tried if (value := best.setup.setting(name)) is not None]
            numbers = [float(value) for value in picked if isinstance(value, int | float)]
            words = [str(value) for value in picked if not isinstance(value, int | float)]
            slips = slips_of(best.setup, claim, ()) | ({("sweep", "")} if not covers(sweep, claim) else set())
            for output in work.outputs if picked else ():
                is_picked = output.inputs.rankings or "best_" in output.line
                is_stated = is_picked and output.size <= _MOST_IN_A_CHOICE and all(map(output.has_word, words))
                if is_stated and not np.isnan(output.chances_of(numbers)).any():
                    yield _Showing(output, [best], slips)
