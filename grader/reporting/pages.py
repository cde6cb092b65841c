"""The templates. Everything put into an HTML one is escaped unless it is `Markup`."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from grader.reporting.plain_words import short_score
from grader.text import number_text, value_text
from grader.words import Words

TEMPLATES = Path(__file__).with_name("templates")


@cache
def templates(*more_folders: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*more_folders, TEMPLATES]),
        autoescape=jinja2.select_autoescape(["html.j2", "svg.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["number"] = number_text
    environment.filters["score"] = short_score
    environment.filters["value"] = value_text
    environment.filters["with_code"] = _with_code
    return environment


def load_templates(*more_folders: Path) -> None:
    environment = templates(*more_folders)
    for name in environment.list_templates(filter_func=lambda name: name.endswith(("html.j2", "svg.j2"))):
        environment.get_template(name)


def _with_code(text: str) -> Markup:
    """Escapes the text, and sets what it has in `backticks` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def render(template: str, words: Words, /, **values: Any) -> str:
    return templates().get_template(template).render(say=words.say, of=words.of, lang=words.lang, **values)


def table_script() -> dict[str, str]:
    """The script that sorts and searches a table, and the hash by which the page's policy lets it run."""
    script = (TEMPLATES / "table.js").read_text("utf-8")
    return {
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
