"""What every request needs: the class as it stands, the visitor's settings, and a way to draw a page."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from flask import abort, current_app, g, redirect, request, url_for

from grader.errors import GraderError, UsageError
from grader.gradebook.decisions.editing import Seen
from grader.gradebook.standing import Standing
from grader.pipeline.classroom.background_reports import BackgroundReports
from grader.pipeline.classroom.open_gradebook import ClassView, OpenGradebook
from grader.reporting.pages import templates
from grader.resources import LANGUAGES
from grader.results import Grade
from grader.review.names import alias_of, handle_of, masking
from grader.review.problems import LOCALES
from grader.review.uploaded_sheets import UploadedSheets
from grader.words import Words

HERE = Path(__file__).parent
TEMPLATE_FOLDERS = (HERE / "templates", HERE / "course" / "templates")
LANGUAGE_COOKIE, NAMES_COOKIE, MARKER_COOKIE = "grader-lang", "grader-names", "grader-marker"


@dataclass
class AppState:
    """What all visitors share."""

    gradebook: OpenGradebook
    background_reports: BackgroundReports
    sheets: UploadedSheets = field(default_factory=UploadedSheets)
    lang: str | None = None
    """The class's language once it is known, kept for pages that are drawn while the gradebook cannot be read."""


class Reader:
    """Whoever sent the request, with their settings. A page that needs no gradebook is drawn for a `Reader`."""

    def __init__(self, lang: str, by: str) -> None:
        """`lang` and `by` hold unless the browser has its own."""
        self.usual_lang, self.by = lang, unquote(request.cookies.get(MARKER_COOKIE, "")) or by
        self.hides_names = request.cookies.get(NAMES_COOKIE) == "hidden"

    @property
    def words(self) -> Words:
        chosen = request.cookies.get(LANGUAGE_COOKIE, "")
        return page_words(chosen if chosen in LANGUAGES else self.usual_lang)

    @property
    def readable_view(self) -> ClassView | None:
        return None

    def page(self, template: str, /, **values: Any) -> str:
        words = self.words
        return (
            templates(*TEMPLATE_FOLDERS)
            .get_template(f"{template}.html.j2")
            .render(
                {"problem": None, "typed": {}} | values,
                visit=self,
                course=current_app.extensions.get("course"),
                assignment=g.get("assignment"),
                say=words.say,
                of=words.of,
                lang=words.lang,
                request=request,
                url_for=url_for,
                handle_of=handle_of,
                seen=lambda standing: Seen.of(standing).model_dump_json(),
            )
        )


class Visit(Reader):
    """A `Reader` of one assignment's gradebook."""

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state.lang or LANGUAGES[0], app_state.gradebook.by)
        self.app_state, self.gradebook = app_state, app_state.gradebook
        _ = self.readable_view  # That gives the class's language.

    @cached_property
    def view(self) -> ClassView:
        view = self.gradebook.view()
        self.usual_lang = self.app_state.lang = view.folder.book.options.lang
        return view

    @property
    def readable_view(self) -> ClassView | None:
        with contextlib.suppress(UsageError, GraderError, OSError):
            return self.view
        return None

    def refresh_view(self) -> None:
        self.__dict__.pop("view", None)

    def students(self, handles: Iterable[str]) -> list[Standing]:
        """Return the students with these handles. Former ids count too, since a page may be older than a change."""
        standings = self.view.standings.values()
        by_handle = {handle_of(one, former): one for one in standings for former in one.student.former_ids}
        by_handle |= {handle_of(standing): standing for standing in standings}
        return [by_handle.get(handle) or abort(404) for handle in handles]

    def student(self, handle: str) -> Standing:
        return self.students([handle])[0]

    def translated(self, standing: Standing) -> Standing:
        words = self.words
        if standing.words.lang == words.lang:
            return standing
        return replace(standing, words=words, given_binding=standing.binding, given_confirmed=standing.confirmed)

    def sort_key(self, standing: Standing) -> str:
        """Return the key that lists of students are sorted by.

        While names are hidden it is the handle, since the order of the ids would give them away.
        """
        return handle_of(standing) if self.hides_names else standing.result.student

    def label(self, standing: Standing) -> str:
        result = standing.result
        return alias_of(standing) if self.hides_names else f"{result.student} {result.name}".strip()

    def mask(self, *standings: Standing) -> Callable[[str], str]:
        if not self.hides_names:
            return str
        return masking(*standings, *(mate for standing in standings for mate in self.view.teammates_of(standing)))

    def grade_before_the_save(self, standing: Standing) -> Grade | None:
        """Return the grade before the student's last entry of the history, if it was final and has changed."""
        before = change.result if (change := standing.change_before_last) else None
        return before.grade if before and before.is_final and before.grade != standing.result.grade else None

    def doubt_labels(self, codes: Iterable[str]) -> list[str]:
        return [self.words.say(f"{code}.label") for code in codes]

    @property
    def just_saved(self) -> list[Standing]:
        """The students of the save that led to this page."""
        entries = history_entries(request.args.get("saved", ""))
        if not entries:
            return []
        return [one for one in self.view.standings.values() if any(number in entries for number in one.student.history)]


def history_entries(text: str) -> range:
    """Parse `FIRST-LAST` as a range of history entries. One save's entries have consecutive numbers."""
    first, _, last = text[:30].partition("-")
    return range(int(first), int(last) + 1) if first.isdecimal() and last.isdecimal() else range(0)


def page_words(lang: str) -> Words:
    return Words(lang, LOCALES)


def current_reader() -> Reader:
    if "reader" not in g:
        g.reader = current_app.extensions["new_reader"]()
    reader: Reader = g.reader
    return reader


def current_visit() -> Visit:
    """An assignment that is not graded yet has no gradebook, so its pages lead to where a download is added."""
    reader = current_reader()
    return reader if isinstance(reader, Visit) else abort(redirect(url_for("grading.page"), 303))
