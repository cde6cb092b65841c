"""`grader accept`, `grader history`, `grader forget` and `grader term`."""

from collections.abc import Callable
from pathlib import Path

import click

from grader import api
from grader.cli import options
from grader.cli.prompts import confirm
from grader.errors import ExitCode, UsageError
from grader.resources import LANGUAGES

_lang = click.option("--lang", type=click.Choice(LANGUAGES), help="[default: the one that was graded in]")
_yes = click.option("--yes", is_flag=True, help="Accept the old and new grades that it lists, without asking.")


def _ask(yes: bool) -> Callable[[str], bool]:
    def ask(changes: str) -> bool:
        if yes:
            click.echo(changes)
        return yes or confirm(f"{changes}\nAccept these?")

    return ask


@click.command()
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@options.results
@_yes
@options.by
def accept(students: tuple[str, ...], folder: Path, yes: bool, by: str | None) -> ExitCode:
    """Show the held changes to grades that were decided or exported, and accept them. The default is all students."""
    results = api.accept(students, results=folder, yes=_ask(yes), by=by)
    click.echo("\n".join(results.news))
    return ExitCode.GRADER_FAILED if results.outdated_files else ExitCode.DONE


@click.command()
@click.argument("student")
@options.results
@click.option("--files", type=options.FOLDER, metavar="DIR", help="Also write their notebooks and rubrics here.")
@_lang
def history(student: str, folder: Path, files: Path | None, lang: str | None) -> None:
    """Show a student's attempts, and when, why and by whom their grade changed."""
    from grader.gradebook.submissions.removal import find_student
    from grader.pipeline.classroom.locking import claim_graded
    from grader.pipeline.commands.history import student_history, write_files

    with claim_graded(folder, may_be_read_only=True) as claimed:
        found = find_student(claimed.book, student)
        click.echo(student_history(claimed, found, lang))
        if files:
            click.echo(f"\nWrote {write_files(claimed, found, files)} files to {files}.")


@click.command()
@click.argument("students", nargs=-1, metavar="STUDENT...")
@options.results
@click.option("--run", type=click.IntRange(1), metavar="N", help="Instead, take back all that run N brought.")
@_yes
@options.by
def forget(students: tuple[str, ...], folder: Path, run: int | None, yes: bool, by: str | None) -> ExitCode:
    """Remove students from the gradebook, with their files, reports, decisions and history. It cannot be undone."""
    from grader.pipeline.classroom.locking import claim_graded
    from grader.pipeline.commands.forget import forget_run
    from grader.text import one_line

    if bool(students) == bool(run):
        raise UsageError("Name either the students to forget, or a run with --run.")
    if run:
        with claim_graded(folder) as claimed:
            results = forget_run(claimed, run, _ask(yes), api.who(by))
    else:
        results = api.forget(students, results=folder, by=by)
    click.echo("\n".join(map(one_line, results.news)))
    return ExitCode.GRADER_FAILED if results.outdated_files else ExitCode.DONE


@click.command()
@click.argument("folders", nargs=-1, required=True, type=options.FOLDER, metavar="DIR...")
@click.option("--out", type=options.FOLDER, required=True, help="Where index.html, term.csv and term.xlsx go.")
@_lang
def term(folders: tuple[Path, ...], out: Path, lang: str | None) -> None:
    """Put several assignments into one sheet and one page, with each student's total."""
    from grader.pipeline.commands.term import write_term
    from grader.reporting.term import term_notes
    from grader.words import Words

    joined = write_term(folders, out, lang, api.who(None))
    words = Words(lang or joined.assignments[0].lang)
    news = [
        f"{name}: {line}"
        for name, results in zip(joined.names, joined.assignments, strict=True)
        for line in results.news
    ]
    click.echo(
        "\n".join([*news, *term_notes(joined, words), f"{words.say('term')}: {out / 'index.html'}, {out / 'term.csv'}"])
    )
