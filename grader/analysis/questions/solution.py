"""Reads every possible answer off a solution's run. A rubric says which of them count."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.analysis.questions import files, functions, metrics, plots, results, sequences
from grader.analysis.questions.items import SHORT, apart
from grader.analysis.questions.matches import is_telling
from grader.analysis.questions.outputs import EXACT, Output, digits_of, is_computed, merged, rounding_of, values_of
from grader.analysis.questions.own_results import Holder, shown_by
from grader.analysis.questions.parts import Claim, Expected
from grader.analysis.questions.results import FEWEST_IN_A_SWEEP, Result, varied
from grader.analysis.questions.setups import WEIGHTINGS
from grader.analysis.questions.work import Drawn, Work
from grader.evidence import Contents, Display, Division, Fit, FunctionCall, Panel, Series, Sweep, WrittenFile

_MOST_VALUES, _MOST_SERIES = 200, 12


def answers_in(work: Work) -> list[Expected]:
    found = _shown(work)
    answered = {work.question_at(one.cell, one.position) for one in found}
    if not work.counts_own_tables and any(section.mark.id not in answered for section in work.sections):
        # A question may be about numbers of its own, beside others that are about loaded data.
        own = (one for one in _shown(work.with_own_tables) if work.question_at(one.cell, one.position) not in answered)
        found += [one for one in own if work.question_at(one.cell, one.position)]
    found += _things_done(work)
    return sorted(found or sequences.in_a_solution(work), key=lambda one: (one.cell, one.position))


def _shown(work: Work) -> list[Expected]:
    values = (_value(piece, work) for output in work.outputs for piece in apart(output, work))
    return [*filter(None, values), *_plots(work)]


def _value(output: Output, work: Work) -> Expected | None:
    output = replace(output, displays=list(map(_without_totals, output.displays)))
    first = output.displays[0]
    place: dict[str, Any] = {"cell": output.cell, "position": first.position, "line": output.line}
    if not output.line and "Non-Null Count" in first.text:  # `info` lists so much that any part may be meant.
        return Expected(kind="table", form="other", text="an overview of the table", inputs=output.inputs, **place)
    values, words, decimals = _content(output) if output.is_computed else ([], [], None)
    if not values and not words:
        return None
    is_one_number, is_flat = len(values) == 1 and not words, len(first.shape) < 2 and not first.labels
    expected = Expected(
        kind="number" if is_one_number else "list" if is_flat else "table",
        form="top" if first.form == "summary" and ".head()" in output.line else first.form,
        inputs=output.inputs, text=output.summary, shape=first.shape, leading=first.leading, labelled=output.labelled,
        first_column=first.first_column if first.form == "rows" else [],
        p_values=[value for one in output.displays for value in one.p_values],
        alternatives=[*(pair for one in output.displays for pair in one.alternatives), *_shares(values, output, work)],
        values=values[:_MOST_VALUES], decimals=decimals, words=words[:_MOST_VALUES], **place,
    )  # fmt: skip
    among = work.rankings.get(max(output.inputs.rankings, default=0), [])
    if "best_params_" in output.line:
        among = [float(np.mean(one.scores)) for sweep in work.evidence.all(Sweep)[-1:] for one in sweep.trials]
    is_picked = bool(among or output.inputs.rankings) and not set(values) & set(among) and first.form == "value"
    if is_picked and (words or (len(values) <= 3 and not is_telling(expected))):
        claims = _choice_claims(expected, among, work)
        return expected.model_copy(update={"kind": "choice", "among": among, "claims": claims})
    is_read_off = is_one_number and not is_telling(expected)
    return expected.model_copy(update={"among": among if is_read_off else [], "claims": _claims([output], work)})


def _shares(values: list[float], output: Output, work: Work) -> list[tuple[float, float]]:
    """A whole number is usually a count, but it may be a percentage that comes out even."""
    if any(value % 1 for value in values):
        return []
    is_in_per_cent = re.search(r"\* *100\b|\b100 *\*", work.notebook.cell(output.cell).source)
    return [(value, value / 100) for value in values] if is_in_per_cent else []


def _without_totals(display: Display) -> Display:
    """The margins of a cross table say nothing that its cells do not."""
    rows, columns = (*display.shape, 0, 0)[:2]
    has_margins = len(display.labels) == rows + columns > 4 and display.labels[rows - 1] == display.labels[-1]
    if not has_margins or len(display.values) != rows * columns:
        return display
    table = np.reshape(display.values, (rows, columns))
    if not np.allclose(table[:-1].sum(axis=0), table[-1]):
        return display
    return display.model_copy(update={"values": table[:-1, :-1].ravel().tolist(), "shape": [rows - 1, columns - 1]})


def _content(output: Output) -> tuple[list[float], list[str], int | None]:
    """The numbers and words that make the answer, and the decimals to which the solution rounds them."""
    first, inputs, values = output.displays[0], output.inputs, []
    for display in output.displays:
        shown = (value for value in values_of(display) if value not in display.typed and np.isfinite(value))
        values += [dict(display.unrounded).get(value, value) for value in shown]
    words = [word for one in output.displays for word in one.words if word.strip() and word != "nan"]
    decimals = min((_decimals_kept(*pair) for one in output.displays for pair in one.unrounded), default=None)
    if decimals is None and first.is_rounded and any(value % 1 for value in values):
        decimals = max(rounding_of(one) or 0 for one in output.displays) or None
    written = [one for one in output.readings if not one.is_typed and not one.is_a_rounding and one.decimals < EXACT]
    is_a_report = any("\n" in one.text.strip() and not one.shape for one in output.displays)
    if (is_a_report and len(written) > len(values)) or not (values or words):
        values, words = [one.value for one in written], []
        decimals = max((one.decimals for one in written), default=0) or None
    is_predicted = bool(inputs.predictions) and not inputs.uses_a_metric and not inputs.uses_loaded_data
    if is_predicted and len(first.shape) == 1 and first.form == "value" and not any(value % 1 for value in values):
        return values, words, decimals  # Classes, which keep their order and their repeats.
    is_a_table = first.form in ("rows", "preview") or (first.form == "summary" and len(first.shape) == 1)
    if any(value % 1 and digits_of(value) > SHORT for value in values) and not is_a_table:
        values, words = [value for value in values if digits_of(value) > SHORT], []
    distinct = {abs(value): value for value in [value for value in values if value] or values}
    return list(distinct.values()), list(dict.fromkeys(words)), decimals


def _decimals_kept(rounded: float, exact: float) -> int:
    """0.1 may be 0.101 to two decimals."""
    return max((count for count in range(7) if round(exact, count) == rounded), default=0)


def _names(work: Work) -> list[str]:
    names = [*results.NAMES, *sorted(work.results.library_names - {*results.NAMES})]
    return [name for name in names if name != "silhouette" or "silhouette" in work.code]


def _claims(holders: Sequence[Holder], work: Work) -> list[Claim]:
    return [claim for holder in holders for claim in _meanings(holder, work)]


def _meanings(holder: Holder, work: Work) -> Iterator[Claim]:
    """A value is given one meaning, though an accuracy may equal a recall. The code's own word for it decides."""
    is_shown = isinstance(holder, Output)
    inputs, line = (holder.inputs, holder.line) if isinstance(holder, Output) else (holder.series.inputs, "")
    code, shapes = work.notebook.cell(holder.cell).source, (*metrics.CURVES, *metrics.CLOUDS)
    names = [*(() if is_shown else shapes), *_names(work)] if inputs.uses_a_model else []
    explained: set[str] = set()
    for name in sorted(names, key=lambda name: (name not in shapes, name not in line, name not in code)):
        shown = [one for one in shown_by(holder, work.results.named(name)) if _is_beyond_doubt(one, holder)]
        groups = defaultdict(list)
        for result in sorted(shown, key=lambda one: (one.scope == "training", not one.is_usual)):
            groups[result.scope, result.setup.estimator, result.fit.cell, result.setup.folds].append(result)
        for own in sorted(groups.values(), key=lambda own: (-len(_distinct_values(own)), not own[0].setup.folds)):
            values = _distinct_values(own)
            if not explained.issuperset(values) and (name in shapes or len(values) >= _least_to_explain(holder, name)):
                explained |= values
                yield _claim(own if len(values) > 1 else own[-1:], work)
                if not isinstance(holder, Output) or len(explained) >= holder.size > 2:
                    return


