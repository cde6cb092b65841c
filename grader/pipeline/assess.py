"""One notebook against one rubric: picks the order of cells and the tree that do the student justice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.analysis.models import Model
from grader.analysis.observations import DEDUCTIBLE, Observation, unsure
from grader.analysis.run import Run
from grader.notebook import Notebook
from grader.pipeline.running import Runner, out_of_order
from grader.pipeline.summaries import metric_summaries, tree_summary
from grader.scoring.custom_checks import Work, run_check
from grader.scoring.points import Tally, tally
from grader.scoring.rubric import Rubric

_UNAFFECTED_BY_ORDER = {"outputs-missing", "overfitting", "lecture-entropy", "lecture-gain", "lecture-tree"}


@dataclass(frozen=True)
class Assessment:
    run: Run
    model: Model | None
    tally: Tally

    @property
    def mistakes(self) -> int:
        """Counted without the rubric's points, so that changing those never calls for another run."""
        found = (charge.observation for charge in self.tally.charges)
        return sum(not it.free and it.code in DEDUCTIBLE - _UNAFFECTED_BY_ORDER for it in found)


def assess(notebook: Notebook, files: Mapping[str, bytes], rubric: Rubric, runner: Runner) -> Assessment:
    plain = _best(runner.top_to_bottom(notebook, files), rubric)
    if not plain.mistakes or not (rerun := runner.in_saved_order(notebook, files)):
        return plain
    saved = _best(rerun, rubric)
    if saved.model is None or (saved.mistakes >= plain.mistakes and saved.tally.total <= plain.tally.total):
        return plain
    reordered = _best(rerun, rubric, [out_of_order(plain.run, rerun)])
    return reordered if reordered.tally.total >= plain.tally.total else plain


def _best(run: Run, rubric: Rubric, also: Sequence[Observation] = ()) -> Assessment:
    """Candidates come latest first, and the first of equals wins."""
    candidates: Sequence[Model | None] = run.candidates() or [None]
    best = None
    for model in candidates:
        observations = [*run.observations(model, rubric.task), *also]
        observations += _custom_observations(run, model, rubric, observations)
        counted = tally(observations, rubric.file, is_blank=not run.notebook.code_cells)
        if best is None or counted.total > best.tally.total:
            best = Assessment(run, model, counted)
        if not any(charge.points for charge in counted.charges):
            break
    assert best
    return best


def _custom_observations(run: Run, model: Model | None, rubric: Rubric, found: list[Observation]) -> list[Observation]:
    if not rubric.checks:
        return []
    work = Work(run.notebook, run.evidence, tree_summary(model, run) if model else None, metric_summaries(run))
    applicable = {name: it for name, it in rubric.checks.items() if model or not rubric.file.criteria[name].needs_tree}
    problems = list(filter(None, (run_check(name, check, work) for name, check in applicable.items())))
    if any(it.code == "tree-unchecked" for it in found):
        return [unsure(it.code, it.cell, "", **it.details) for it in problems]
    return problems
