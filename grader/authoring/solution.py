"""What a solution was seen to do, as far as a rubric can ask for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from grader.analysis.answers.candidates import by_prominence, standing_alone
from grader.analysis.answers.plot import check_plot
from grader.analysis.datasets.dataset import Dataset
from grader.analysis.questions.setups import estimators_like
from grader.analysis.run import Run
from grader.analysis.task import TREE, Task
from grader.authoring.assignment_text import AssignmentText
from grader.authoring.refusals import failures_in
from grader.errors import Message
from grader.families.general import GeneralModel
from grader.results import METRICS
from grader.text import listing

_MOST_NAMES = 8
_GENERATES = re.compile(r"random\.|\bmake_(?!pipeline|column|scorer)")
_USUAL_FIRST = ("accuracy", "f1", "recall", "precision", "r2", "rmse", "mse", "mae", "sse", "silhouette")


def presented_models(run: Run) -> list[GeneralModel]:
    """The likeliest answer first. A model that nothing is shown of counts only if none is."""
    models = [model for model in run.models.values() if not model.is_trivial]
    reported = {one.evaluation.model for one in run.measurements} | {one.model for one in run.cross_validated}
    shown = [model for model in models if model in reported or model.fit.id in run.evidence.drawn_fits]
    alone = standing_alone(models)
    pools = ([model for model in shown if model in alone], alone, shown, models)
    return by_prominence(next(filter(None, pools), []), run.evidence)


@dataclass(frozen=True)
class SolutionModel:
    """One model that the rubric will ask for."""

    model: GeneralModel
    run: Run
    name: str = ""
    text: AssignmentText = field(default_factory=AssignmentText)

    @property
    def estimators(self) -> list[str]:
        """A student's own subclass counts as the library's class, and another library's boosting as this one's."""
        fit = self.model.fit
        if fit.own:
            return [self.model.family or "any"]
        if TREE in fit.kinds:
            return [TREE]
        return estimators_like((fit.wraps or [fit.library_estimator])[0])

    @property
    def settings(self) -> dict[str, Any]:
        settings = {name: "None" if value is None else value for name, value in self.model.design.items()}
        return {"degree": 1} | settings if self.model.curve is not None else settings

    @cached_property
    def metrics(self) -> list[str]:
        own = [one.name for one in self.run.measurements if one.evaluation.model is self.model]
        own += [one.name for one in self.run.cross_validated if one.model is self.model]
        return [name for name in METRICS[self.model.fit.problem] if name in own]

    @property
    def main_metric(self) -> str | None:
        shown = [name for name in _USUAL_FIRST if name in self.metrics and self.text.asks_for_scores]
        shown = [] if self.run.task and self.run.task.folds else shown  # Any error will do for the folds.
        return next((name for name in shown if name in self.text.metrics), next(iter(shown), None))

    @property
    def positive(self) -> str | None:
        """The class that the solution's precision and recall describe. Without those, its last label of two."""
        fit, data = self.model.fit, self.model.data
        calls = (call for call in self.run.evidence.metric_calls if call.step > fit.step and len(call.labels) == 1)
        named = [call.labels[0] for call in calls if call.labels[0] in data.labelling.classes]
        levels = data.dataset.target.levels
        return levels[data.labelling.classes[named[0] if named else max(fit.labels)]].name if len(levels) == 2 else None

    @property
    def rows_fitted(self) -> int:
        return len(set(self.model.data.rows.tolist()))

    @property
    def is_tested(self) -> bool:
        own = self.run.evaluations_by_model.get(self.model, [])
        is_cross_validated = any(one.model is self.model for one in self.run.cross_validated)
        # A line by hand is never asked to predict, so only its shown score tells.
        scored = {one.evaluation for one in self.run.measurements if self.model.fit.own}
        return is_cross_validated or any(one.scope == "held-out" and (one.prediction or one in scored) for one in own)

    @property
    def is_shuffled(self) -> bool:
        return bool((np.diff(self.model.data.rows) < 0).any())

    @cached_property
    def is_drawn(self) -> bool:
        if (own := self.model.fit.own) and self.model.is_classifier:
            return own.is_shown and self.model.family == "tree"
        if self.model.is_classifier:
            return self.model.fit.id in self.run.evidence.drawn_fits
        assert self.run.task
        return not check_plot(self.model, self.run.context(self.run.task))


