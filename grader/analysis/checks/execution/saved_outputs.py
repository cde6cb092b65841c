"""Whether a cell's outputs were saved, and differ in substance from those of the rerun.

Two runs of the same code differ in warnings, logs, addresses, timings and the bytes of every picture. None of that is
worth a second copy in the report.
"""

import re
from collections.abc import Iterator, Sequence

from grader.analysis.reported.reader import printed_texts
from grader.evidence import Evidence, Fit
from grader.notebook import Cell, CellOutput, Notebook
from grader.observations import Observation

_LONGEST_TEXT = 100_000
_INSTALLS = re.compile(r"^[ \t]*(?:[!%].*\b(?:pip3?|apt|apt-get|conda|wget|gdown)\b|pip3? +install\b)", re.M)
_LOG_LINE = re.compile(
    r"\s*(?:Requirement already satisfied|Collecting |Downloading |Installing collected|Successfully installed"
    r"|Note: you may need to restart|\[notice\]|Saving .+ to |Mounted at |Drive already mounted|CPU times:|Wall time:"
    r"|.* per loop \(|.*\d%\||\S+:\d+: \w*Warning:|warnings\.warn|\[LightGBM\]|memory usage:|(?:Date|Time): )"
)
_INCIDENTAL = re.compile(
    r"\x1b\[[0-9;?]*[A-Za-z]"  # Colours.
    r"|<(?:Figure|Axes|[\w.]+\.\w+[ >])[^<>\n]{0,200}>?|\b0x[0-9a-f]{6,}"  # Objects and their addresses.
    r"|(?<![\d.])\d[\d.e-]{0,24} ?(?:(?:[mµμn]?s|secs?|seconds?)(?![A-Za-z])|ミリ秒|秒)"  # Durations.
    r"|(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d?\d:\d\d:\d\d(?:\.\d+)?"  # The clock.
    r"|np\.(?:float|int|str_|bool_)\d*|[()\[\],]"  # How NumPy's versions write a number.
    r"|(?<=\.\d{10})\d+"  # Digits that depend on the processor.
)
_ERROR_NAME = re.compile(r"^([A-Z]\w*):(?: |$)", re.M)
"""The rerun's errors quote the statement first."""
_TABLE_CELL = re.compile(r"<t[dh][^<>]*>([^<]*)")
_SVG_TEXT = re.compile(r"<text[^<>]*>([^<]*)")
_BOX_TEXT = re.compile(r"Text\([^'\"\n]{0,80}['\"](.{0,500}?)['\"]\)")


def check_outputs_saved(fit: Fit, evidence: Evidence, notebook: Notebook) -> Iterator[Observation]:
    visible = {cell for cell, step, _ in printed_texts(evidence) if step > fit.step}
    showing = visible & {drawing.cell for drawing in evidence.drawings if drawing.fit == fit.id} or visible
    if showing and not any(notebook.cell(number).saved.has_output for number in showing):
        yield Observation("outputs-missing", min(showing))


def worth_showing(
    cell: Cell, saved: Sequence[CellOutput], rerun: Sequence[CellOutput], *, drew_another: bool
) -> list[CellOutput]:
    """The saved outputs that tell something which the rerun does not. Text and pictures are judged apart."""
    if cell.is_self_check:
        return []
    then, now = list(_lines(saved)), list(_lines(rerun))
    if _INSTALLS.search(cell.source) and not any(output.kind == "error" for output in (*saved, *rerun)):
        text_differs = not set(now) <= set(then)  # An installer's log can say anything, so extra lines tell nothing.
    else:
        text_differs = "".join(then) != "".join(now)
    labels_then, labels_now = _labels_in_pictures(saved), _labels_in_pictures(rerun)
    lost_a_picture = sum(map(_is_a_picture, saved)) > sum(map(_is_a_picture, rerun))
    pictures_differ = drew_another or lost_a_picture or bool(labels_then and labels_now and labels_then != labels_now)
    return [
        output
        for output in saved
        if (pictures_differ if _is_a_picture(output) else text_differs and any(_lines([output])))
    ]


def _is_a_picture(output: CellOutput) -> bool:
    return any(mime.startswith("image/") for mime in output.data)


def _lines(outputs: Sequence[CellOutput]) -> Iterator[str]:
    """What the outputs say, without spaces."""
    for output in outputs:
        text = (output.data.get("text/markdown") or output.data.get("text/plain", ""))[:_LONGEST_TEXT]
        if output.kind == "stderr" or _is_a_picture(output) or text.startswith(("[Text(", "Text(")):
            continue
        if output.kind == "error":
            # Versions word the same error differently, and only the grader's run goes on after one.
            yield "".join(_ERROR_NAME.findall(text)[:1]) or "Error"
            return
        if 'class="dataframe"' in (html := output.data.get("text/html", "")):
            # As plain text, a table is folded to the width of the screen.
            text = "\n".join(_TABLE_CELL.findall(html[:_LONGEST_TEXT]))
        lines = (line for line in text.splitlines() if not _LOG_LINE.match(line))
        yield from filter(None, ("".join(_INCIDENTAL.sub("", line).split()) for line in lines))


def _labels_in_pictures(outputs: Sequence[CellOutput]) -> list[str]:
    """A PNG cannot be read, but an SVG can, and so can the list of boxes that `plot_tree` returns."""
    labels = []
    for output in outputs:
        labels += _SVG_TEXT.findall(output.data.get("image/svg+xml", "")[:_LONGEST_TEXT])
        if (text := output.data.get("text/plain", "")).startswith("[Text("):
            labels += _BOX_TEXT.findall(text[:_LONGEST_TEXT])
    # Only some versions label a tree's first two branches.
    return [label for label in map(str.strip, labels) if label not in ("True", "False")]
