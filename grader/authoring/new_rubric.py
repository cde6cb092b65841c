"""Writes a rubric from what a solution was seen to do."""

import json
import math
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.analysis.own_fits.located import OwnData
from grader.analysis.own_fits.recorded import Recorded
from grader.analysis.questions.parts import Expected
from grader.analysis.questions.solution import answers_in
from grader.analysis.questions.work import Work
from grader.analysis.run import Run
from grader.authoring import criteria, model_rubric, parts
from grader.authoring.assignment_text import AssignmentText
from grader.authoring.criteria import Draft
from grader.authoring.data_search import find_data, name_for_own_data
from grader.authoring.handout import handout, title_of
from grader.authoring.own_solution import find_own_fit, may_be_by_hand, properties_of
from grader.authoring.refusals import (
    failures_in,
    finding_text,
    nothing_to_check,
    require_a_sound_model,
    require_a_whole_run,
)
from grader.authoring.solution import account_of, answers_of, presented_models
from grader.authoring.templating import render, require_empty
from grader.authoring.validation import Validation, validate_rubric
from grader.codes import Trait, has_trait
from grader.errors import Message, UnreadableError, UsageError, with_text
from grader.evidence import Evidence, Timing
from grader.execution.executors import CachingExecutor, Executor
from grader.execution.filenames import TABLES, closest_name, extension
from grader.execution.job import CELL_SECONDS, LONG_CELL_SECONDS, LONG_NOTEBOOK_SECONDS, NOTEBOOK_SECONDS, Recording
from grader.intake.notebook_file import read_notebook
from grader.intake.own_files import files_beside, files_named, named_without_class_lists, offered_files
from grader.intake.shared_files import find_shared_files, read_shared_files
from grader.intake.tables import read_data, require_within_limits
from grader.notebook import Notebook
from grader.observations import Observation
from grader.part_kinds import Freedom
from grader.pipeline.notebook.answer_key import SOLUTION_LIMITS, WRITTEN_FILES, unusable_solution, work_of
from grader.pipeline.notebook.running import Runner
from grader.pipeline.notebook.setup import with_overrides, with_solution_cache
from grader.questions import questions_set_in
from grader.rubric.loading import FILE_NAME, OWN_FOLDER, load_rubric
from grader.storage import write_whole

HANDOUT = "handout.ipynb"
_TIMES_THE_SOLUTION = 5
"""Students search more widely, and the grading machine may be slower."""
_MOST_DRAFTS = 3
_LOADS_WITHOUT_A_FILE_NAME = ("fetch_", "gdown")
# With one of these, the solution is no model for students to follow.
_GRAVE = (*model_rubric.UNSOUND, "out-of-order")


@dataclass(frozen=True)
class Choices:
    """The options of `grader new`."""

    data: Sequence[Path]
    free: Collection[str]
    limits: Mapping[str, float]
    truth: Path | None = None
    pass_score: str | None = None


@dataclass(frozen=True)
class _Plan:
    template: str
    values: dict[str, Any]
    drafts: list[Draft]
    account: list[str]
    unchecked: list[str]
    tables: dict[str, bytes]
    """The rubric's own table, if it has one."""


