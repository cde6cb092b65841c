"""Reads the rubric's form as the settings that it changes."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from werkzeug.datastructures import MultiDict

from grader.part_kinds import Freedom
from grader.review.course.current import RubricOnDisk
from grader.review.form_input import InputError, as_number, as_text, tidy
from grader.review.rubric_changes import amount_text
from grader.rubric.editing import Key, inherits, points_settings, unused_criterion_id
from grader.rubric.schema import RubricFile
from grader.text import number_text, plain
from grader.words import Words

FREEDOMS = get_args(Freedom)
EXHIBITS = ("", "answer", "text", "figures", "link")
_ON = "on"
_Setting = tuple[Key, Any]


def fields_of(rubric: RubricFile, words: Words) -> dict[str, str]:
    """Return each field of the form with the value that stands for the rubric as it is."""
    fields = {"title": words.of(rubric.title), "counts": rubric.attempts.counts}
    fields["pass_mark"] = amount_text(rubric.pass_mark)
    fields |= dict.fromkeys(["new.title", "new.description", "new.points", "new.show"], "")
    deadline = rubric.deadline
    at = deadline and (deadline.at.astimezone(deadline.timezone) if deadline.at.tzinfo else deadline.at)
    fields |= {
        "deadline.at": f"{at:%Y-%m-%dT%H:%M}" if at else "",
        "deadline.timezone": deadline.timezone.key if deadline else "",
        "deadline.penalty": amount_text(deadline.penalty) if deadline else "",
        "deadline.per_day": _ON if deadline and deadline.per_day else "",
    }
    for name, criterion in rubric.criteria.items():
        fields[f"points.{name}"] = number_text(criterion.points)
        if criterion.manual and not criterion.parts:
            fields[f"title.{name}"] = words.of(criterion.title)
        if criterion.parts:
            fields[f"manual.{name}"] = _ON if criterion.manual else ""
            fields |= {f"free-{what}.{name}": _ON if what in criterion.free else "" for what in FREEDOMS}
    for model in (rubric.models or [""]) if rubric.data else ():
        requires = rubric.requirements_of(model)
        usual = () if rubric.problem else ("DecisionTreeClassifier",)
        fields[f"estimators.{model}"] = ", ".join(usual if requires.estimators is None else requires.estimators)
        if rubric.criterion_for("wrong-features", model):
            fields[f"attributes.{model}"] = ", ".join(requires.attributes)
    return fields


@dataclass(frozen=True)
class RubricForm:
    rubric: RubricOnDisk
    sent: "MultiDict[str, str]"
    words: Words

    @property
    def typed(self) -> dict[str, str]:
        """A checkbox is sent as an empty value, and then again if it is ticked."""
        before = fields_of(self.rubric.file, self.words)
        return {name: tidy(self.sent.getlist(name)[-1]) if name in self.sent else old for name, old in before.items()}

    def settings(self) -> dict[Key, Any]:
        """Return only what was changed, so that all else keeps its spelling. Raise InputError."""
        file, typed = self.rubric.file, self.typed
        changed = {name for name, old in fields_of(file, self.words).items() if typed[name] != tidy(old)}
        points = {
            name: self._points(typed[f"points.{name}"], self.words.of(criterion.title))
            for name, criterion in file.criteria.items()
            if f"points.{name}" in changed
        }
        settings = points_settings(file, points)
        if "title" in changed and typed["title"]:
            settings["title",] = as_text(typed["title"], self.words)
        if "pass_mark" in changed:
            settings["pass_mark",] = self._amount(typed["pass_mark"], self.words.say("rubric-page.pass-mark"))
        if "counts" in changed:
            settings["attempts", "counts"] = typed["counts"]
        if changed & {"deadline.at", "deadline.penalty", "deadline.per_day"} or (
            file.deadline and "deadline.timezone" in changed
        ):
            settings |= self._deadline(typed)
        for name in file.criteria:
            settings |= self._question(name, typed, changed)
        return settings | dict(self._models(typed, changed)) | dict(self._new_criterion(typed))

    def _points(self, typed: str, what: str) -> float:
        if (points := as_number(typed, what, self.words)) < 0:
            raise InputError(self.words.say("rubric-page.negative", what=what))
        return points

    def _amount(self, typed: str, what: str) -> float | str:
        text = plain(typed) or "0"
        number = self._points(text.removesuffix("%"), what)
        return f"{number:g}%" if text.endswith("%") else number

    def _removed(self, key: Key, nothing: object = False) -> _Setting:
        return key, nothing if inherits(self.rubric.path, self.rubric.text, key) else None

    def _deadline(self, typed: dict[str, str]) -> Iterator[_Setting]:
        if not typed["deadline.at"]:
            if typed["deadline.penalty"] and not self.rubric.file.deadline:
                raise InputError(self.words.say("rubric-page.no-time"))
            yield self._removed(("deadline",))
            return
        try:
            yield ("deadline", "at"), datetime.strptime(typed["deadline.at"][:16], "%Y-%m-%dT%H:%M")
        except ValueError:
            raise InputError(self.words.say("rubric-page.no-time")) from None
        yield ("deadline", "timezone"), self._zone(typed["deadline.timezone"])
        yield ("deadline", "penalty"), self._amount(typed["deadline.penalty"], self.words.say("rubric-page.penalty"))
        yield (("deadline", "per_day"), True) if typed["deadline.per_day"] else self._removed(("deadline", "per_day"))

    def _zone(self, typed: str) -> str:
        with contextlib.suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(plain(typed)).key
        raise InputError(self.words.say("rubric-page.no-zone"))

    def _question(self, name: str, typed: dict[str, str], changed: set[str]) -> Iterator[_Setting]:
        if f"title.{name}" in changed and typed[f"title.{name}"]:
            yield ("criteria", name, "title"), as_text(typed[f"title.{name}"], self.words)
        if f"manual.{name}" in changed and typed[f"manual.{name}"]:
            yield ("criteria", name, "manual"), True
            yield ("criteria", name, "show"), "answer"
        elif f"manual.{name}" in changed:
            yield from (self._removed(("criteria", name, key)) for key in ("manual", "show", "levels"))
        if any(f"free-{what}.{name}" in changed for what in FREEDOMS):
            yield ("criteria", name, "free"), [what for what in FREEDOMS if typed[f"free-{what}.{name}"]]

    def _models(self, typed: dict[str, str], changed: set[str]) -> Iterator[_Setting]:
        for field in sorted(changed):
            key, _, model = field.partition(".")
            if key in ("estimators", "attributes"):
                names = [name.strip() for name in re.split("[,、，]", typed[field]) if name.strip()]
                table = ("models", model) if model else ("requires",)
                yield (*table, key), names or ("any" if key == "estimators" else [])

    def _new_criterion(self, typed: dict[str, str]) -> Iterator[_Setting]:
        if not any(typed[f"new.{key}"] for key in ("title", "description", "points")):
            return
        if not typed["new.title"] or not typed["new.points"]:
            raise InputError(self.words.say("rubric-page.new-needs"))
        table = ("criteria", unused_criterion_id(self.rubric.file))
        yield (*table, "title"), as_text(typed["new.title"], self.words)
        yield (*table, "description"), as_text(typed["new.description"], self.words)
        yield (*table, "points"), self._points(typed["new.points"], typed["new.title"])
        yield (*table, "manual"), True
        yield (*table, "show"), typed["new.show"] or None
