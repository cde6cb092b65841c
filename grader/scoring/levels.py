"""The marks that a person chooses among for a manual criterion."""

from grader.records import CriterionTerms, Level
from grader.resources import LANGUAGES
from grader.words import Words

_USUAL_SHARES = {"full": 1, "half": 0.5, "none": 0}


def levels_of(criterion: CriterionTerms) -> list[Level]:
    """The rubric's, or else all, half and none of the points."""
    return criterion.levels or [
        Level(
            title={lang: Words(lang).say(f"level-{name}") for lang in LANGUAGES},
            points=round(criterion.points * share, 2),
        )
        for name, share in _USUAL_SHARES.items()
    ]