def _distinct_values(results: list[Result]) -> set[str]:
    return {f"{value:.5g}" for result in results for value in result.values}


def _least_to_explain(holder: Holder, name: str) -> float:
    """A large table, such as that of all thresholds, holds many a result without being about it."""
    if isinstance(holder, Output):
        return holder.size / (30 if holder.form == "overview" else 1.5 if name == "confusion_matrix" else 5)
    return 0.8 * min(len(set(holder.series.y)), len(set(holder.series.x)) or math.inf)


def _is_beyond_doubt(result: Result, holder: Holder) -> bool:
    if isinstance(holder, Drawn):
        return len(result.values) > 1 or holder.series.size <= 200
    is_scored = bool(holder.inputs.predictions or holder.inputs.uses_a_metric) and holder.size <= 2
    return sum(map(digits_of, result.values)) > 1.5 or (is_scored and result.is_usual)


def _claim(own: list[Result], work: Work) -> Claim:
    distinct = list({(one.fit.id, repr(one.setup.settings)): one for one in own}.values())
    tried, last = varied([one.setup for one in distinct]), distinct[-1]
    count = len(distinct) if len(distinct) >= FEWEST_IN_A_SWEEP else 1
    swept = sorted(work.results.swept - tried.keys())
    claim = Claim(name=last.name, scope=last.scope, setup=last.setup, tried=tried, count=count, swept=swept)
    low, high = last.thresholds
    typed = {one.value for one in work.typed_numbers if low <= one.value <= high and not low <= 0.5 <= high}
    return claim.model_copy(update={"threshold": typed.pop()}) if len(typed) == 1 else claim


