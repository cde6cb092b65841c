"""The answer is a function, which must return what the solution's does for arguments that the student has not seen."""

import json
import math
import re
from collections.abc import Iterator

from grader.analysis.questions.outputs import EXACT, decimals_of
from grader.analysis.questions.parts import AskedPart, Verdict
from grader.analysis.questions.work import Work
from grader.evidence import FunctionCall

_OTHER_SIGNATURE = re.compile(r"TypeError: .*(positional argument|keyword-only)")
_MOST_SHOWN = 6


def verify(part: AskedPart, work: Work) -> Verdict:
    name = part.expected.name
    cell, line = definition_of(name, work)
    calls = {call.arguments: call for call in work.evidence.all(FunctionCall) if call.name == name}
    verdict = {"cell": cell, "line": line}
    if cell is None and not calls:
        return Verdict("missing", variant="function", details={"name": name})
    for wanted in part.expected.calls:
        own = calls.get(wanted.arguments)
        if own is None and any(failure.cell == cell for failure in work.evidence.failures):
            return Verdict("missing", variant="function", details={"name": name})
        if own and "unexpected keyword" in own.error:  # The question may not name the solution's optional arguments.
            continue
        if own is None or own.was_stopped or _OTHER_SIGNATURE.match(own.error):
            return Verdict("unchecked", variant="function", details={"name": name}, **verdict)  # type: ignore[arg-type]
        if own.error:
            return Verdict("wrong", variant="raises", details={"name": name, "error": own.error}, **verdict)  # type: ignore[arg-type]
        if not _agree(returned(own), returned(wanted), part.tolerance):
            is_constant = (
                len({call.result for call in calls.values()}) == 1 < len({one.result for one in part.expected.calls})
            )
            variant = "no-return" if own.result == "null" else "ignores" if is_constant else "function"
            details = {"name": name, "own": _listed(returned(own)), "wanted": _listed(returned(wanted))}
            return Verdict("wrong", variant=variant, details=details, **verdict)  # type: ignore[arg-type]
    return Verdict("right", shown=line, **verdict)  # type: ignore[arg-type]


def results_in_place_of(values: list[float], function: AskedPart, work: Work) -> list[float]:
    """If the solution's function returned those values: what the student's returns for the same arguments."""
    calls = {call.arguments: call for call in work.evidence.all(FunctionCall) if call.name == function.expected.name}
    own: dict[object, object] = {}
    for wanted in (one for one in function.expected.calls if one.arguments in calls):
        own.update(zip(returned(wanted), returned(calls[wanted.arguments]), strict=False))
    found = [float(result) for result in map(own.get, values) if isinstance(result, int | float)]
    return found if len(found) == len(values) else []


def definition_of(name: str, work: Work) -> tuple[int | None, str]:
    defines = re.compile(rf"^(?:def {re.escape(name)}\b|{re.escape(name)} *= *lambda\b).*", re.M)
    found = ((cell.number, defines.search(cell.source)) for cell in reversed(work.notebook.code_cells))
    return next(((number, match[0].strip()) for number, match in found if match), (None, ""))


def returned(call: FunctionCall) -> list[object]:
    """Its numbers and words in order. A list is as good as an array, and a column as good as a row."""

    def items(value: object) -> Iterator[object]:
        if isinstance(value, dict) and "keys" in value:
            yield from items(
                sorted(zip(map(str, value["keys"]), value["items"], strict=False), key=lambda pair: pair[0])
            )
        elif isinstance(value, dict):
            columns = value.get("frame")
            yield from items(list(zip(*columns, strict=False)) if columns else value.get("array", value.get("series")))
        elif isinstance(value, list | tuple):
            yield from (item for part in value for item in items(part))
        else:
            yield value

    return list(items(json.loads(call.result or "null")))


def _agree(own: list[object], wanted: list[object], tolerance: float) -> bool:
    def is_equal(one: object, other: object) -> bool:
        if isinstance(one, int | float) and isinstance(other, int | float):
            both_gaps = math.isnan(one) and math.isnan(other)
            kept = max(decimals_of(one), 2) if math.isfinite(one) else EXACT
            is_rounded = kept < EXACT and abs(one) >= 10.0 ** (1 - kept) and round(other, kept) == one
            return both_gaps or is_rounded or math.isclose(one, other, rel_tol=1e-5, abs_tol=max(tolerance, 1e-7))
        return one == other

    return len(own) == len(wanted) and all(map(is_equal, own, wanted))


def _listed(items: list[object]) -> str:
    texts = [f"{item:.6g}" if isinstance(item, float) else str(item) for item in items[:_MOST_SHOWN]]
    return ", ".join([*texts, *["…"] * (len(items) > _MOST_SHOWN)])
