"""Which of a solution's answers count, and for what: one criterion for each question, or else for each step."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grader.analysis.questions import metrics
from grader.analysis.questions.choices import is_working_for
from grader.analysis.questions.parts import Claim, Expected
from grader.analysis.questions.work import Work
from grader.authoring.assignment_text import (
    SIZES,
    AssignmentText,
    asks_for_one_line,
    asks_only_for_a_change,
    asks_only_for_a_p_value,
    end_asked_for,
    ends_with_a_change,
    is_spelled_out,
    mentions_a_plot,
    mentions_a_split,
)
from grader.authoring.handout import question_text
from grader.authoring.side_outputs import SideOutputs
from grader.authoring.solution import SolutionModel
from grader.errors import Message, UsageError
from grader.notebook import Cell, Notebook
from grader.part_kinds import SHOWN_KINDS, Freedom
from grader.questions import Section
from grader.text import Text, in_every_language, listing
from grader.words import worded

_LONGEST_TITLE, _LONGEST_DESCRIPTION = 80, 600
_LONGEST_LABEL = 30
"""A question that is shorter, with its heading, only labels one that is set elsewhere."""
_COLOUR = re.compile(r"colou?r|\bhue\b|色", re.I)
_NO_METRICS = ("cluster_sizes", "centres", "coefficients", "intercept", "importances")
_REPORTS = re.compile(r"_report\(")
_WEIGHTS = {"experiment": 2, "file": 3, "function": 2, "split": 0.5}
"""Of a step, beside the others. The rest weigh 1."""
_MODEL_CRITERIA = ("model", "tree", "split", "data", "figure", "metrics", "runs", "saved")
_DONE_FIRST = ("experiment", "model", "preparation", "split", "variable")


@dataclass
class Draft:
    id: str
    title: Text
    answers: list[Expected]
    """Without any, a person marks it."""
    description: str = ""
    points: float = 0
    free: list[Freedom] = field(default_factory=list)
    asks_for_colours: bool = False
    is_asked: bool = True
    """Otherwise it is an extra of the solution's, and gets no points."""
    on_the_side: list[Expected] = field(default_factory=list)
    """What the solution shows under a question that does not ask for it."""
    keys: dict[int, dict[str, object]] = field(default_factory=dict)
    """Further keys of its parts, by the `id` of the answer."""


def freedoms(options: Collection[str], questions: Sequence[Section]) -> dict[str, list[Freedom]]:
    """By question, with "" for all of them. Raises UsageError for a question that the solution does not have."""
    free: dict[str, list[Freedom]] = {}
    for option in options:
        question, _, what = option.casefold().rpartition(":")
        if what not in ("seed", "model", "columns"):
            raise UsageError(
                Message(
                    f"--free {option}: write seed, model or columns, or one of them after a question: q2:model.",
                    "free-unknown",
                    choice=option,
                )
            )
        if question and question not in (ids := [one.mark.id for one in questions]):
            raise UsageError(
                Message(
                    f"--free {option}: the solution's questions are: {', '.join(ids) or 'none'}.",
                    "free-no-question",
                    question=question,
                    count=len(ids),
                    questions=ids,
                )
            )
        free.setdefault(question, []).append(what)  # type: ignore[arg-type]
    return free


def named_functions(work_text: str, code: str) -> list[str]:
    """Those that the solution defines, and that its text names as code. Its other functions are its own business."""
    defined = re.findall(r"^(?:def (\w+)\(|(\w+) *= *lambda\b)", code, re.M)
    names = dict.fromkeys(name or other for name, other in defined)
    is_named = (
        r"`{0}`|(?<![A-Za-z_.]){0}\(|(?:function|関数)\s*[「\"'*]*{0}\b|(?<![A-Za-z_.]){0}[」\"'*\s]*(?:という)?関数"
    )
    return [name for name in names if re.search(is_named.format(re.escape(name)), work_text)]


def by_question(
    work: Work, answers: list[Expected], free: Mapping[str, list[Freedom]]
) -> tuple[list[Draft], list[str]]:
    """With the titles of the questions under which there is nothing to check."""
    pairs = [(section, _question(section, work.notebook, answers, free)) for section in work.sections]
    drafts = [draft for _, draft in pairs if draft]
    stated, others = [one.points for one in drafts if one.points], [one for one in drafts if not one.points]
    rest = 100 - sum(stated) if sum(stated) <= 100 - len(others) else len(others) * sum(stated) / max(len(stated), 1)
    cents = whole_shares({draft.id: 1 for draft in others}, round(100 * rest))
    for draft in others:
        draft.points = cents[draft.id] / 100
    return drafts, [section.mark.title for section, draft in pairs if not draft]


