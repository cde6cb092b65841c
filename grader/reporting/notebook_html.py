"""The executed notebook, through nbconvert. Nothing that a student wrote or printed can run or load anything."""

import base64
import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

import nh3
from jinja2 import Template
from markupsafe import Markup, escape
from nbconvert.exporters.templateexporter import TemplateExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from grader.reporting import formulas
from grader.reporting.pages import TEMPLATES
from grader.reporting.shortening import shortened
from grader.text import PASTED_PICTURE
from grader.views import ShownCell, ShownOutput
from grader.words import Words

_LONGEST_CODE = 50_000
_LONGEST_PROSE = 10_000
_EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif);base64,")
_ATTACHMENT = re.compile(r"attachment:([^)\"'>\n]*[^)\"'>\s])")
_ATTRIBUTES = {"img": {"src", "alt"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}
_SMALL_LENGTH = re.compile(r"-?\d(?:\.\d+)?(?:em|px|pt)?")


def _safe(html: str) -> str:
    """Links lose their targets too: an instructor reads these pages."""
    return nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | formulas.TAGS,
        attributes=_ATTRIBUTES | formulas.ATTRIBUTES,
        url_schemes={"data"},
        attribute_filter=_harmless_value,
        link_rel=None,
    )


def _harmless_value(tag: str, attribute: str, value: str) -> str | None:
    """Only embedded images, and no space in a formula that would push the page apart."""
    if attribute in ("width", "linethickness"):
        return value if _SMALL_LENGTH.fullmatch(value) else None
    return None if attribute == "src" and not _EMBEDDED_IMAGE.match(value) else value


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        """nbconvert's own fails on an attachment that the file does not hold. `text` is already escaped."""
        return f'<img src="{escape(url)}" alt="">' if _EMBEDDED_IMAGE.match(url) else f"[{text}]"


def _markdown(source: str) -> str:
    """Pasted pictures are set aside meanwhile, so that they do not count as text that is too long."""
    pictures = PASTED_PICTURE.findall(source)
    numbers = itertools.count()
    text = PASTED_PICTURE.sub(lambda _: f"{next(numbers):0100}", source)[:_LONGEST_PROSE]
    markdown = MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True))
    html = _safe(formulas.with_formulas(text, markdown.render))
    by_number = {f"{number:0100}": picture for number, picture in enumerate(pictures)}
    return PASTED_PICTURE.sub(lambda found: by_number.pop(found[0], ""), html)


_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def _highlighted(source: str, marked: Collection[int | None] = ()) -> str:
    """A class shares most of its lines, so each is coloured once, unless a string may span several."""
    spans_lines = '"""' in source or "'''" in source
    lines = "".join(map(_coloured, [source] if spans_lines else source.split("\n"))).split("\n")
    return "\n".join(f"<mark>{line}</mark>" if number in marked else line for number, line in enumerate(lines, 1))


@lru_cache(maxsize=1024)
def _coloured(code: str) -> str:
    return str(highlight(code, _LEXER, _FORMATTER))


@cache
def _template() -> Template:
    """Used directly: the exporter would first copy and validate each notebook."""
    exporter = TemplateExporter(
        raw_template=(TEMPLATES / "notebook.nbconvert.j2").read_text("utf-8"),
        filters={"safe_html": _safe, "safe_markdown": _markdown, "highlighted": _highlighted},
    )
    template: Template = exporter.template
    return template


def notebook_html(
    shown: Sequence[ShownCell],
    notes: Mapping[int, Markup],
    words: Words,
    marked: Collection[tuple[int | None, int | None]] = (),
) -> Markup:
    """`notes` go below their cells. Each of `marked` is a cell and a line in it."""
    cells = [
        _as_nbformat(cell, words, notes.get(cell.number, ""))
        | {"marked": [line for number, line in marked if number == cell.number]}
        for cell in shown
    ]
    labels = {name: words.say(f"notebook.{name}") for name in ("figure", "rerun", "silent", "saved", "saved-is-cut")}
    return Markup(_template().render(nb={"cells": cells}, resources={"labels": labels}))


def source_html(cell: ShownCell, words: Words) -> Markup:
    return Markup(_macros().source_of(_as_nbformat(cell, words)))


def outputs_html(cell: ShownCell, words: Words) -> Markup:
    return Markup(_macros().outputs_of(_outputs(cell.outputs, words), words.say("notebook.figure")))


@cache
def _macros() -> Any:
    return _template().make_module({"nb": {"cells": []}})


def _as_nbformat(cell: ShownCell, words: Words, note: str = "") -> dict[str, object]:
    is_cut = cell.kind == "markdown" and len(PASTED_PICTURE.sub("", cell.source)) > _LONGEST_PROSE
    return {
        "cell_type": cell.kind,
        "source": _with_pictures(cell) if cell.kind == "markdown" else _shortened(cell.source, _LONGEST_CODE, words),
        "metadata": {"number": cell.number, "label": words.say("cell", number=cell.number), "note": str(note)},
        "ending": words.say("notebook.shortened") if is_cut else "",
        "outputs": _outputs(cell.outputs, words),
        "saved": _outputs(cell.saved, words),
        "saved_is_cut": cell.saved_is_cut,
    }


def _with_pictures(cell: ShownCell) -> str:
    """Each attached picture is embedded where it is first used."""
    unused = dict(cell.pictures)
    return _ATTACHMENT.sub(lambda found: unused.pop(unquote(found[1]), found[0]), cell.source)


def _outputs(outputs: Sequence[ShownOutput], words: Words) -> list[dict[str, object]]:
    return [_output(output) for output in shortened(outputs, words)]


def _output(output: ShownOutput) -> dict[str, object]:
    mime, content = output.mime, output.content
    if mime == "image/svg+xml":
        content = base64.b64encode(content.encode()).decode()  # Shown as an image, an SVG runs no script.
    return {"output_type": "display_data", "data": {mime: content}, "metadata": {"kind": output.kind}}


def _shortened(text: str, length: int, words: Words) -> str:
    return text if len(text) <= length else f"{text[:length]}\n{words.say('notebook.shortened')}"
