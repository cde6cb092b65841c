"""Turns observations into the findings of a record, worded in every language."""

from grader.observations import Observation
from grader.records import Price, Record, RecordedFinding, Terms
from grader.resources import LANGUAGES
from grader.results import Status
from grader.words import Words


def recorded(observation: Observation, price: Price | None = None) -> RecordedFinding:
    wording = {lang: Words(lang).message_and_hint(observation) for lang in LANGUAGES}
    return RecordedFinding(
        code=observation.code,
        subject=".".join(filter(None, [observation.model, observation.subject])),
        model=observation.model,
        cell=observation.cell,
        seen_in=observation.seen_in,
        message={lang: message for lang, (message, _) in wording.items()},
        hint={lang: hint for lang, (_, hint) in wording.items()},
        needs_review=observation.review,
        price=price or Price(),
    )


def record_without_score(terms: Terms, status: Status, why: Observation, error: str = "") -> Record:
    return Record(status=status, terms=terms, findings=[recorded(why)], error=error)