def _question(
    section: Section, solution: Notebook, answers: list[Expected], free: Mapping[str, list[Freedom]]
) -> Draft | None:
    mark, cells, text = section.mark, section.cells(solution), question_text(section, solution, answers)
    code, asked = [cell for cell in cells if cell.kind == "code"], f"{mark.title} {text}"
    own = _answering([one for one in answers if section.holds(one.cell, one.position)], asked, code)
    is_only_a_heading = "\n" not in "\n".join(cell.source for cell in cells).strip() and "?" not in mark.title
    has_code = any(re.search(r"^\s*[^#\s]", cell.source, re.M) for cell in code)
    if not own and (has_code or is_only_a_heading) and not mark.points:
        return None
    freely = list(dict.fromkeys([*free.get("", []), *free.get(mark.id, [])]))
    if freely:  # A student's own models need not be as many as the solution's.
        own = list({_about(one, freely) or id(one): one for one in own}.values())
    side = SideOutputs(solution, asked if is_spelled_out(mark.title, text) else "", mark.place)
    selection = side.of_a_question(own)
    on_the_side = selection.on_the_side
    own = [one for one in own if not any(one is other for other in on_the_side)]
    keys: dict[int, dict[str, object]] = {id(one): {"working": True} for one in own if side.is_working(one, own)}
    keys |= {id(one): {"either": True} for one in selection.alternatives if id(one) not in keys}
    for one in (*own, *on_the_side):
        keys.setdefault(id(one), {}).update(_position(one, answers))
    for one in own:
        if one.p_values and asks_only_for_a_p_value(asked):
            keys[id(one)]["picks"] = "p-value"
        elif one.labelled and len(own) == 1 and (end := end_asked_for(asked)):
            keys[id(one)]["picks"] = end
        elif [line.kind for line in one.series] == ["line"] * 2 and is_spelled_out(mark.title, text):
            keys[id(one)] |= {"picks": "last"} if asks_for_one_line(asked) and not one.claims else {}
    is_cut = len(mark.title) > _LONGEST_TITLE
    return Draft(
        mark.id,
        in_every_language(_cut(mark.title, _LONGEST_TITLE)),
        own,
        _cut(" ".join((asked if is_cut else text).split()), _LONGEST_DESCRIPTION),
        mark.points or 0,
        freely,
        asks_for_colours=bool(_COLOUR.search(asked)),
        on_the_side=on_the_side,
        keys=keys,
    )


def _position(answer: Expected, answers: Sequence[Expected]) -> dict[str, object]:
    """The key that tells it from an equal line in the same cell."""
    places = {one.position for one in answers if (one.cell, one.line) == (answer.cell, answer.line)}
    return {"position": answer.position} if len(places) > 1 else {}


def _about(answer: Expected, free: Collection[str]) -> tuple[object, ...]:
    """Equal for two answers that the same result of a student's would satisfy."""
    is_any = "model" in free or answer.kind == "preparation"
    about = (
        (one.name.replace("rmse", "mse"), one.scope, one.count > 1, bool(one.picks), *one.tried)
        + (() if is_any else (one.setup.estimator, "" if "settings" in free else repr(one.setup.settings)))
        for one in answer.claims
    )
    kind = "shown" if answer.kind in SHOWN_KINDS else answer.kind
    return (kind, answer.form * (kind == "preparation"), *sorted(about, key=repr)) if answer.claims else ()


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def _answering(own: list[Expected], question: str, code: Sequence[Cell]) -> list[Expected]:
    """What is shown, drawn, defined or written. A look at the data counts only alone, and a thing done only unshown."""
    tables = [one for one in own if one.kind == "variable"]
    if tables and {one.kind for one in own} <= {*SHOWN_KINDS, "variable"}:
        # What it shows after the change only checks that, and may have a small variable of its own.
        longest = max(one.columns[0][0] for one in tables)
        table = [one for one in tables if one.columns[0][0] > longest / 10][-1]
        before = [one for one in own[: own.index(table)] if one.kind != "variable"]
        if asks_only_for_a_change(question):
            return [table]
        if before and ends_with_a_change(question):
            return [*_answering(before, question, code), table]
    made = [one for one in own if one.kind == "file" or (one.kind == "function" and one.name in question)]
    shown = _without_repeats([one for one in own if one.kind in (*SHOWN_KINDS, "plot")])
    asks_for_sizes = bool(re.search(SIZES, question.casefold()))
    telling = [one for one in shown if not is_a_look(one) or (asks_for_sizes and ".shape" in one.line)]
    telling = [one for one in telling if any(one.values) or one.kind != "list" or one.words]
    telling = [one for one in telling if not any(_is_a_step_towards(one, later, code) for later in telling)]
    if len(question) > _LONGEST_LABEL and not mentions_a_plot(question):  # It only illustrates the answer.
        overviews = [one for one in shown if one.form == "overview"][-1:]
        telling = [one for one in telling if one.kind != "plot"] or overviews * bool(telling) or telling
    checks = [one for one in telling if one.words and {*one.words} <= {"True", "False"} and not one.values]
    telling = [one for one in telling if one not in checks] or checks[-1:]
    if any(one.kind == "file" for one in made):
        telling = [one for one in telling if one.form != "rows"]
    if any(one.kind == "function" for one in made):  # It is tried out.
        telling = [one for one in telling if one.inputs.uses_loaded_data or one.inputs.uses_a_model]
    splits = [one for one in own if one.kind == "split" and mentions_a_split(question)][-1:]
    if made or telling:
        return sorted([*made, *splits, *telling], key=lambda one: (one.cell, one.position))
    for kind in _DONE_FIRST:
        done = [one for one in own if one.kind == kind]
        if done and (kind != "variable" or not shown or shown[-1].form in ("preview", "other")):
            return done[-1:] if kind == "variable" else [*splits * (kind != "split"), *done]
    return shown[-1:]