def write_rubric(
    folder: Path, solution: Path, choices: Choices, executor: Executor, progress: Callable[[str], None]
) -> tuple[Path, list[str]]:
    """The rubric's file, and an account of what it checks and what it cannot.

    The lines that the instructor must act on are `Message`s, whose ids start with `account-`.
    Raises UsageError, and writes nothing, unless the solution gets full marks under that rubric.
    """
    require_empty(folder)
    try:
        notebook = read_notebook(solution)
    except UnreadableError as error:
        raise unusable_solution(solution, error) from None
    free, pass_score = (
        criteria.freedoms(choices.free, questions_set_in(notebook)),
        parts.parsed_pass_score(choices.pass_score),
    )
    if pass_score and not choices.truth:
        raise UsageError(
            Message(
                "--pass-score is for a file of predictions, so it needs --truth with their labels.",
                "pass-score-needs-truth",
            )
        )
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        # The first `check` then need not run the solution again.
        cached = CachingExecutor(with_solution_cache(executor), Path(scratch, "runs"))
        runner = Runner(executor, with_overrides(SOLUTION_LIMITS, choices.limits), None)
        progress(Message("Running the solution…", "step-running"))
        run, files = _run_solution(solution, notebook, choices, runner)
        work = work_of(notebook, run.evidence)
        answers = answers_in(work)
        plan = _plan_for_own_code(run, work, free, files, runner) or _plan(solution, run, work, answers, free, files)
        contents = files | plan.tables | {f"reference/{solution.stem}.ipynb": solution.read_bytes()}
        account = plan.account
        if truth := choices.truth:
            contents[f"truth/{truth.name}"] = truth.read_bytes()
            account = [*account, parts.add_truth(plan.drafts, truth, f"truth/{truth.name}", pass_score)]
        parts.mark_chance(plan.drafts, work, runner, files)
        parts.add_samples(plan.drafts, work, replace(runner, executor=cached), files, progress)
        seconds = _seconds(run.evidence)
        values: dict[str, Any] = plan.values | {
            "name": _name_of(folder),
            "title": title_of(notebook, work.sections) or _name_of(folder),
            "solution": solution.name,
            "extra_files": [name for name in files if name not in plan.tables],
            "seconds": seconds,
            "limits": _time_limits(seconds) | dict(choices.limits),
            "drafts": plan.drafts,
            "keys_of": parts.keys_of,
            "checked_by": parts.checked_by,
        }
        progress(Message("Grading the solution by its rubric…", "step-grading"))
        rubric, validation, waived = _draft_that_the_solution_passes(
            plan.template, values, contents, cached, Path(scratch)
        )
    for file_name, content in contents.items():
        write_whole(folder / file_name, content)
    write_whole(folder / HANDOUT, handout(notebook, work.sections, answers))
    write_whole(folder / FILE_NAME, rubric)
    heading = "Questions:" if work.sections else "Further steps:" if plan.tables else "Steps:"
    return folder / FILE_NAME, [
        *account,
        *([heading] if any(one.points for one in plan.drafts) else []),
        *parts.account_of_parts(plan.drafts),
        *_account_of_unchecked(plan.unchecked),
        *parts.account_of_extras(plan.drafts),
        *_account_of_waived(waived),
        f"Data files, for every notebook and the kit: {', '.join([*plan.tables, *values['extra_files']]) or 'none'}",
        f"Handout, with the questions and no code: {folder / HANDOUT}. Read it through before you hand it out.",
        *validation.lines,
    ]


