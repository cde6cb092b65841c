"""decisions.toml, which the instructor edits by hand."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import tomlkit

from grader.errors import Message, UsageError
from grader.gradebook.store.contents import Student
from grader.lms.identity import id_key
from grader.scoring.decisions import ALL, Decision, Decisions
from grader.storage import replace_for_good
from grader.text import decoded
from grader.toml_files import UNKNOWN_KEY, one_of, parse_toml, validated

# Each key of a student's table: its form, and what it does.
_FORMS = {
    "points": ("points = {{ {criterion} = 0 }}", "replaces the automatic points of: {criteria}"),
    "overrule": ('overrule = ["no-figure", "cell-error@7"]', "a finding's code, with @ and its cell for only one"),
    "reviewed": ("reviewed = true", "gives what could not be checked, and confirms a suspected mistake"),
    "adjustment": ('adjustment = {{ points = -5, reason = "Shown to the student." }}', "added to the score"),
    "comment": ('comment = "Shown to the student."', ""),
    "comments": ('comments = {{ {criterion} = "Shown to the student, under that criterion." }}', ""),
    "note": ('note = "Never shown to the student."', ""),
    "extension": ("extension = 2027-01-15T23:59:00", "this student's own deadline"),
    "waive_late_penalty": ("waive_late_penalty = true", ""),
    "attempt": ("attempt = 1", "the attempt that counts, as `grader history` numbers them"),
    "excused": ("excused = true", ""),
    "keep_grade": ("keep_grade = {{ adds = 5, for_losses = {{ {criterion} = 5 }} }}", "less as those losses shrink"),
    "notebook": ('notebook = "0123456789ab"', "the version that the decision is about"),
}
_HEADING = """\
# Your decisions. The grader's pages write them here. You can also edit this file, and then run `grader grade` again.
format = 1

# [students."A123"]
"""


def example_file(criteria: Collection[str]) -> bytes:
    """Return a new decisions file, which holds no decision but has comments that show how to write one."""
    lines = [f"# {form}    # {meaning}" if meaning else f"# {form}" for form, meaning in _FORMS.values()]
    return (_HEADING + _filled("\n".join(lines), criteria) + "\n\n").encode()


def parse_decisions(content: bytes, path: Path, most_points: Mapping[str, float]) -> Decisions:
    tables = parse_toml(content, path)
    decisions = validated(Decisions, tables, path, lambda key, why: _with_the_right_form(key, why, most_points))
    require_fitting(decisions, path, most_points)
    return decisions


def require_fitting(decisions: Decisions, path: Path, most_points: Mapping[str, float]) -> None:
    """Raise UsageError unless the decisions fit the rubric's criteria and name no student twice."""
    given = {f"everyone.{key}": getattr(decisions.everyone, key) for key in ("points", "points_with_link")}
    given |= {f"students.{student}.points": decision.points for student, decision in decisions.students.items()}
    for table, points in given.items():
        whose = table.rpartition(".")[0]
        who = Message(whose, "everyone") if whose == "everyone" else whose.removeprefix("students.")
        for name, value in points.items():
            where = f"{path}: {table}.{name}"
            try:
                most = most_points[one_of(name, most_points, "a criterion")]
            except ValueError as error:
                raise UsageError(
                    Message(f"{where}: {error}", "decision-no-criterion", file=path, student=who, criterion=name)
                ) from None
            if value != ALL and value > most:
                raise UsageError(
                    Message(
                        f"{where}: the criterion has only {most:g} points. For more, use an adjustment.",
                        "decision-too-many-points",
                        student=who,
                        criterion=name,
                        points=f"{value:g}",
                        most=f"{most:g}",
                    )
                )
    spellings: dict[str, str] = {}
    for student, decision in decisions.students.items():
        try:
            for name in decision.comments:
                one_of(name, most_points, "a criterion")
        except ValueError as error:
            raise UsageError(
                Message(
                    f"{path}: students.{student}.comments: {error}",
                    "decision-no-criterion",
                    file=path,
                    student=student,
                    criterion=name,
                )
            ) from None
        if spellings.setdefault(id_key(student), student) != student:
            raise UsageError(
                Message(
                    f"{path}: students.{student}: this student has two tables.",
                    "decision-twice",
                    file=path,
                    student=student,
                )
            )