def _is_a_step_towards(table: Expected, number: Expected, code: Sequence[Cell]) -> bool:
    """A table of the data that is shown on the way to a number. A model's results are never only that."""
    is_earlier = (table.cell, table.position) < (number.cell, number.position)
    if not is_earlier or table.kind not in ("list", "table") or table.claims or number.kind != "number":
        return False
    variable = re.fullmatch(
        r"(?:print|display)?\(?(?:[\"'][^\"']*[\"'], *)?([A-Za-z_]\w*)(?:\.round\(\d*\))?\)?", table.line
    )
    below = "\n".join(cell.source for cell in code if cell.number >= table.cell).partition(table.line + "\n")[2]
    is_used = variable is not None and re.search(rf"\b{variable[1]}\b", below)
    is_a_look_first = table.cell < number.cell and table.inputs.columns == number.inputs.columns != []
    return bool(is_used or is_a_look_first or is_working_for(table, number))


def is_a_look(answer: Expected) -> bool:
    is_an_overview = answer.form == "overview" and not _REPORTS.search(answer.line)
    is_a_start = bool(re.search(r"\.(head|tail|sample)\(", answer.line)) and not answer.inputs.rankings
    is_an_overview |= answer.form == "other" and answer.kind != "plot"
    return answer.form == "preview" or is_an_overview or (is_a_start and not re.search("sort|counts", answer.line))


def _without_repeats(answers: list[Expected]) -> list[Expected]:
    def content(one: Expected) -> object:
        return repr(
            (
                one.values,
                one.words,
                [(series.x, series.y) for series in one.series],
                one.line * (one.form in ("other", "tree")),
            )
        )

    return list({content(one): one for one in answers}.values())


def by_step(
    work: Work, answers: list[Expected], free: list[Freedom], models: Sequence[SolutionModel] = ()
) -> list[Draft]:
    """The rubric has criteria of their own for `models`, with their split, main metric and drawing."""
    has_model_criteria, is_drawn = bool(models), any(one.is_drawn for one in models)
    has_a_model = any(one.kind == "model" for one in answers)
    drafts: dict[object, Draft] = {}
    text, freely = AssignmentText.of(work.notebook), list[Freedom](["settings", *free])
    steps = list(_steps(answers, has_a_model=has_a_model))
    on_the_side = [] if has_a_model else SideOutputs(work.notebook, text.text * text.is_spelled_out).of_steps(steps)
    for answer in steps:
        claims = answer.claims
        is_required = answer.kind in SHOWN_KINDS and claims and all(_is_a_main_metric(one, models) for one in claims)
        is_of_the_model = answer.kind == "plot" and is_drawn and answer.inputs.uses_a_model and not claims
        is_covered = answer.kind in ("split", "model") or answer.form == "tree" or is_of_the_model or is_required
        name, title = _named(answer)
        key = _about(answer, freely) or (name if answer.kind == "split" else id(answer))
        if (has_model_criteria and is_covered) or key in drafts or ("model" in free and answer.form == "scaler"):
            continue
        taken = {*_MODEL_CRITERIA * has_model_criteria, *(draft.id for draft in drafts.values())}
        name = next(one for one in (name, *(f"{name}_{n}" for n in range(2, 1000))) if one not in taken)
        has_colours = bool(_COLOUR.search(text.text)) and not answer.inputs.predictions
        is_asked = (
            text.asks_for(answer) and not text.repeats(answer, steps)
            if has_a_model
            else not any(answer is one for one in on_the_side)
        )
        is_asked &= not (has_model_criteria and _is_a_point_on_a_curve(answer, steps))
        drafts[key] = Draft(name, title, [answer], free=freely, asks_for_colours=has_colours, is_asked=is_asked)
        is_unscored = answer.kind == "experiment" and not text.asks_for_scores
        drafts[key].keys[id(answer)] = _position(answer, answers) | ({"scored": False} if is_unscored else {})
    scores = [one for one in drafts.values() if one.answers[0].kind in SHOWN_KINDS and one.answers[0].claims]
    if scores and not has_model_criteria and not any(one.is_asked for one in scores):
        scores[0].is_asked = True  # A model is always scored somehow.
    return list(drafts.values())


