"""Completes the parts of drafted criteria, and says in words what each one checks."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from grader.analysis.checks.execution.incidents import incidents
from grader.analysis.questions.files import passes, score_of
from grader.analysis.questions.grading import verdicts_on
from grader.analysis.questions.matches import is_telling
from grader.analysis.questions.parts import AskedPart, Expected, Truth
from grader.analysis.questions.solution import answers_in
from grader.analysis.questions.work import Work
from grader.authoring.criteria import Draft, what_it_is
from grader.authoring.model_rubric import floor_below
from grader.errors import Message, UsageError
from grader.execution.job import Recording, Sample
from grader.part_kinds import FILE_SCORES, SHOWN_KINDS
from grader.pipeline.notebook.answer_key import answer_for, labels_in
from grader.pipeline.notebook.running import Runner
from grader.rubric.schema import PartTable
from grader.text import as_number, listing, one_line, value_text
from grader.words import worded

_SAMPLES = (Sample(0.5, 1), Sample(0.25, 2), Sample(0.1, 3), Sample(0.25, 4))
_DRAWS = re.compile(r"random|sample\(|shuffle|split\(|\bmake_(?!pipeline|column|scorer)|tsne|pca")
_MOST_CLASSES = 20


def keys_of(draft: Draft, answer: Expected) -> dict[str, object]:
    """Those of its table in the rubric."""
    keys: dict[str, object] = {"kind": answer.kind}
    keys |= {"name": answer.name} if answer.name else {}
    keys |= {} if answer.kind in ("function", "file") else {"cell": answer.cell, "line": answer.line}
    has_colours = draft.asks_for_colours and any(series.colours > 1 for series in answer.series)
    return keys | ({"colours": True} if has_colours else {}) | draft.keys.get(id(answer), {})


def _asked(draft: Draft, answer: Expected) -> AskedPart:
    is_by_chance = "by_chance" in draft.keys.get(id(answer), {})
    return AskedPart(draft.id, 1, answer, frozenset(draft.free), is_by_chance=is_by_chance)


def drop_unmet(drafts: Sequence[Draft], work: Work) -> Iterator[str]:
    """Students are not held to a part that the solution's own answer would not pass. Yields a line for each."""
    parts = {_asked(draft, answer): draft for draft in drafts for answer in draft.answers}
    for part, verdict in verdicts_on(list(parts), work, incidents(work.evidence, work.notebook), {}).items():
        if verdict.outcome != "right":
            parts[part].answers = [one for one in parts[part].answers if one is not part.expected]
            answer = part.expected
            yield Message(
                f"The {answer.kind} of cell {answer.cell}, which the grader cannot compare: {answer.line}",
                "account-not-checked-answer",
                cell=str(answer.cell),
                line=answer.line,
            )


def mark_chance(drafts: Sequence[Draft], work: Work, runner: Runner, files: Mapping[str, bytes]) -> None:
    """Runs the solution with other random numbers. An answer that changes cannot be required as it is."""
    fixed = [(draft, one) for draft in drafts for one in draft.answers if not _asked(draft, one).is_free]
    fixed = [(draft, one) for draft, one in fixed if one.kind in (*SHOWN_KINDS, "plot", "split", "variable")]
    if not fixed or not (_DRAWS.search(work.code) or any(fit.by_chance for fit in work.evidence.all_fits)):
        return
    recording = Recording(answers=True, contents=any(one.kind == "variable" for _, one in fixed))
    evidence = replace(runner, recording=recording).plainly(work.notebook, files, seed=1)
    answers = answers_in(replace(work, evidence=evidence))
    for draft, answer in fixed:
        if not (other := _again(answer, answers)) or _numbers(other) != _numbers(answer):
            draft.keys.setdefault(id(answer), {})["by_chance"] = True


def _again(answer: Expected, answers: Sequence[Expected]) -> Expected | None:
    """The same line's answer in another run."""
    return answer_for(
        PartTable(
            kind=answer.kind, name=answer.name * (answer.kind == "plot"), line=answer.line, position=answer.position
        ),
        [one for one in answers if one.cell == answer.cell],
    )


def _numbers(answer: Expected) -> list[str]:
    numbers = [*answer.values, *(y for series in answer.series for y in sorted(series.y)), *np.ravel(answer.columns)]
    return [*answer.words, *(f"{number:.6g}" for number in numbers)]