def _account_of_unchecked(lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield Message("Not checked (a manual criterion can cover these):", "account-not-checked")
    yield from (with_text(line, f"  - {line}") for line in lines)


def _account_of_waived(waived: Sequence[Observation]) -> Iterator[str]:
    if waived:
        yield Message("Not charged, since the solution itself would lose points for it:", "account-not-charged")
    for one in waived:
        finding = finding_text(one)
        text = f"  - {one.mistake}, in cell {one.cell}: {finding['en']}"
        yield Message(text, "account-not-charged-finding", cell=one.cell or 0, finding=finding)


def _plan(
    solution: Path,
    run: Run,
    work: Work,
    answers: list[Expected],
    free: Mapping[str, list[Freedom]],
    files: Mapping[str, bytes],
) -> _Plan:
    everywhere, plain = free.get("", []), {"lost_with": ()}
    if work.sections:
        require_a_whole_run(run, solution, work)
        drafts, skipped = criteria.by_question(work, answers, free)
        unchecked = list(parts.drop_unmet(drafts, work))
        unchecked += [
            Message(f"{title}: it shows and makes nothing.", "account-not-checked-question", title=title)
            for title in skipped
        ]
        if not drafts:
            raise nothing_to_check(solution)
        return _Plan("questions.toml.j2", plain, drafts, [], [*unchecked, *failures_in(run)], {})
    require_a_sound_model(run, solution)
    if plan := _plan_for_a_model(solution, run, work, answers, everywhere, files):
        return plan
    require_a_whole_run(run, solution, work)
    drafts = criteria.by_step(work, answers, everywhere)
    unchecked = list(parts.drop_unmet(drafts, work))
    if not (drafts := [draft for draft in drafts if draft.answers]):
        raise nothing_to_check(solution)
    criteria.share_out(drafts, 100)
    parts.add_floors(drafts, work)
    return _Plan("questions.toml.j2", plain, drafts, [], [*unchecked, *failures_in(run)], {})


def _plan_for_own_code(
    run: Run, work: Work, free: Mapping[str, list[Freedom]], files: Mapping[str, bytes], runner: Runner
) -> _Plan | None:
    """None unless the solution has no questions, and a fit by hand that can be verified on data that stays the same."""
    if work.sections or not may_be_by_hand(run.evidence) or run.incidents.blockages:
        return None
    recording = replace(runner, recording=Recording(values=True, comparisons=True))
    if not (own := find_own_fit(run, recording.plainly(run.notebook, files), files)):
        return None
    found, answer = own[0], replace(own[1], text=AssignmentText.of(work.notebook))
    if found.source.name == name_for_own_data(files) and not run.evidence.reads and "rand" in work.code:
        again = Recorded(recording.plainly(run.notebook, files, seed=1))
        if OwnData(again, found.matched.dataset).entered_at is None:
            return None
    everywhere = free.get("", [])
    values = model_rubric.template_values(found, [answer], everywhere)
    values |= {"is_drawn": answer.is_drawn, "properties": properties_of(answer, is_any_model="model" in everywhere)}
    values |= {"points": model_rubric.model_points(values, 100), "lost_with": model_rubric.UNSOUND}
    seen, lacking = account_of([answer])
    seen += [
        f"  - required: {key} = {json.dumps(value)} ({meaning})"
        for key, (value, meaning) in values["properties"].items()
    ]
    return _Plan("rubric.toml.j2", values, [], seen, lacking, {found.source.name: found.source.content})


def _plan_for_a_model(
    solution: Path, run: Run, work: Work, answers: list[Expected], free: list[Freedom], files: Mapping[str, bytes]
) -> _Plan | None:
    """None unless the solution's model was fitted on a table that can be found as it was loaded."""
    main = next(iter(presented_models(run)), None)
    if main is None or (found := find_data(main, run.evidence, files)) is None:
        return None
    if not (models := answers_of(run, main, found.matched.dataset, is_any_model="model" in free)):
        raise UsageError(
            Message(
                f"In {solution}, the model of cell {main.fit.cell} has its target among its features.",
                "solution-target-leak",
                cell=str(main.fit.cell),
            )
        )
    models = [replace(one, text=AssignmentText.of(work.notebook)) for one in models]
    values = model_rubric.template_values(found, models, free)
    drafts = criteria.by_step(work, answers, free, models)
    unchecked = list(parts.drop_unmet(drafts, work))
    drafts = [draft for draft in drafts if draft.answers]
    criteria.share_out(drafts, others := model_rubric.points_for_other_steps(sum(one.is_asked for one in drafts)))
    values["is_drawn"] = any(one.is_drawn for one in models) and not any(
        answer.kind == "plot" and answer.claims for draft in drafts for answer in draft.answers
    )
    values |= {"points": model_rubric.model_points(values, 100 - others), "lost_with": model_rubric.UNSOUND}
    seen, lacking = account_of(models)
    return _Plan(
        "rubric.toml.j2", values, drafts, seen, [*unchecked, *lacking], {found.source.name: found.source.content}
    )


def _run_solution(solution: Path, notebook: Notebook, choices: Choices, runner: Runner) -> tuple[Run, dict[str, bytes]]:
    """With the files to copy. Those end up in the students' kit, so a folder gives only what the solution reads."""
    beside = named_without_class_lists(notebook, files_beside(solution.resolve(), solution.stem))
    given = [path for path in choices.data if path.is_file()]
    in_folders = {
        name: path
        for name, path in find_shared_files(choices.data).paths.items()
        if path.resolve() not in beside.values()
    }
    wanted = files_named(notebook, in_folders | beside)
    for path in wanted.values():
        if path.suffix.casefold() in TABLES:
            require_within_limits(path)  # The notebook's process is still warming up, so parsing now costs no time.
    files = offered_files(notebook, read_shared_files(given), wanted)
    offered = read_shared_files(list((in_folders | beside).values())) | files if _names_no_file(notebook) else files
    text = "\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")
    functions: dict[str, list[str]] = {name: [] for name in criteria.named_functions(text, notebook.code)}
    has_questions = bool(questions_set_in(notebook))
    recording = Recording(answers=True, contents=has_questions, functions=functions, files=WRITTEN_FILES)
    run = replace(runner, surveys_data=True, recording=recording).top_to_bottom(notebook, offered)
    read = {closest_name(note.subject, files) for note in run.evidence.reads}
    # Any word in quotes, such as the "log" of an axis, may happen to be the name of a file.
    files = {name: content for name, content in files.items() if extension(name) or name in read or name not in wanted}
    downloaded = (closest_name(note.subject, offered) for note in run.evidence.notes("downloaded"))
    files |= {name: offered[name] for name in downloaded if name}
    for name in (name for name in files if choices.truth and files[name] == read_data(choices.truth)):
        raise UsageError(
            Message(
                f"{name} holds the labels of --truth, and no notebook may get those. Leave it out of --data, and "
                "remove the lines of the solution that name it.",
                "truth-among-data",
                file=name,
            )
        )
    return run, files


