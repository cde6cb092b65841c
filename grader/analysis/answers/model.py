"""The answer is a model. It is verified by its data, its settings, its rows and what it learned."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from grader.analysis.answers.candidates import meant_as_answers
from grader.analysis.answers.missing import FITTING_CALLS, unrecorded_fit
from grader.analysis.checks.context import Context
from grader.analysis.checks.data.causes import Causes
from grader.analysis.checks.data.typed_values import cell_that_types
from grader.analysis.checks.setup import check_setup
from grader.analysis.notebook.announcements import announces_a_bad_example
from grader.analysis.task import Part
from grader.families.general import GeneralModel
from grader.observations import Observation, as_suspected, unchecked, unsure


def verify(part: Part, graded: GeneralModel, context: Context) -> Iterator[Observation]:
    task = context.task
    found = list(check_setup(graded, task))
    if graded.is_valid_for_task and not graded.is_confirmed:
        code, mistake = ("tree-unverified", "tree-invalid") if graded.fit.tree else ("model-unverified", "no-model")
        found.append(unchecked(code, mistake, graded.fit.cell))
    causes = Causes(graded, context.evidence, context.notebook, task)
    may_be_another = _may_lack_the_real_model(graded, context)
    for observation in map(causes.traced, (*found, *context.method.about_rows(graded, task))):
        if graded.fit.own and observation.code == "data-altered":  # No stages lead to such a fit.
            observation = replace(
                observation, cell=cell_that_types(graded.data, context.notebook, graded.fit.cell) or observation.cell
            )
        yield as_suspected(observation) if may_be_another else observation
    yield from _about_the_one_passed_over(graded, context)


def _about_the_one_passed_over(graded: GeneralModel, context: Context) -> Iterator[Observation]:
    """Where a better model is graded in place of the drawn or the last one, that one's mistakes are still named."""
    task, evidence, accepted = context.task, context.evidence, cast(list[GeneralModel], context.accepted)
    drawn = [
        one for one in accepted if one.fit.id in evidence.drawn_fits and one.family == graded.family and not task.name
    ]
    used = [model for model in meant_as_answers(accepted, context) if model.fit.id in evidence.asked_fits and not drawn]
    last = sorted(used, key=lambda model: model.fit.step)[-1:] if graded.is_valid_for_task else []
    last = [model for model in last if model.data.leaks or model.data.labelling.kind == "misaligned"]
    last = [one for one in last if not announces_a_bad_example(context.notebook, one.fit.cell)]
    if (shown := drawn or last) and graded not in shown:
        causes = Causes(shown[-1], evidence, context.notebook, task)
        if mistakes := [causes.traced(mistake) for mistake in check_setup(shown[-1], task) if not mistake.free]:
            code = "undrawn-tree-graded" if drawn else "other-model-graded"
            yield unsure(code, shown[-1].fit.cell, graded=str(graded.fit.cell))
        for mistake in mistakes:
            yield replace(mistake, free=True, is_suspected=False).with_details(noun=noun_for(shown[-1]))


def noun_for(model: GeneralModel) -> str:
    return "tree" if model.fit.tree else "model"


def _may_lack_the_real_model(graded: GeneralModel, context: Context) -> bool:
    """A later fit, or a step that prepared this one's data, ran on Colab and could not run here."""
    later = context.incidents.blocking(FITTING_CALLS, graded.fit.step)
    is_stale = any(note.cell == graded.fit.cell for note in context.evidence.notes("stale-data"))
    if (later and later.is_excused) or (is_stale and context.notebook.cell(graded.fit.cell).saved.ran_cleanly):
        return True
    return context.is_abridged or unrecorded_fit(context) is not None