def add_samples(
    drafts: Sequence[Draft], work: Work, runner: Runner, files: Mapping[str, bytes], progress: Callable[[str], None]
) -> None:
    """Gives each short answer a sample of the rows on which the solution answers otherwise."""
    wanting = [
        (draft, answer)
        for draft in drafts
        for answer in draft.answers
        if answer.kind in SHOWN_KINDS and not is_telling(answer) and not _asked(draft, answer).is_free
    ]
    for start in range(0, len(_SAMPLES), 2):
        if not wanting or work.counts_own_tables:
            return
        progress(
            Message("Trying other rows…", "step-other-rows")
            if start
            else Message("Trying fewer rows, to tell short answers from coincidences…", "step-fewer-rows")
        )
        samples = _SAMPLES[start : start + 2]
        with ThreadPoolExecutor(2) as pool:
            runs = list(pool.map(lambda sample: runner.plainly(work.notebook, files, sample), samples))
        for sample, evidence in zip(samples, runs, strict=True):
            answers = answers_in(replace(work, evidence=evidence))
            for draft, answer in wanting:
                other = _again(answer, answers)
                if (
                    other
                    and {*other.values, *other.words} - {*answer.values, *answer.words}
                    and not _has_its_sample(draft, answer)
                ):
                    draft.keys.setdefault(id(answer), {})["sample"] = {"rows": sample.share, "seed": sample.seed}
        wanting = [pair for pair in wanting if not _has_its_sample(*pair)]


def _has_its_sample(draft: Draft, answer: Expected) -> bool:
    return "sample" in draft.keys.get(id(answer), {})


def add_floors(drafts: Sequence[Draft], work: Work) -> None:
    """A model that has not learned earns nothing for its test score."""
    for draft in (one for one in drafts if "columns" not in one.free and one.answers[0].kind == "number"):
        answer = draft.answers[0]
        for claim in (one for one in answer.claims if one.name in ("accuracy", "r2") and one.scope != "training"):
            results = work.results.named(claim.name)
            shown = [one for one in results if one.is_usual and np.isclose(one.values[0], answer.values[0])]
            labels = shown[0].fit.labels if shown else []
            guessing = max(Counter(labels).values(), default=0) / max(len(labels), 1) * (claim.name == "accuracy")
            rows = len(labels) // 4 + 1  # About as many are usually tested.
            if shown and (floor := floor_below(answer.values[0], guessing, rows, is_any_model="model" in draft.free)):
                draft.keys.setdefault(id(answer), {})["floor"] = floor


def parsed_pass_score(option: str | None) -> tuple[str, float] | None:
    if option is None:
        return None
    metric, _, value = (part.strip().casefold() for part in option.partition("="))
    number = as_number(value.removesuffix("%"))
    if metric not in FILE_SCORES or number is None:
        raise UsageError(
            Message(
                f"--pass-score {option}: write METRIC=VALUE, as in accuracy=0.75, "
                f"with one of: {', '.join(FILE_SCORES)}.",
                "pass-score-invalid",
                metrics=FILE_SCORES,
            )
        )
    return metric, number / 100 if value.endswith("%") else number


def add_truth(drafts: Sequence[Draft], truth: Path, copy: str, pass_score: tuple[str, float] | None) -> str:
    """Returns a line on how the solution does. Raises UsageError if it writes no file for those labels, or fails."""
    written = [(draft, answer) for draft in drafts for answer in draft.answers if answer.kind == "file"]
    if not written:
        raise UsageError(
            Message(
                "--truth holds the labels for a CSV file that the solution writes, and it writes none.", "truth-no-file"
            )
        )
    draft, file = written[-1]
    labels, predicted = labels_in(truth, file), [row[-1] for row in file.table[1:]]
    true = [labels[row[0]] for row in file.table[1:]]
    has_classes = len(set(true)) <= _MOST_CLASSES
    if has_classes and set(predicted).isdisjoint(true) and None in map(as_number, [*predicted, *true]):
        own, others = (listing(sorted(set(one)), 5) for one in (predicted, true))
        raise UsageError(
            Message(
                f"{truth} has the labels {others}, but the solution's {file.name} has {own}.",
                "truth-other-labels",
                file=truth,
                labels=others,
                written=file.name,
                own=own,
            )
        )
    metric = (
        pass_score[0]
        if pass_score
        else "r2"
        if not has_classes
        else "accuracy"
        if set(predicted) <= set(true)
        else "auc"
    )
    score = score_of(metric, true, predicted)
    guessing = {"accuracy": max(Counter(true).values()) / len(true), "auc": 0.5}.get(metric, 0)
    least = (
        pass_score[1] if pass_score else math.floor(100 * (guessing + score) / 2) / 100 if math.isfinite(score) else 0
    )
    if not passes(score, Truth(labels, metric, least)):
        raise UsageError(_does_not_pass(file.name, metric, score, least))
    draft.keys[id(file)] = {"truth": copy, "pass_score": {metric: least}}
    line = Message(
        f"The solution's {file.name} has {metric} {value_text(score)} on the hidden labels, and {least:g} passes.",
        "account-hidden-labels",
        written=file.name,
        metric=metric,
        score=value_text(score),
        least=f"{least:g}",
    )
    if metric in ("accuracy", "auc", "r2") and least <= guessing:
        text = f"{line} So does one value for every row, which scores {value_text(guessing)}."
        return Message(text, "account-hidden-labels-too-easy", result=line, guessing=value_text(guessing))
    return line


