"""Remarks on a result that is shown a second time where a newer model's belongs, as after copying a cell."""

from collections.abc import Iterator, Sequence

from grader.analysis.reported.evaluations import Measurement
from grader.analysis.reported.reader import ShownValue
from grader.analysis.reported.subjects import Subjects
from grader.analysis.reported.vocabulary import is_one_of, models_named
from grader.observations import Observation


def check_repeated(values: Sequence[ShownValue], subjects: Subjects) -> Iterator[Observation]:
    evidence = subjects.evidence
    by_step = {one.step: one for one in subjects.called}
    calls = {number: by_step.get(call.step) for number, call in subjects.calls.items()}
    shown = [
        (output, results)
        for output in evidence.outputs
        if output.shown and (results := [one for call in output.shown.sources.metrics if (one := calls.get(call))])
    ]
    is_shown = {(one.name, one.evaluation.model) for _, results in shown for one in results}
    first_shown: dict[tuple[object, ...], int] = {}
    for output, results in shown:
        model = results[0].evaluation.model
        first = min(first_shown.setdefault(_key(one), output.step) for one in results)
        newer = [subjects.models[fit.id] for fit in evidence.all_fits if first < fit.step < output.step][-1:]
        if not newer or not model.could_be_the_answer or any(one.evaluation.model is not model for one in results):
            continue
        [new] = newer
        words = " ".join(f"{one.label.heading} {one.label.line}" for one in values if one.step == output.step)
        is_a_rival = new.could_be_the_answer and new.table.size == model.table.size and not new.is_same_model_as(model)
        is_named = model.fit.estimator != new.fit.estimator and is_one_of(model.fit, models_named(words))
        lacking = [one.name for one in results if (one.name, new) not in is_shown]
        if is_a_rival and not is_named and not new.fit.stands_for_folds and lacking:
            assert output.shown
            details = {"metric": lacking[0], "fit": str(new.fit.cell), "line": output.shown.line}
            yield Observation("result-repeated", output.cell, details, free=True)
            return


def _key(result: Measurement) -> tuple[object, ...]:
    return result.name, result.evaluation.model, result.evaluation.scope
