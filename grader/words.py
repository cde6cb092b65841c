"""Everything that people read, in their language. The texts are in locales/."""

from functools import cache
from pathlib import Path

from fluent.runtime import FluentBundle, FluentResource

from grader.errors import GraderError, UsageError
from grader.observations import Detail, Observation
from grader.resources import LANGUAGES
from grader.results import Grade, GradeChange, Notice, Result
from grader.text import Text, number_text, one_line

LOCALES = Path(__file__).with_name("locales")
_LONGEST_DETAIL = 600


@cache
def _bundle(lang: str, folders: tuple[Path, ...]) -> FluentBundle:
    bundle = FluentBundle([lang], use_isolating=False)
    for path in sorted(path for folder in folders for path in (folder / lang).glob("*.ftl")):
        bundle.add_resource(FluentResource(path.read_text("utf-8")))
    return bundle


class Words:
    def __init__(self, lang: str, *more_locales: Path) -> None:
        if lang not in LANGUAGES:
            raise UsageError(f"There is no language {lang!r}. Choose from {', '.join(sorted(LANGUAGES))}.")
        self.lang, self._bundle = lang, _bundle(lang, (LOCALES, *more_locales))

    def say(self, message_id: str, /, **details: Detail | float) -> str:
        """`message_id` may end in `.attribute`. An attribute that the message lacks is empty."""
        name, _, attribute = message_id.partition(".")
        message = self._bundle.get_message(name)
        if (pattern := message.attributes.get(attribute) if attribute else message.value) is None:
            return ""
        text, errors = self._bundle.format_pattern(pattern, {key: self._shown(value) for key, value in details.items()})
        if errors:
            raise GraderError(f"the message {message_id} could not be written: {errors}")
        return str(text)

    def of(self, text: Text) -> str:
        return text[self.lang]

    def message_and_hint(self, observation: Observation) -> tuple[str, str]:
        name = "--".join(filter(None, [observation.code, observation.variant]))
        details: dict[str, Detail | float] = dict(observation.details)
        for key in details.keys() & {"metric", "other_metric"}:
            details[key] = self.say(f"name-{details[key]}")
        details["noun"] = self.say(f"noun-{details.get('noun', 'tree')}")
        message = self.say(name, **details)
        if title := details.get("model_title"):
            message = self.say("with-model", message=message, title=title)
        if followers := details.get("followers"):
            message = self.say("with-followers", message=message, cells=followers)
        if details.get("is_prepared_above"):
            message = self.say("prepared-above", message=message)
        if about := details.get("about_cell"):
            rest = message.removeprefix(self.say("this-cell"))
            name_of_it = "in-cell" if rest == message else "this-cell.elsewhere"
            message = self.say(name_of_it, message=message, rest=rest.lstrip(), number=about)
        if details.get("is_from_the_rerun"):
            message = self.say("with-rerun", message=message)
        if details.get("extra"):
            return message, self.say("colab-extra")
        if reason := details.get("mend_reason"):
            return message, self.say(str(reason), **details)
        has_own_hint = "hint" in self._bundle.get_message(name).attributes
        hint = self.say(f"{name if has_own_hint else observation.code}.hint", **details)
        return message, hint

    def points(self, earned: float, pending: float, most: float) -> str:
        numbers = {"score": number_text(earned), "max": number_text(most), "pending": number_text(pending)}
        return self.say("score-pending" if pending else "score-line", **numbers)

    def grade(self, grade: Grade) -> str:
        """For the instructor: the score, or why there is none."""
        if grade.excused or grade.score is None:
            return self.say("status-excused" if grade.excused else f"status-{grade.status}")
        return self.points(grade.score, grade.pending, grade.max_score)

    def change(self, before: Grade, after: Grade) -> str:
        return f"{self.grade(before)} → {self.grade(after)}"

    def held_change(self, result: Result, change: GradeChange) -> str:
        """With the parts of the score that differ."""
        titles = {f"points.{criterion.id}": criterion.title for criterion in result.criteria}
        parts = [
            f"{titles.get(name) or self.say(f'part.{name}')} {number_text(old)} → {number_text(new)}"
            for name, (old, new) in change.differences.items()
        ]
        grades = self.change(change.before, change.after)
        return self.say("part.within", change=grades, parts=parts) if parts else grades

    def notice(self, code: str, /, **details: Detail | float) -> Notice:
        summary, advice = self.say(f"notice-{code}", **details), self.say(f"notice-{code}.by-hand", **details)
        message = ("" if self.lang == "ja" else " ").join(filter(None, [summary, advice]))
        return Notice(code=code, message=message, needs_review=True, summary=summary)

    def _shown(self, detail: Detail | float) -> str | float:
        if isinstance(detail, int | float):
            return detail
        parts = detail if isinstance(detail, list) else [detail]
        text = ("、" if self.lang == "ja" else ", ").join(
            self.of(part) if isinstance(part, dict) else part for part in parts
        )
        return one_line(text if len(text) <= _LONGEST_DETAIL else text[:_LONGEST_DETAIL] + "…")


def worded(message_id: str, /, **details: Detail | float) -> Text:
    """In every language, for storing."""
    return {lang: Words(lang).say(message_id, **details) for lang in LANGUAGES}
