"""Everything that people read, in their language. The texts are in locales/."""

import re
from functools import cache
from pathlib import Path

from fluent.runtime import FluentBundle, FluentResource

from grader.analysis.notebook.traces import Pair
from grader.errors import GraderError, UsageError
from grader.notebook import Notebook
from grader.observations import Detail, Observation
from grader.reporting.excerpts import excerpt
from grader.resources import LANGUAGES
from grader.results import CopyHint, Finding, Notice
from grader.scoring.points import Charge
from grader.text import Text, without_controls

LOCALES = Path(__file__).with_name("locales")
_LONGEST_DETAIL = 600
_LONGEST_LINE = 100
LOG_COMMAND = re.compile(r"##(?=\w*\[)")
"""GitHub and Azure obey "##[error]" and "##vso[…]" anywhere in a line."""
_COMMENTS_QUOTED = 3


def one_line(text: str) -> str:
    """Without line breaks, or anything that steers a terminal or a CI log."""
    return LOG_COMMAND.sub("## ", without_controls(text))


@cache
def _bundle(lang: str) -> FluentBundle:
    bundle = FluentBundle([lang], use_isolating=False)
    for path in sorted((LOCALES / lang).glob("*.ftl")):
        bundle.add_resource(FluentResource(path.read_text("utf-8")))
    return bundle


class Words:
    def __init__(self, lang: str) -> None:
        if lang not in LANGUAGES:
            raise UsageError(f"There is no language {lang!r}. Choose from {', '.join(sorted(LANGUAGES))}.")
        self.lang, self._bundle = lang, _bundle(lang)

    def say(self, message_id: str, /, **details: Detail | float) -> str:
        """`message_id` may end in `.attribute`. An attribute that the message lacks is empty."""
        name, _, attribute = message_id.partition(".")
        message = self._bundle.get_message(name)
        if (pattern := message.attributes.get(attribute) if attribute else message.value) is None:
            return ""
        text, errors = self._bundle.format_pattern(pattern, {key: self._shown(it) for key, it in details.items()})
        if errors:
            raise GraderError(f"the message {message_id} could not be written: {errors}")
        return str(text)

    def of(self, text: Text) -> str:
        return text[self.lang]

    def charged(self, charge: Charge, notebook: Notebook | None) -> Finding:
        finding = self.finding(charge.observation, notebook)
        finding.criterion, finding.points, finding.pending = charge.criterion, charge.points, charge.pending
        return finding

    def finding(self, observation: Observation, notebook: Notebook | None) -> Finding:
        line = excerpt(observation, notebook.cell(observation.cell)) if notebook and observation.cell else ""
        name = "--".join(filter(None, [observation.code, observation.variant]))
        details: dict[str, Detail | float] = dict(observation.details)
        if "metric" in details:
            details["metric"] = self.say(f"name-{details['metric']}")
        message = self.say(name, **details)
        if followers := details.get("followers"):
            message = self.say("with-followers", message=message, cells=followers)
        has_own_hint = "hint" in self._bundle.get_message(name).attributes
        hint = self.say(f"{name if has_own_hint else observation.code}.hint", **details)
        return Finding(
            code=observation.code,
            cell=observation.cell,
            message=message,
            hint=self.say("colab-extra") if details.get("extra") else hint,
            line=one_line(line[:_LONGEST_LINE]),
            needs_review=observation.review,
        )

    def notice(self, code: str, needs_review: bool, /, **details: Detail) -> Notice:
        return Notice(code=code, message=self.say(f"notice-{code}", **details), needs_review=needs_review)

    def copy_hint(self, pair: Pair) -> CopyHint:
        evidence = []
        for kind, shared in pair.shared.items():
            cells = [str(cell) for cell in sorted(filter(None, set(shared.values())))]
            quotes = [f"# {value}" for _, value in shared][:_COMMENTS_QUOTED] if kind == "comment" else []
            evidence.append(self.say(f"copy-{kind}", count=len(shared), cells=cells, quotes=quotes))
        return CopyHint(students=list(pair.students), evidence=evidence)

    def _shown(self, detail: Detail | float) -> str | float:
        if isinstance(detail, int | float):
            return detail
        parts = detail if isinstance(detail, list) else [detail]
        text = ("、" if self.lang == "ja" else ", ").join(self.of(it) if isinstance(it, dict) else it for it in parts)
        return one_line(text if len(text) <= _LONGEST_DETAIL else text[:_LONGEST_DETAIL] + "…")