def _choice_claims(expected: Expected, among: list[float], work: Work) -> list[Claim]:
    """If it shows the best settings of a sweep."""
    for name in _names(work) if among else ():
        own = [one for one in work.results.named(name) if one.is_usual and len(one.values) == 1]
        own = [one for one in own if np.isclose(abs(one.values[0]), np.abs(among), 1e-6, 0).any()]
        for scope in dict.fromkeys(one.scope for one in own):
            cell = statistics.mode(one.fit.cell for one in own if one.scope == scope)
            claim = _claim(sweep := [one for one in own if (one.scope, one.fit.cell) == (scope, cell)], work)
            for picks, pick in (("highest", max), ("lowest", min)):
                best = pick(sweep, key=lambda one: one.values[0]).setup
                if any(best.setting(setting) in (*expected.values, *expected.words) for setting in claim.tried):
                    return [claim.model_copy(update={"picks": picks})]
    return []


def _plots(work: Work) -> Iterator[Expected]:
    by_line: dict[tuple[int, str], list[Series]] = defaultdict(list)
    for panel in work.evidence.all(Panel):
        if series := _telling_series(panel, work):
            by_line[panel.cell, series[0].line] += series
    for (cell, _), series in by_line.items():
        whole = _plot(cell, series[:_MOST_SERIES], work)
        has_both = len({claim.scope == "training" for claim in whole.claims if claim.count > 1}) == 2
        # A question may ask for the curve of the test rows alone.
        curves = [_plot(cell, [one], work) for one in series] if has_both and len(series) == 2 else []
        named = [one.model_copy(update={"name": one.claims[0].scope}) for one in curves if one.claims]
        yield from named if len({one.name for one in named}) == 2 else [whole]
    for drawing in {drawing.cell: drawing for drawing in work.evidence.drawings}.values():
        yield Expected(kind="plot", form="tree", **_place(drawing.cell, drawing.site.line, work))


def _plot(cell: int, series: list[Series], work: Work) -> Expected:
    form = "other" if series[0].kind == "other" else plots.form_of(series[0])
    claims = _claims([Drawn(cell, one, "", is_computed=True) for one in series], work) if form != "other" else []
    return Expected(
        kind="plot", cell=cell, position=series[0].position, line=series[0].line, form=form, series=series,
        inputs=merged([one.inputs for one in series]), claims=claims,
    )  # fmt: skip


