"""Why a run has no model on the assignment's data, and whether that is the student's doing."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from grader.analysis.answers.handwritten import handwritten
from grader.analysis.checks.context import Context
from grader.analysis.checks.data.typed_values import typed_numbers
from grader.analysis.checks.execution.incidents import Blockage
from grader.analysis.datasets.dataset import MOST
from grader.analysis.models import Model
from grader.analysis.notebook.announcements import section_of
from grader.analysis.notebook.code import code_of
from grader.evidence import Drawing, Fit, Note, Prediction
from grader.families.registry import FAMILIES
from grader.notebook import Cell
from grader.observations import Detail, Observation, as_suspected, unchecked
from grader.text import in_every_language, number_text
from grader.words import worded

_SHORTEST_TELLING_NAME = 3
_BOOSTING = ("xgboost", "lightgbm", "catboost")
FITTING_CALLS = frozenset({"fit", "fit_predict", "polyfit", "lstsq", "linregress", "cross_val_score", "cross_validate"})
_READS_A_FILE = ("read_", "upload", "loadtxt", "genfromtxt")
_LOADS_DATA = (*_READS_A_FILE, "load", "fetch", "get_data", "open")
_WAITS_FOR_A_CLICK = frozenset({"interact_manual", "on_click", "observe"})


def unrecorded_fit(context: Context) -> Note | None:
    """A failure of the probe's own that may have hidden the model."""
    for note in context.evidence.notes("unrecorded"):
        may_be_a_fit = note.subject.rpartition(".")[2] in ("", *FITTING_CALLS)
        if may_be_a_fit and not context.notebook.cell(note.cell).saved.failed:
            return note
    return None


def _calls_any(cell: Cell, prefixes: tuple[str, ...]) -> bool:
    return any(call.startswith(prefixes) for call in code_of(cell.source).calls) or "%run" in cell.source