def _is_a_point_on_a_curve(answer: Expected, steps: Sequence[Expected]) -> bool:
    """Such as the last model's inertia beside an elbow plot, for the sake of which the text names that metric."""
    drawn = {claim.name for one in steps if one.kind == "plot" for claim in one.claims if claim.count > 1}
    return answer.kind == "number" and bool(answer.claims) and all(claim.name in drawn for claim in answer.claims)


def _is_a_main_metric(claim: Claim, models: Sequence[SolutionModel]) -> bool:
    return claim.count == 1 and any(
        claim.name.replace("rmse", "mse") == (model.main_metric or "").replace("rmse", "mse")
        and claim.scope == ("held-out" if model.is_tested else "training")
        for model in models
    )


def _steps(answers: list[Expected], *, has_a_model: bool) -> Iterator[Expected]:
    shown = _without_repeats([one for one in answers if one.kind in SHOWN_KINDS])
    telling = [one for one in shown if not is_a_look(one)]
    for answer in answers:
        if answer.kind in SHOWN_KINDS and has_a_model:  # Beside a model, only its metrics are results.
            claims = [one for one in answer.claims if one.name not in _NO_METRICS and not one.picks]
            if claims or "explained_variance_" in answer.line:
                yield answer.model_copy(update={"claims": claims})
        elif answer.kind in SHOWN_KINDS:
            yield from [answer] if any(answer is one for one in telling or shown) else ()
        elif answer.kind != "variable":
            yield answer


def share_out(drafts: Sequence[Draft], total: int) -> None:
    drafts = [draft for draft in drafts if draft.is_asked]
    weights = {draft.id: _WEIGHTS.get(draft.answers[0].kind, 1) for draft in drafts}
    for draft, points in zip(drafts, whole_shares(weights, total).values(), strict=True):
        draft.points = points


def whole_shares(weights: Mapping[str, float], total: int) -> dict[str, int]:
    exact = {name: total * weight / sum(weights.values()) for name, weight in weights.items()}
    shares = {name: max(1, math.floor(share)) for name, share in exact.items()}
    for name in sorted(exact, key=lambda name: shares[name] - exact[name])[: max(0, total - sum(shares.values()))]:
        shares[name] += 1
    return shares


def _named(answer: Expected) -> tuple[str, Text]:
    """An id and a title. Students read the title, so it says what is asked and not what comes out."""
    claim = answer.claims[0] if answer.claims else None
    columns = (
        listing(answer.inputs.columns, 3) if len(answer.inputs.columns) <= 3 and not answer.inputs.uses_a_model else ""
    )
    if answer.kind in ("function", "file", "model"):
        return re.sub(r"\W", "_", answer.name), worded(f"step.{answer.kind}", name=answer.name)
    if answer.form == "TF-IDF":
        return "tf_idf", in_every_language(answer.form)
    if answer.kind == "preparation":
        return (
            ("scaling", worded("step.scaling"))
            if answer.form == "scaler"
            else ("reduction", worded("step.reduction", name=answer.form))
        )
    if answer.kind == "experiment" and claim:
        return "sweep", worded("step.sweep", name=listing(list(claim.tried), 4))
    if answer.kind == "split":
        return "split", worded("step.split")
    if answer.kind == "plot":
        about = what_it_is(claim) if claim else columns
        form = answer.form
        return "plot", worded("step.of", what=worded(f"plot-form.{form}"), name=about) if about else worded(
            f"plot-form.{form}"
        )
    if "explained_variance_" in answer.line:
        return "explained_variance", worded("name-explained_variance_ratio")
    if claim:
        return claim.name, what_it_is(claim)
    return "value", worded("step.of", what=worded("step.value"), name=columns) if columns else worded("step.value")


def what_it_is(claim: Claim) -> Text:
    is_known = claim.name in (
        *metrics.OF_CLASSES,
        *metrics.OF_NUMBERS,
        *metrics.CURVES,
        *metrics.CLOUDS,
        *_NO_METRICS,
        "inertia",
        "silhouette",
    )
    name = worded(f"name-{claim.name}") if is_known else in_every_language(claim.name)
    if claim.tried:
        return worded("step.by", what=name, name=listing(list(claim.tried), 3))
    is_of_a_fit = claim.name in (*_NO_METRICS, "inertia", "silhouette")
    return name if is_of_a_fit else worded(f"step.{claim.scope}", what=name)
