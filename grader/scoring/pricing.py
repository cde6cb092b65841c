"""What a rubric offers, and what it charges for each observation."""

import math
from collections.abc import Mapping, Sequence

from grader.codes import ALSO_CALLED, Trait, has_trait
from grader.observations import Observation
from grader.records import CriterionTerms, Deductions, Level, Price, Rate, Record, RecordedFinding, Terms
from grader.rubric.schema import Criterion, RubricFile
from grader.scoring.lateness import Deadline
from grader.scoring.tally import tally


def terms_of(rubric: RubricFile) -> Terms:
    criteria = [_criterion_terms(name, table) for name, table in rubric.criteria.items() if table.points]
    return Terms(criteria=criteria, max_score=rubric.max_score, pass_mark=rubric.pass_mark.of(rubric.max_score))


def _criterion_terms(name: str, table: Criterion) -> CriterionTerms:
    return CriterionTerms(
        id=name,
        title=table.title,
        description=table.description,
        points=table.points,
        is_manual=table.manual,
        show=list(table.show),
        levels=[Level(title=level.title, points=round(level.points.of(table.points), 2)) for level in table.levels],
    )


def deductions_of(rubric: RubricFile) -> Deductions:
    return {
        name: {code: amount.of(table.points) for code, amount in table.deduct.items()}
        for name, table in rubric.criteria.items()
    }


def deadline_of(rubric: RubricFile) -> Deadline | None:
    if (table := rubric.deadline) is None:
        return None
    return Deadline(
        at=table.at,
        timezone=table.timezone.key,
        penalty=table.penalty.of(rubric.max_score),
        per_day=table.per_day,
        max_penalty=table.max_penalty.of(rubric.max_score) if table.max_penalty else None,
    )


def priced(
    observations: Sequence[Observation], rubric: RubricFile, *, is_blank: bool = False
) -> list[tuple[Observation, Price]]:
    """Each observation that is worth showing, with its price. A blank notebook loses even the points for running."""
    sharing = _losing_the_shared_points(observations, rubric)
    points, deductions = {name: table.points for name, table in rubric.criteria.items()}, deductions_of(rubric)
    priced_once: list[tuple[Observation, str | None, dict[str, Rate]]] = []
    for observation in observations:
        takes_shared = any(observation is one for one in sharing)
        criterion, rates = _rates(observation, rubric, is_blank=is_blank, takes_shared=takes_shared)
        is_a_repeat = observation.model and any(
            own == criterion and _is_the_same_mistake(observation, other) for other, own, _ in priced_once
        )
        if not is_a_repeat and (not observation.only_if_charged or any(_costs(rates, points, deductions).values())):
            priced_once.append((observation, criterion, {} if observation.free and not observation.might_be else rates))
    positions = {id(observation): position for position, (observation, _, _) in enumerate(priced_once)}
    pairs = []
    for observation, criterion, rates in priced_once:
        is_per_model = has_trait(observation.mistake, Trait.LEAVES_NO_MODEL) or (
            criterion and rubric.criteria[criterion].model
        )
        price = Price(
            criterion=criterion,
            costs=_costs(rates, points, deductions),
            rates=rates,
            cause=_cause(observation) + (observation.model if is_per_model else ""),
            doubt="unchecked" if observation.might_be else "suspected" if observation.is_suspected else None,
            follows=positions.get(id(observation.caused_by)),
        )
        pairs.append((observation, price))
    return pairs


def repriced(record: Record, terms: Terms, deductions: Deductions) -> Record:
    """Return the record under a rubric that checks the same as its own did, with other points or titles."""
    points = {criterion.id: criterion.points for criterion in terms.criteria}

    def price_now(price: Price) -> Price:
        return price.model_copy(update={"costs": _costs(price.rates, points, deductions)}) if price.rates else price

    def finding_now(finding: RecordedFinding) -> RecordedFinding:
        if mend := finding.mend:
            mend = mend.model_copy(update={"score": tally([*map(price_now, mend.prices)], terms).earned})
        return finding.model_copy(update={"price": price_now(finding.price), "mend": mend})

    return record.model_copy(update={"terms": terms, "findings": [*map(finding_now, record.findings)]})


def _costs(rates: Mapping[str, Rate], points: Mapping[str, float], deductions: Deductions) -> dict[str, float]:
    # A share is rounded up, so that losing each third leaves nothing.
    return {
        name: deductions[name][rate] if isinstance(rate, str) else math.ceil(round(100 * points[name] * rate, 6)) / 100
        for name, rate in rates.items()
    }


def _is_the_same_mistake(one: Observation, other: Observation) -> bool:
    """Return whether two observations are one mistake, as when two named models are fitted on one faulty table."""
    is_alike = (one.code, one.variant, one.cell, one.subject) == (other.code, other.variant, other.cell, other.subject)
    is_one_line = one.details.get("line") == other.details.get("line")
    return is_alike and is_one_line and not has_trait(one.mistake, Trait.LEAVES_NO_MODEL)


def _losing_the_shared_points(observations: Sequence[Observation], rubric: RubricFile) -> list[Observation]:
    """Return the observations of a missing model that are charged the points which need any model.

    Those points are lost only if all models are missing, and are pending as long as one of them may be there.
    """
    lacking = [one for one in observations if has_trait(one.mistake, Trait.LEAVES_NO_MODEL)]
    if not {one.model for one in lacking} >= rubric.models.keys():
        return []
    in_doubt = [one for one in lacking if one.might_be or one.is_suspected]
    return in_doubt if in_doubt and rubric.models else lacking


def _cause(observation: Observation) -> str:
    if has_trait(observation.mistake, Trait.ONE_CAUSE):
        return observation.mistake
    if observation.share:
        return f"{observation.code} {observation.subject} {observation.cell}"
    return f"{observation.mistake} {observation.subject or observation.details.get('error', '')}"


def _rates(
    observation: Observation, rubric: RubricFile, *, is_blank: bool, takes_shared: bool
) -> tuple[str | None, dict[str, Rate]]:
    """The criterion that the mistake belongs to, and its full price in each criterion."""
    code = observation.mistake
    leaves_no_model = has_trait(code, Trait.LEAVES_NO_MODEL)
    own: str | None = None
    rates: dict[str, Rate] = {}
    for name, criterion in ((name, one) for name, one in rubric.criteria.items() if not one.manual):
        needs_it = criterion.model == observation.model if criterion.model else takes_shared
        if observation.details.get("criterion") == name:  # The criterion's own check, or some of its parts.
            own, rates[name] = name, observation.share or 1
        elif criterion.amount_for(code) and name == rubric.criterion_for(code, observation.model):
            # If the model was not seen, nothing about it was checked.
            is_unseen = leaves_no_model and observation.might_be and (needs_it or not rubric.models)
            own, rates[name] = name, 1 if is_unseen else code if code in criterion.deduct else ALSO_CALLED[code]
        elif leaves_no_model and criterion.depends_on_a_model and needs_it:
            own, rates[name] = own or (name if criterion.model else None), 1
        elif code in criterion.lost_with and criterion.model in ("", observation.model):
            rates[name] = 1
        if leaves_no_model and is_blank:
            rates[name] = 1
    return own, {name: rate for name, rate in rates.items() if rubric.criteria[name].points}
