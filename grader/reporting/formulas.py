"""LaTeX in a text cell, as MathML, which browsers draw without script. What is not a sound formula stays text."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree import ElementTree

TAGS = {
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup",
    "munder", "mover", "munderover", "mtable", "mtr", "mtd", "mstyle", "mpadded", "mphantom", "menclose",
}  # fmt: skip
ATTRIBUTES = {
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form", "accent", "movablelimits"},
    "mspace": {"width"},
    "mfrac": {"linethickness"},
    "mstyle": {"displaystyle"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
}

_CANDIDATE = re.compile(
    r"""(?P<code>(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))
    | \$\$(?P<block>.{1,2000}?)\$\$
    | \\{1,2}\[(?P<bracketed>.{1,2000}?)\\{1,2}\]
    | (?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.{1,2000}?\\end\{(?P=name)\})
    | \\{1,2}\((?P<inline>.{1,2000}?)\\{1,2}\)
    | (?<![0-9])\$(?P<dollars>(?:\\.|[^$`\\\n]|\n(?!\s*\n)){1,2000})\$(?![0-9])
    | \\?\$""",
    re.S | re.X,
)
_MATHS_SIGN = re.compile(r"[\\^_=<>+]")
_AFTER_A_PRICE = re.compile(r"\s*[\d)）].*?(?:[A-Za-z]{2}|[^\x00-\x7f])", re.S)
_DEFINITION = re.compile(r"\\(?:re)?new(?:command|environment)|\\(?:def|let)(?![a-z])|\\Declare")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([a-z]+)\*?\}")
_DRAWN_AS = {
    "align": "{align*}",
    "aligned": "{align*}",
    "eqnarray": "{array}{rcl}",
    "gather": "{array}{c}",
    "gathered": "{array}{c}",
    "multline": "{array}{c}",
}
"""latex2mathml lays out only some environments in rows, and numbers those of `align`."""
_PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
_MARK = "\ue000"
_PLACE = re.compile(f"{_MARK}([0-9]+){_MARK}")
_CODE_OR_PLACE = re.compile(rf"(?P<code><(?P<tag>pre|code)\b.*?</(?P=tag)>)|{_MARK}(?P<number>[0-9]+){_MARK}", re.S)


def with_formulas(source: str, to_html: Callable[[str], str]) -> str:
    """Formulas are set aside while `to_html` runs, since Markdown has its own use for _, * and |.

    The result still has to be sanitised.
    """
    text, pieces = _set_aside(source.replace(_MARK, ""))

    def as_typed(found: re.Match[str]) -> str:
        return html.escape(pieces[int(found[1])][0]) if int(found[1]) < len(pieces) else ""

    def put_back(found: re.Match[str]) -> str:
        if found["code"]:
            return _PLACE.sub(as_typed, found["code"])
        return pieces[int(found["number"])][1] if int(found["number"]) < len(pieces) else ""

    return _CODE_OR_PLACE.sub(put_back, to_html(text)) if pieces else to_html(text)


def _set_aside(source: str) -> tuple[str, list[tuple[str, str]]]:
    """The text with a numbered place for each formula or dollar sign, and each of those as typed and as HTML."""
    parts, position = [], 0
    pieces: list[tuple[str, str]] = []
    while found := _CANDIDATE.search(source, position):
        typed, shown = _reading(found)
        parts += [source[position : found.start()], typed if shown is None else f"{_MARK}{len(pieces)}{_MARK}"]
        pieces += [] if shown is None else [(typed, shown)]
        position = found.start() + len(typed)
    return "".join([*parts, source[position:]]), pieces


def _reading(found: re.Match[str]) -> tuple[str, str | None]:
    """The part of the match that is used up, and its HTML. None leaves it to Markdown."""
    typed, block = found[0], found["block"] or found["bracketed"] or found["environment"]
    latex = block or found["inline"] or found["dollars"]
    if found["code"] or (found["bracketed"] and not _MATHS_SIGN.search(latex)):  # \[1\] is Markdown for [1].
        return typed, None
    if not latex:
        return typed, "$"
    if found["dollars"] and _AFTER_A_PRICE.match(latex) and not _MATHS_SIGN.search(latex):
        return "$", "$"  # The second dollar sign may yet open a formula.
    return typed, _mathml(latex, "block" if block else "inline") or html.escape(typed)


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: str) -> str | None:
    from latex2mathml.converter import convert_to_element  # Most notebooks have no formula.

    braces = re.sub(r"\\.", "", latex)
    # A few lines of definitions can expand into gigabytes.
    if _DEFINITION.search(latex) or braces.count("{") != braces.count("}"):
        return None
    latex = _ENVIRONMENT.sub(_in_a_known_environment, latex)
    if "\\\\" in latex and "\\begin" not in latex:
        latex = rf"\begin{{array}}{{c}}{latex}\end{{array}}"
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # Its errors have no common base, and some LaTeX fails with one of Python's own.
        return None
    for element in formula.iter():
        is_unknown_command = element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or "")
        if is_unknown_command or len(element) != _PARTS.get(element.tag, len(element)):
            return None
        # The library's own writer would pass the < of \text{a<b} on as markup.
        element.text = element.text and html.unescape(element.text)
    try:
        return ElementTree.tostring(formula, "unicode")
    except RecursionError:
        return None


def _in_a_known_environment(found: re.Match[str]) -> str:
    if (known := _DRAWN_AS.get(found[2])) is None:
        return found[0]
    return f"\\begin{known}" if found[1] == "begin" else f"\\end{known[: known.index('}') + 1]}"
