"""The answer is something that is done, and need not be shown: a split, a preparation, a fit, a sweep or a table."""

from collections import defaultdict

import numpy as np

from grader.analysis.questions.own_results import covers
from grader.analysis.questions.parts import AskedPart, Verdict
from grader.analysis.questions.results import OF_FITS, Result, varied
from grader.analysis.questions.setups import WEIGHTINGS, slips_of, unexcused
from grader.analysis.questions.work import Work
from grader.evidence import Contents, Division, Fit

_OF_A_SPLIT = frozenset([("data", ""), ("rows", "")])


def split(part: AskedPart, work: Work) -> Verdict:
    size, digest = part.expected.values[0], part.expected.values[2]
    divisions = work.evidence.all(Division)
    for one in divisions:
        has_its_size = abs(one.sizes[0] - size) <= 1 + size / 200
        if "settings" in part.free or (has_its_size and (part.is_free or one.digest == digest)):
            return Verdict("right", one.cell, one.line, " / ".join(map(str, one.sizes)))
    for result in (one for one in work.results.scores if one.scope != "training"):  # The rows were divided by hand.
        if "settings" in part.free or (abs(result.setup.rows - size) <= 1 and not divisions):
            return _at(result.fit)
    for one in divisions[-1:]:
        return Verdict("wrong", one.cell, one.line, " / ".join(map(str, one.sizes)), "split", slips=_OF_A_SPLIT)
    return Verdict("missing", variant="split")


def preparation(part: AskedPart, work: Work) -> Verdict:
    """It must reach a model. Where the solution prepares on the training rows alone, so must the student."""
    if part.expected.form == "TF-IDF":
        weighted = (one for one in work.evidence.preparations if one.estimator in WEIGHTINGS)
        missing = Verdict("missing", variant="reduction", details={"step": "TF-IDF"})
        return next((Verdict("right", one.cell, one.site.line, one.estimator) for one in weighted), missing)
    form, wanted = part.expected.form, part.expected.claims[0].setup
    setups = [(fit, work.results.setup(fit)) for fit in _distinct(work.evidence.all_fits)]
    prepared = [(fit, setup) for fit, setup in setups if (setup.is_scaled if form == "scaler" else setup.reduction)]
    steps = [one for one in work.evidence.preparations if form in (one.kind, one.estimator)]
    for fit, setup in prepared:
        if wanted.is_prepared_on_test_rows or not setup.is_prepared_on_test_rows:
            return Verdict("right", steps[0].cell, steps[0].site.line, steps[0].estimator) if steps else _at(fit)
    if prepared:
        cell, line = (steps[-1].cell, steps[-1].site.line) if steps else (prepared[0][0].cell, prepared[0][0].site.line)
        return Verdict("wrong", cell, line, variant="test-rows")
    if steps and form == "scaler" and any(work.results.setup(fit).reduction for fit, _ in setups):
        return Verdict("right", steps[0].cell, steps[0].site.line, steps[0].estimator)
    if steps:
        return Verdict("wrong", steps[-1].cell, steps[-1].site.line, steps[-1].estimator, "unused")
    return Verdict("missing", variant="scaler" if form == "scaler" else "reduction", details={"step": form})


def model(part: AskedPart, work: Work) -> Verdict:
    claim, fits = part.expected.claims[0], _distinct(work.evidence.all_fits)
    slips = [
        (fit, unexcused(slips_of(work.results.setup(fit), claim, work.results.swept), {*part.free, "seed"}))
        for fit in fits
    ]
    slips = [(fit, own) for fit, own in slips if ("estimator", "") not in own]
    if not slips:
        return Verdict("missing", variant="model", details={"wanted": claim.setup.estimator})
    fit, own = min(slips, key=lambda pair: len(pair[1]))
    if not own:
        return _at(fit)
    (kind, name), setup = min(own), work.results.setup(fit)
    details = {"setting": name, "step": claim.setup.reduction, "width": str(claim.setup.width)}
    details |= {"rows": str(setup.rows), "wanted_rows": str(claim.setup.rows)}
    return Verdict("wrong", fit.cell, fit.site.line, fit.estimator, kind, details, slips=own)


def experiment(part: AskedPart, work: Work) -> Verdict:
    claim = part.expected.claims[0]
    details = {"setting": ", ".join(claim.tried), "wanted": claim.setup.estimator}
    by_estimator: dict[tuple[str, bool], list[Result]] = defaultdict(list)
    for result in work.results.scores:
        if ("estimator", "") not in unexcused(slips_of(result.setup, claim, ()), part.free):
            by_estimator[result.setup.estimator, result.scope == "training"].append(result)
    verdict = Verdict("missing", variant="clusterings" if claim.name in OF_FITS else "experiment", details=details)
    for (_, is_on_training_rows), results in sorted(by_estimator.items(), key=lambda pair: not pair[0][1]):
        tried = varied([one.setup for one in results])
        sizes = {one.setup.rows // 10 for one in results}
        tried |= {"rows": []} if len(sizes) > 2 else {}
        last = results[-1].fit
        is_about_it = not tried.keys().isdisjoint({*claim.tried, "width"}) or (
            "model" in part.free and "rows" not in claim.tried
        )
        if not tried or not is_about_it:
            continue
        if is_on_training_rows and claim.scope != "training":
            verdict = Verdict("wrong", last.cell, last.site.line, variant="training")
        elif "settings" in part.free or "model" in part.free or covers(results, claim):
            return Verdict("right", last.cell, last.site.line, f"{last.estimator}: {', '.join(tried)}")
        else:
            verdict = Verdict("wrong", last.cell, last.site.line, variant="sweep")
    fits = [fit for fit in _distinct(work.evidence.fits) if not part.needs_scores]
    if names := sorted(varied([work.results.setup(fit) for fit in fits]).keys() & claim.tried.keys()):
        return Verdict("right", fits[-1].cell, fits[-1].site.line, f"{fits[-1].estimator}: {', '.join(names)}")
    searches = (fit for fit in work.evidence.fits if fit.estimator == f"{claim.setup.estimator}CV")
    return next(map(_at, searches), verdict)


def variable(part: AskedPart, work: Work) -> Verdict:
    """Under any name, at any time, and with its rows in any order."""
    held = [(one, column) for one in work.evidence.all(Contents) for column in one.columns]
    own = np.array([column for _, column in held], float).reshape(-1, 3)
    found = [np.flatnonzero(np.isclose(own, column, 1e-6, 1e-9).all(axis=1)) for column in part.expected.columns]
    if all(len(places) for places in found):
        last = held[max(places[0] for places in found)][0]
        return Verdict("right", last.cell, last.line, last.variable)
    in_place = [one for one, _ in held if work.question_at(one.cell, one.position) == part.criterion]
    if in_place and not (part.is_free or any(len(places) for places in found)):
        return Verdict(
            "wrong", in_place[-1].cell, in_place[-1].line, in_place[-1].variable or in_place[-1].line, "variable"
        )
    if in_place:
        return Verdict(
            "right" if part.is_free else "unchecked", in_place[-1].cell, in_place[-1].line, in_place[-1].variable
        )
    return Verdict("missing")


def _distinct(fits: list[Fit]) -> list[Fit]:
    return list({(fit.table, fit.estimator, repr(fit.settings)): fit for fit in fits}.values())[-200:]


def _at(fit: Fit) -> Verdict:
    return Verdict("right", fit.cell, fit.site.line, fit.estimator)