def _names_no_file(notebook: Notebook) -> bool:
    return any(call in notebook.code for call in _LOADS_WITHOUT_A_FILE_NAME)


def _draft_that_the_solution_passes(
    template: str, values: dict[str, Any], contents: Mapping[str, bytes], executor: Executor, scratch: Path
) -> tuple[str, Validation, list[Observation]]:
    """Students are not held to more than the solution does, so a lesser fault that it has is waived for all."""
    waived: dict[str, Observation] = {}
    draft = scratch / "rubric"
    for file_name, content in contents.items():
        write_whole(draft / file_name, content)
    for _ in range(_MOST_DRAFTS):
        rubric = render(template, waived=waived, **values)
        write_whole(draft / FILE_NAME, rubric)
        validation = validate_rubric(load_rubric(draft), executor, tries_omissions=False)
        if validation.is_valid:
            return rubric, validation, list(waived.values())
        if any(map(_is_grave, validation.shortfalls)):
            break
        waived |= {shortfall.mistake: shortfall for shortfall in validation.shortfalls}
    raise UsageError(_fails_its_own_rubric(validation))


def _fails_its_own_rubric(validation: Validation) -> Message:
    """The terminal lists every finding, and a page names the gravest."""
    text = "\n".join(["No rubric was written, since its own solution would fail it.", *validation.lines[1:-1]])
    if not validation.shortfalls:
        return Message(text, "solution-model-invalid")
    gravest = max(validation.shortfalls, key=_is_grave)
    return Message(text, "solution-fails-rubric", cell=gravest.cell or 0, finding=finding_text(gravest))


def _is_grave(shortfall: Observation) -> bool:
    traits = (Trait.LEAVES_NO_MODEL, Trait.STOPS_A_CELL)
    return shortfall.mistake in _GRAVE or any(has_trait(shortfall.mistake, trait) for trait in traits)


def _seconds(evidence: Evidence) -> list[float]:
    return [event.seconds for event in evidence.events if isinstance(event, Timing)] or [0]


def _time_limits(seconds: list[float]) -> dict[str, float]:
    """None for a quick solution: a limit that is set would also hold for a slow cell that is known to finish."""
    cell, notebook = (_TIMES_THE_SOLUTION * used for used in (max(seconds), sum(seconds)))
    if cell <= CELL_SECONDS and notebook <= NOTEBOOK_SECONDS:
        return {}
    return {
        "cell_seconds": max(LONG_CELL_SECONDS, 60 * math.ceil(cell / 60)),
        "notebook_seconds": max(LONG_NOTEBOOK_SECONDS, 60 * math.ceil(notebook / 60)),
    }


def _name_of(folder: Path) -> str:
    """A folder that is only called `rubric` lies in its assignment's."""
    folder = folder.resolve()
    return (folder.parent.name if folder.name == OWN_FOLDER else "") or folder.name