@dataclass(frozen=True)
class MissingModel:
    context: Context
    has_saved_tree: bool
    """The saved outputs show a tree that this run did not draw."""

    def observation(self) -> Observation:
        if self._has_the_data and (excuse := self._excuse()):
            return excuse
        if (attempt := self.context.attempt) and not self._blocked_fit:
            return attempt
        accepted = (model for model in self._models if model.is_accepted_by(self.context.task))
        on_other_data = [model for model in accepted if not model.is_on_lecture_data and not model.match]
        mistake = self._mistake(on_other_data)
        tried_the_library = mistake.variant not in ("", "lecture", "unfinished") or mistake.code == "wrong-estimator"
        is_only_a_helper = mistake.variant == "other-data" and not on_other_data[-1].fit.kinds
        must_be_plain = (tried_the_library and not is_only_a_helper) or any(model.match for model in self._models)
        if by_hand := handwritten(self.context, self._data_from, must_be_plain=must_be_plain):
            return by_hand
        if on_other_data and self._may_be_the_assignments(on_other_data[-1]):
            return self._unchecked(on_other_data[-1].fit.cell, "unrecognised")
        return as_suspected(mistake) if self._is_in_doubt(mistake) else mistake

    @cached_property
    def _models(self) -> list[Model]:
        return [model for model in self.context.models.values() if not model.fit.stands_for_folds or model.match]

    def _unchecked(self, cell: int | None, variant: str) -> Observation:
        return unchecked("model-unchecked", "no-model", cell, variant)

    def _excuse(self) -> Observation | None:
        """What kept the grader from seeing a model that the student's own run had."""
        blockage, notebook, task = self._blocked_fit, self.context.notebook, self.context.task
        if self.has_saved_tree and not blockage:  # It may be fitted in a helper, whose code the run never saw.
            blockage = next((candidate for candidate in self.context.incidents.blockages if candidate.is_excused), None)
        if blockage and blockage.is_excused and (self._makes_the_model or self.has_saved_tree):
            found = self._unchecked(blockage.cause.cell, "limit" if blockage.cause.is_suspected else "")
            return replace(found, caused_by=blockage.cause)
        takes_boosting = not task.estimators or any(
            name.startswith(("ensemble", "XGB", "LGBM")) for name in task.estimators
        )
        for stood_in in self.context.evidence.notes("stood-in") if takes_boosting else ():
            if stood_in.subject in _BOOSTING and notebook.cell(stood_in.cell).saved.ran_cleanly:
                return self._unchecked(stood_in.cell, "")
        note = unrecorded_fit(self.context)
        if note and self._makes_the_model and notebook.cell(note.cell).saved.ran_cleanly:
            return self._unchecked(note.cell, "unrecorded")
        for cell in notebook.code_cells if self._makes_the_model else ():
            if cell.saved.ran_cleanly and _WAITS_FOR_A_CLICK & code_of(cell.source).names:
                return self._unchecked(cell.number, "click")
        for cell in notebook.code_cells if self._makes_the_model or not task.estimators else ():
            if cell.saved.ran_cleanly and "partial_fit" in code_of(cell.source).calls:
                return self._unchecked(cell.number, "unrecognised")
        return None

    def _mistake(self, on_other_data: list[Model]) -> Observation:
        others = [model for model in self._models if model.match and not model.is_asked_for]
        blockage = self._blocked_fit
        if others and not (blockage and self._makes_the_model):
            return self._other_estimator(others[-1])
        if blockage and not blockage.is_excused:
            variant = "not-run" if blockage.cause.free else "blocked"
            return Observation("no-model", blockage.cause.cell, variant=variant, caused_by=blockage.cause)
        if on_other_data:
            last = on_other_data[-1]
            for use in self.context.evidence.predictions:  # It is asked about all the assignment's rows, unrefitted.
                is_asked = use.fit == last.fit.id and use.cell > last.fit.cell
                if is_asked and len(use.labels) == self.context.task.dataset.size != last.table.size:
                    details = {"fit": str(last.fit.cell), "line": use.site.line}
                    return Observation("no-model", use.cell, details, "not-refitted")
            return Observation("no-model", last.fit.cell, {"rows": str(last.table.size)}, "other-data")
        of_lecture = [model for model in self._models if model.is_on_lecture_data]
        if of_lecture and not any(model.match for model in self._models):
            return self._not_refitted(of_lecture[-1])
        return Observation("no-model", details={"wanted": self._wanted})

    @property
    def _wanted(self) -> Detail:
        task = self.context.task
        families = [FAMILIES[name].title if name in FAMILIES else in_every_language(name) for name in task.estimators]
        return families or worded(f"wanted-{task.dataset.problem}")

    def _other_estimator(self, model: Model) -> Observation:
        details: dict[str, Detail] = {"estimator": model.fit.estimator, "wanted": self._wanted}
        return Observation("wrong-estimator", model.fit.cell, details, "any")

    def _not_refitted(self, lecture_model: Model) -> Observation:
        """The lecture's cells are right as they are. The call is missing where the new data meets the old model."""
        fit, notebook, evidence = lecture_model.fit, self.context.notebook, self.context.evidence
        if section_of(notebook, fit.cell) == "assignment":
            return Observation("no-model", fit.cell, {"line": fit.site.line}, "stale")
        later = [cell for cell in notebook.code_cells if cell.number > fit.cell]
        data_in = next((cell.number for cell in later if self._brings_the_data(cell.source)), None)
        if data_in is None:
            data_in = next((cell.number for cell in later if section_of(notebook, cell.number) == "assignment"), None)
        if data_in is None:  # It may have been entered above the lecture's last fit.
            entered = next((cell.number for cell in notebook.code_cells if self._holds_the_values(cell.source)), None)
            return Observation("no-model", entered, variant="lecture")
        uses: list[Drawing | Prediction] = [*evidence.drawings, *evidence.predictions]
        stale = sorted((use for use in uses if use.fit == fit.id and use.cell >= data_in), key=lambda use: use.step)
        if not stale:
            return Observation("no-model", later[-1].number, variant="unfinished")
        details = {"fit": str(fit.cell), "line": stale[0].site.line}
        return Observation("no-model", stale[0].cell, details, "not-refitted")

    def _brings_the_data(self, code: str) -> bool:
        target = self.context.task.dataset.target.name
        return self._holds_the_values(code) or (_is_telling(target) and target in code)

    @cached_property
    def _data_from(self) -> int | None:
        """A file that is read may be the lecture's, where it has one."""
        has_lecture = self.context.task.lecture or self.context.task.lecture_columns
        for cell in self.context.notebook.code_cells:
            is_loaded = _calls_any(cell, _LOADS_DATA)
            if self._brings_the_data(cell.source) or (is_loaded and not has_lecture):
                return cell.number
        return None

    def _is_in_doubt(self, mistake: Observation) -> bool:
        if mistake.variant == "other-data":
            fit = [model.fit for model in self._models if model.fit.cell == mistake.cell][-1]
            has_the_data = (
                self._shows_the_values or self._any_cell_calls(_READS_A_FILE)
            ) and not self._has_loaded_labels(fit)
            return has_the_data and self.context.notebook.cell(mistake.cell or 1).saved.ran_cleanly
        blockage = self._blocked_fit
        fitted_on_colab = mistake.variant == "blocked" and blockage is not None and blockage.ran_on_colab
        # A recursion that did not run here may grow a tree by hand.
        ran = (code_of(cell.source) for cell in self.context.notebook.code_cells if cell.saved.ran_cleanly)
        return self._has_the_data and (
            self.has_saved_tree or fitted_on_colab or any(code.has_recursion for code in ran)
        )

    def _may_be_the_assignments(self, model: Model) -> bool:
        """Shuffling and recoding can hide a table. It was typed in or loaded earlier, and this one could be a part."""
        task, above, fit = self.context.task, self.context.notebook.cells[: model.fit.cell], model.fit
        dataset, counts = task.dataset, Counter(fit.labels)
        if fit.feature_columns is None:
            was_loaded = any(_calls_any(cell, _LOADS_DATA) for cell in above)
        else:
            was_loaded = any(table > 0 for table, _ in fit.feature_columns) or bool(
                self.context.evidence.reads and not self._has_loaded_labels(fit)
            )
        has_its_classes = dataset.problem != "classification" or len(counts) == len(dataset.target.levels)
        fits_inside = 1 / 3 <= counts.total() / dataset.size <= (1 if was_loaded and not fit.is_oversampled else 2)
        was_brought = was_loaded or self._holds_the_values("\n".join(cell.source for cell in above))
        return was_brought and has_its_classes and fits_inside and not above[-1].saved.failed

    @staticmethod
    def _has_loaded_labels(fit: Fit) -> bool:
        """Its labels come from a file while its features do not, so those are something else, such as noise."""
        is_loaded = [any(table > 0 for table, _ in side or ()) for side in (fit.feature_columns, fit.label_columns)]
        return is_loaded == [False, True] and fit.feature_columns is not None

    @cached_property
    def _blocked_fit(self) -> Blockage | None:
        return self.context.incidents.blocking(FITTING_CALLS)

    @cached_property
    def _makes_the_model(self) -> bool:
        """Whether the code, run or not, fits something and uses a class that the task names."""
        codes = [code_of(cell.source) for cell in self.context.notebook.code_cells]
        classes = [name.removesuffix("Classifier") for name in self.context.task.estimators]
        is_any = not classes or any(name in FAMILIES for name in classes)
        uses_one = is_any or any(own in name for code in codes for name in code.names for own in classes)
        return uses_one and any(code.calls & {*FITTING_CALLS, "partial_fit"} for code in codes)

    def _any_cell_calls(self, prefixes: tuple[str, ...]) -> bool:
        return any(_calls_any(cell, prefixes) for cell in self.context.notebook.code_cells)

    @cached_property
    def _code_and_outputs(self) -> str:
        return "\n".join(f"{cell.source}\n{cell.saved.text}" for cell in self.context.notebook.code_cells)

    @cached_property
    def _shows_the_values(self) -> bool:
        return self._holds_the_values(self._code_and_outputs) or any(model.match for model in self._models)

    @cached_property
    def _has_the_data(self) -> bool:
        """Whether anything suggests that the notebook got hold of the assignment's table."""
        dataset = self.context.task.dataset
        names = (column.name for column in (*dataset.attributes, dataset.target) if _is_telling(column.name))
        named = sum(name in self._code_and_outputs for name in names)
        return self._shows_the_values or named >= 2 or self._any_cell_calls(_LOADS_DATA)

    def _holds_the_values(self, text: str) -> bool:
        typed = typed_numbers(text)
        return sum(value in typed for value in self._values) > MOST * len(self._values)

    @cached_property
    def _values(self) -> list[str]:
        continuous = (one for one in self.context.task.dataset.without_a_target.attributes if not one.is_discrete)
        return [number_text(abs(value)) for attribute in continuous for value in attribute.distinct]


def _is_telling(name: str) -> bool:
    """Any notebook has an "x" and a "y"."""
    return len(name) >= _SHORTEST_TELLING_NAME or not name.isascii()