def answers_of(run: Run, main: GeneralModel, dataset: Dataset, *, is_any_model: bool) -> list[SolutionModel]:
    """`main`, and one model of each other kind that the solution presents for the same data."""
    with_data = replace(run, task=Task(dataset, estimators=()))
    answers: dict[str, SolutionModel] = {}
    for seen in (main, *presented_models(run)):
        model = with_data.models[seen.fit.id]
        if model.could_be_the_answer and model.is_valid_for_task:
            answer = SolutionModel(model, with_data)
            answers.setdefault(answer.estimators[0], answer)
    first = list(answers.values())[:1]
    if is_any_model or len(answers) == 1:
        return first
    in_order = sorted(answers.items(), key=lambda pair: pair[1].model.fit.step)
    return [
        replace(answer, name=(answer.model.fit.wraps or [answer.model.fit.library_estimator])[0])
        for _, answer in in_order
    ]


def account_of(answers: list[SolutionModel]) -> tuple[list[str], list[str]]:
    """For the instructor: what was seen, and what the rubric cannot check."""
    run, dataset = answers[0].run, answers[0].model.data.dataset
    aim = "" if dataset.problem == "clustering" else f" of {dataset.target.name}"
    seen = [f"Seen: {dataset.problem}{aim}, on a table of {dataset.size} rows."]
    for answer in answers:
        fit, used = answer.model.fit, len(answer.model.data.attributes_behind)
        inputs = f"{used} of {len(dataset.attributes)} attributes" if used else f"{answer.model.table.width} features"
        facts = [f"{answer.rows_fitted} rows", inputs, *answer.metrics]
        seen.append(f"  - {fit.estimator} in cell {fit.cell}: {', '.join(facts + ['drawn'] * answer.is_drawn)}")
    return seen, list(_unchecked(answers, run))


def _unchecked(answers: list[SolutionModel], run: Run) -> Iterator[str]:
    evidence = run.evidence
    for model in (answer.model for answer in answers):
        if model.fit.own and not model.family:
            yield Message(
                "What the solution's model is inside. Any model is graded by its predictions for held-out rows.",
                "account-not-checked-own-model",
            )
        elif not model.fit.own and model.family not in ("tree", "linear", "k-means"):
            yield Message(
                f"What {model.fit.estimator} learns inside. Its data, settings, predictions and figures are checked.",
                "account-not-checked-inside",
                model=model.fit.estimator,
            )
        if (made := list(map(model.data.name_of, model.data.derived))) and not model.data.mixing:
            yield Message(
                f"The values of columns that the solution makes itself: {listing(made, _MOST_NAMES)}.",
                "account-not-checked-columns",
                columns=listing(made, _MOST_NAMES),
            )
    if elsewhere := {model.fit.cell for model in run.models.values() if not model.could_be_the_answer}:
        cells = list(map(str, sorted(elsewhere)))
        yield Message(
            f"Models of other data, or for another kind of problem, in cell {', '.join(cells)}.",
            "account-not-checked-other-models",
            cells=cells,
        )
    yield from failures_in(run)
    if evidence.all_fits[0].after_chance and _GENERATES.search(run.notebook.code):
        yield Message(
            "The solution draws unseeded random numbers. If they make its data, a student's is not recognised.",
            "account-not-checked-random",
        )
    yield Message(
        "Explanations in text cells. An algorithm by hand that the grader does not recognise waits for you.",
        "account-not-checked-text",
    )
