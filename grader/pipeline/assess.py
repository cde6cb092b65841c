"""One notebook against one rubric: picks the order of cells and the tree that do the student justice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.analysis.budget import metered
from grader.codes import Trait, has_trait
from grader.families.tree.model import TreeModel
from grader.families.tree.run import Run
from grader.notebook import Notebook
from grader.observations import Observation, as_unchecked
from grader.pipeline.running import Runner, out_of_order
from grader.pipeline.summaries import metric_summaries, tree_summary
from grader.records import Price
from grader.rubric.custom_checks import Work, run_check
from grader.rubric.loading import Rubric
from grader.scoring.pricing import priced, terms_of
from grader.scoring.tally import Tally, tally


@dataclass(frozen=True)
class Assessment:
    run: Run
    model: TreeModel | None
    priced: list[tuple[Observation, Price]]
    tally: Tally

    @property
    def observations(self) -> list[Observation]:
        """Those that a report shows, before any decision."""
        return [self.priced[position][0] for position in sorted(self.tally.charges)]

    @property
    def mistakes(self) -> int:
        """Counted without the rubric's points, so that changing those never calls for another run."""
        return sum(map(_another_order_could_mend, self.observations))

    @property
    def worth(self) -> tuple[float, float]:
        """Losing a point is worse than waiting for it."""
        return self.tally.possible, self.tally.earned


def _another_order_could_mend(observation: Observation) -> bool:
    if observation.free and not observation.might_be:
        return has_trait(observation.code, Trait.STOPS_A_CELL) and not has_trait(observation.code, Trait.CAN_COST)
    return has_trait(observation.mistake, Trait.CAN_COST) and not has_trait(observation.mistake, Trait.IGNORES_ORDER)


def assess(notebook: Notebook, files: Mapping[str, bytes], rubric: Rubric, runner: Runner) -> Assessment:
    plain = runner.analysed(runner.top_to_bottom(notebook, files), lambda run: _best(run, rubric))
    if not plain.mistakes or not (rerun := runner.in_saved_order(notebook, files)):
        return plain
    saved = runner.analysed(rerun, lambda run: _best(run, rubric))
    is_no_better = plain.model is not None and saved.mistakes >= plain.mistakes and saved.worth <= plain.worth
    if saved.model is None or is_no_better:
        return plain
    reordered = runner.analysed(saved.run, lambda run: _best(run, rubric, [out_of_order(plain.run, run)]))
    # The saved order explains what top to bottom left in doubt.
    return reordered if reordered.tally.earned >= plain.tally.earned else plain


def _best(run: Run, rubric: Rubric, also: Sequence[Observation] = ()) -> Assessment:
    """The most prominent candidate comes first, and the first of equals wins."""
    candidates: Sequence[TreeModel | None] = run.candidates(rubric.task) or [None]
    best = None
    for model in metered(candidates):
        observations = [*run.observations(model, rubric.task), *also]
        observations += _custom_observations(run, model, rubric, observations)
        pairs = priced(observations, rubric.file, is_blank=not run.notebook.code_cells)
        assessment = Assessment(run, model, pairs, tally([price for _, price in pairs], terms_of(rubric.file)))
        if best is None or assessment.worth > best.worth:
            best = assessment
        if not any(charge.lost or charge.pending for charge in assessment.tally.charges.values()):
            break
    assert best
    return best


def _custom_observations(
    run: Run, model: TreeModel | None, rubric: Rubric, found: list[Observation]
) -> list[Observation]:
    if not rubric.checks:
        return []
    work = Work(run.notebook, run.evidence, tree_summary(model, run) if model else None, metric_summaries(run))
    applicable = {
        name: check for name, check in rubric.checks.items() if model or not rubric.file.criteria[name].needs_tree
    }
    problems = list(filter(None, (run_check(name, check, work) for name, check in applicable.items())))
    if run.is_abridged or any(has_trait(observation.might_be, Trait.LEAVES_NO_MODEL) for observation in found):
        # The checks saw only a part of the work.
        return [problem if problem.might_be else as_unchecked(problem) for problem in problems]
    return problems
