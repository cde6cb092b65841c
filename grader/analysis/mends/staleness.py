"""Values that were computed before their inputs were replaced, as the lecture's are by the assignment's data."""

import ast
from dataclasses import dataclass

from grader.analysis.mends.mistake import Mistake
from grader.analysis.mends.statements import Statement


@dataclass(frozen=True)
class Stale:
    statements: list[Statement]
    """Those that would have to run again, in their order."""
    renewal: Statement
    """The last one that gave an input of theirs a new value."""


def stale_values(mistake: Mistake) -> Stale | None:
    program, renewals = mistake.program, {}
    suspects = sorted((one for one in mistake.suspects if not one.function), key=lambda one: one.order)
    if not (last := max(mistake.quoted, key=program.moment, default=None)):
        return None
    for statement in (one for one in suspects if one.writes and not isinstance(one.node, ast.FunctionDef)):
        for name in statement.reads - statement.writes:
            for writer in (
                one for one in program.writers(name, last) if not one.is_an_import and one.order > statement.order
            ):
                is_new = (name in writer.binds - writer.reads and bool(writer.targets)) or bool(writer.calls("fit"))
                if (
                    is_new
                    and writer.cell is not statement.cell
                    and not writer.parent
                    and not statement.writes & writer.reads
                ):
                    renewals[writer] = statement
    if not renewals:
        return None
    renewal, stale = max(renewals, key=lambda one: one.order), list(renewals.values())
    for statement in (one for one in suspects if one.order < renewal.order and one.writes):
        if any(writer in stale for name in statement.reads for writer in program.writers(name, statement)):
            stale.append(statement)
    return Stale(sorted(set(stale), key=lambda one: one.order), renewal)