def _does_not_pass(name: str, metric: str, score: float, least: float) -> Message:
    outcome = f"so it would not pass {metric}={least:g} itself."
    if not math.isfinite(score):
        text = f"The solution's {name} has values that do not suit that metric, {outcome}"
        return Message(text, "pass-score-unsuited", written=name, metric=metric)
    text = f"The solution's {name} reaches {value_text(score)}, {outcome}"
    return Message(
        text, "pass-score-not-reached", written=name, metric=metric, score=value_text(score), least=f"{least:g}"
    )


def checked_by(draft: Draft, answer: Expected) -> str:
    """For the instructor."""
    return one_line(_shown(draft, answer) if answer.kind in (*SHOWN_KINDS, "plot") else _done(draft, answer))


def _shown(draft: Draft, answer: Expected) -> str:
    is_free, is_a_plot = _asked(draft, answer).is_free, answer.kind == "plot"
    what = worded(f"plot-form.{answer.form}")["en"].lower() if is_a_plot else answer.text
    if is_free and answer.claims:
        meanings = ("the best setting by " * bool(one.picks) + what_it_is(one)["en"] for one in answer.claims)
        verb = "draws" if is_a_plot else "shows"
        return f"{verb} {'; '.join(dict.fromkeys(meanings))}, worked out again for the student's own model"
    if is_free or answer.form in ("other", "tree"):
        return f"makes something like this from the data or a model (its values are not checked): {what}"
    keys = draft.keys.get(id(answer), {})
    is_bare = not re.search(r"[^\W\d]", what)
    source = f" (from {answer.line})" * is_bare
    if is_a_plot:
        which = answer.name or "its last line" * ("picks" in keys)
        return f"draws the same data as your {what}" + f" ({which})" * bool(which)
    also = ", or its p-value alone" * (keys.get("picks") == "p-value")
    also += ", or gets right what is computed from it" * ("working" in keys)
    also += ", or another of these alternatives" * ("either" in keys)
    return f"shows {what}{source}{also}"


def _done(draft: Draft, answer: Expected) -> str:
    tried = ", ".join(name for claim in answer.claims for name in claim.tried)
    return {
        "function": f"{answer.name}() returns what yours does, for the arguments tried ({len(answer.calls)})",
        "file": f"writes {answer.name} with {listing((answer.table or [[]])[0], 6)} and {len(answer.table) - 1} rows",
        "split": "holds rows out" if "settings" in draft.free else f"splits the rows as in cell {answer.cell}",
        "preparation": f"gives a model {'scaled' if answer.form == 'scaler' else answer.form} columns",
        "model": "fits a model" if "model" in draft.free else f"fits {answer.name}",
        "experiment": f"tries several values of {tried}",
        "sequence": f"prints {answer.text}, worked out and not typed in",
        "variable": f"makes a variable with the values of {answer.name}, under any name",
    }[answer.kind]


def account_of_parts(drafts: Sequence[Draft]) -> Iterator[str]:
    for draft in (draft for draft in drafts if draft.is_asked):
        free = [
            {"settings": "seed and settings"}.get(one, one)
            for one in draft.free
            if one != "seed" or "settings" not in draft.free
        ]
        choice = (
            f" Students choose the {', the '.join(free)}."
            if free and any(one.may_vary for one in draft.answers)
            else ""
        )
        title = one_line(draft.title["en"])
        stop = "." * bool(choice and not title.endswith((".", "?", "。", "？")))
        yield f"  {draft.id} ({draft.points:g} points): {title}{stop}{choice}"
        yield from (f"    - {checked_by(draft, answer)}" for answer in draft.answers)
        yield from (f"    (not asked for, so not required: {one_line(one.line)})" for one in draft.on_the_side)
        yield from () if draft.answers else ["    - you mark it in `grader review`"]


def account_of_extras(drafts: Sequence[Draft]) -> Iterator[str]:
    if extras := [draft for draft in drafts if not draft.is_asked]:
        yield Message(
            "Written with 0 points, since the solution's text does not ask for them. Give one points to require it:",
            "account-not-asked",
        )
        for one in extras:
            cell = str(one.answers[0].cell)
            text = f"  - {one.id}: {one_line(one.title['en'])}, in cell {cell}"
            yield Message(text, "account-not-asked-step", title=one.title, cell=cell)