def _telling_series(panel: Panel, work: Work) -> list[Series]:
    """Without a diagonal, a marker, an error bar, or the curve that is laid over a histogram."""
    own = [one for one in panel.series if is_computed(one.inputs, counts_own_tables=work.counts_own_tables)]
    forms = [plots.form_of(one) for one in own]
    if "histogram" in forms and (counted := [one for one in own if one.kind == "histogram"]):
        return counted[:1]
    if unread := [
        one for one, form in zip(own, forms, strict=True) if form in ("other", "histogram") and form != one.kind
    ]:
        return [unread[0].model_copy(update={"kind": "other", "x": [], "y": []})]
    dots = [one for one in own if one.kind == "dots" and one.size > 2]
    largest = max((one.size for one in dots), default=0)
    cloud = (
        [one for one in dots if one.size >= 0.9 * largest][:2][-1:] if dots and dots[0].size == largest else dots[:1]
    )
    lines = [
        one
        for one in own
        if one.kind == "line" and one.size > 2 and not (dots and one.function.endswith(("regplot", "lmplot")))
    ]
    blocks = [one for one in own if one.kind in ("bars", "matrix")]
    if blocks:
        return blocks[:1]
    return (
        [*lines, *cloud]
        if lines and largest < 20
        else [*cloud, *lines] or [one for one in own if one.kind == "other"][:1]
    )


def _place(cell: int, line: str, work: Work) -> dict[str, Any]:
    lines = [text.strip() for text in work.notebook.cell(cell).source.lstrip("\n").split("\n")]
    return {"cell": cell, "line": line, "position": lines.index(line) + 1 if line in lines else len(lines)}


def _things_done(work: Work) -> Iterator[Expected]:
    evidence = work.evidence
    calls: dict[str, list[FunctionCall]] = defaultdict(list)
    for call in evidence.all(FunctionCall):
        calls[call.name] += [call] if call.result not in ("", "null") else []
    for name, own in calls.items():
        cell, line = functions.definition_of(name, work)
        if own and cell:
            yield Expected(kind="function", name=name, calls=own, **_place(cell, line, work))
    for file in {file.name: file for file in evidence.all(WrittenFile)}.values():
        if table := files.table_in(file):
            yield Expected(
                kind="file",
                name=file.name,
                table=table,
                **_place(file.cell, files.line_that_writes(file, work.notebook), work),
            )
    for one in evidence.all(Division):
        place: dict[str, Any] = {"cell": one.cell, "position": one.position, "line": one.line, "inputs": one.inputs}
        yield Expected(kind="split", values=[*one.sizes, one.digest], **place)
    for contents in (one for one in evidence.all(Contents) if one.variable):
        place = {
            "cell": contents.cell,
            "position": contents.position,
            "line": contents.line,
            "inputs": contents.inputs,
        }
        yield Expected(kind="variable", name=contents.variable, columns=contents.columns, **place)
    yield from _models(work)
    for step in [one for one in evidence.preparations if one.estimator in WEIGHTINGS][:1]:
        yield Expected(kind="preparation", name="TF-IDF", form="TF-IDF", **_place(step.cell, step.site.line, work))
    yield from _sweeps(work)


def _models(work: Work) -> Iterator[Expected]:
    prepared: dict[str, Fit] = {}
    for fit in {(fit.cell, fit.site.line, fit.estimator): fit for fit in work.evidence.all_fits}.values():
        setup = work.results.setup(fit)
        claim = Claim(name="", scope="training", setup=setup, swept=sorted(work.results.swept))
        fields: dict[str, Any] = {"claims": [claim], **_place(fit.cell, fit.site.line, work)}
        yield Expected(kind="model", name=setup.estimator, **fields)
        is_scaled = setup.is_scaled and re.search(r"scaler\(|\bscale\(|normalizer?\(", work.code)
        for form in filter(
            None, ["scaler" if is_scaled else "", setup.reduction * (setup.reduction.casefold() in work.code)]
        ):
            if prepared.setdefault(form, fit) is fit:
                steps = [one for one in work.evidence.preparations if form in (one.kind, one.estimator)]
                place = _place(steps[0].cell, steps[0].site.line, work) if steps else {}
                yield Expected(kind="preparation", name=form, form=form, **fields | place)


def _sweeps(work: Work) -> Iterator[Expected]:
    groups = defaultdict(list)
    for result in sorted(work.results.scores, key=lambda one: one.scope == "training"):
        groups[result.fit.cell, result.fit.site.line, result.setup.estimator].append(result)
    for (cell, line, estimator), own in groups.items():
        claim = _claim([one for one in own if (one.scope, one.name) == (own[0].scope, own[0].name)], work)
        if claim.tried:
            yield Expected(kind="experiment", name=estimator, claims=[claim], **_place(cell, line, work))