def tables_of(students: Sequence[Student], decisions: Decisions) -> dict[str, str]:
    """Return the name of each student's table, by student id.

    A table under a former id still applies, unless that id is now another student's.
    """
    typed = {id_key(name): name for name in decisions.students}
    in_use = {id_key(student.identity.student) for student in students}
    tables = {}
    for student in students:
        former = [key for key in map(id_key, reversed(student.former_ids)) if key not in in_use]
        names = list(filter(None, map(typed.get, dict.fromkeys([id_key(student.identity.student), *former]))))
        if len(names) > 1:
            names = [name for name in names if decisions.students[name].entries] or names[:1]
        if len(names) > 1:
            raise UsageError(
                f"The decisions students.{names[0]} and students.{names[1]} are both about {student.identity.student}, "
                "whose id has changed. Join the two tables."
            )
        if names:
            tables[student.identity.student] = names[0]
    return tables


def decisions_by_student(students: Sequence[Student], decisions: Decisions) -> dict[str, Decision]:
    return {student: decisions.students[name] for student, name in tables_of(students, decisions).items()}


def unused_tables(students: Sequence[Student], decisions: Decisions) -> list[str]:
    used = set(tables_of(students, decisions).values())
    return [name for name in decisions.students if name not in used]


def changed_tables(
    students: Sequence[Student], decisions: Decisions, changed: Mapping[str, Decision]
) -> dict[str, Decision]:
    """Return the tables to write for these students' new decisions, by table name.

    A table from when a group was one entry holds for all its members, so it is first copied to each of them.
    """
    tables = tables_of(students, decisions)
    holders = Counter(tables.values())
    shared = {name for student in changed if (name := tables.get(student)) and holders[name] > 1}
    written = dict.fromkeys(shared, Decision())
    written |= {student: decisions.students[name] for student, name in tables.items() if name in shared}
    own = {student: name for student, name in tables.items() if name not in shared}
    return written | {own.get(student, student): decision for student, decision in changed.items()}


def remove_tables(path: Path, names: Collection[str]) -> None:
    """Remove students' tables and the comments directly above them. The rest of the file stays as it was typed."""
    text = decoded(path.read_bytes())[0]
    for name in names:
        document = tomlkit.parse(text)
        del document["students"][name]
        text = _with_the_right_comments(text.splitlines(keepends=True), tomlkit.dumps(document))
    replace_for_good(path, text.encode())


def _with_the_right_comments(before: list[str], after: str) -> str:
    """Return `after`, corrected so that the removed table takes its own comments with it.

    In tomlkit the comments above a table belong to the table before it, so the wrong ones are removed.
    """
    kept = after.splitlines(keepends=True)
    size = len(before) - len(kept)
    headers = (at for at, line in enumerate(before) if line.lstrip().startswith("["))
    start = next((at for at in headers if before[:at] + before[at + size :] == kept), None)
    if start is None:  # It was not one table under a header of its own.
        return after
    end = start + size
    while end < len(before) and before[end - 1].lstrip().startswith("#"):
        end -= 1
    while start > 0 and before[start - 1].lstrip().startswith("#"):
        start -= 1
    return "".join(before[:start] + before[end:])


def _with_the_right_form(key: list[str], why: str, criteria: Collection[str]) -> str:
    is_a_students_key = key[0] == "students" and len(key) > 2
    name = key[2] if is_a_students_key else key[-1] if key[0] != "everyone" else "points"
    if key[0] == "saved_comments":
        return _filled('write a list for each criterion: {criterion} = ["A comment.", "Another."]', criteria)
    if key[0] == "everyone" and key[1:2] in (["mistakes"], ["answers"]):
        return f'{why.removesuffix(".")}. The form is: no-figure = {{ cost = 0, comment = "Shown to the student." }}'
    if key[0] == "everyone":
        why += ". [everyone] takes only points, points_with_link, mistakes and answers"
    elif not is_a_students_key and key[0] != "format":
        return f'{why}. Put each decision below a line such as [students."A123"].'
    elif name not in _FORMS and why == UNKNOWN_KEY:
        try:
            one_of(name, _FORMS, "a key of a decision")
        except ValueError as error:
            return str(error)
    why = why.partition(" or instance of")[0].replace("a valid dictionary", "a table")
    sentence = why if why.endswith((".", "?")) else f"{why}."
    return f"{sentence} The form is: {_filled(_FORMS[name][0], criteria)}" if name in _FORMS else why


def _filled(text: str, criteria: Collection[str]) -> str:
    return text.format(criterion=next(iter(criteria), "tree"), criteria=", ".join(criteria))
