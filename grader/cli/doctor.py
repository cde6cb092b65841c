"""`grader doctor`."""

import platform

import click

from grader.cli.options import DEFAULT_LIMITS
from grader.errors import ExitCode
from grader.execution import environment, sandbox
from grader.execution.executors import usable_cores
from grader.execution.programs import graphviz_folder
from grader.execution.readiness import why_unavailable


@click.command()
def doctor() -> ExitCode:
    """Show what this machine enforces, and how its libraries differ from Colab's."""
    click.echo(f"{platform.system()} {platform.release()}, {usable_cores()} cores\n")
    outcomes: dict[str, str] = {}
    if reason := why_unavailable():
        click.echo(
            f"Sandbox: not available. {reason}\n  `check` works without it. `grade` stops, unless given --no-sandbox."
        )
    else:
        from grader.execution.trial import try_the_sandbox

        click.echo(f"Sandbox: Landlock version {sandbox.landlock_abi()} and seccomp. A trial notebook tried to:")
        outcomes = try_the_sandbox()
        for attempt, outcome in outcomes.items():
            click.echo(f"  {attempt:<40}{outcome}")
    click.echo("\nDefault limits: " + ", ".join(f"{name}={value}" for name, value in DEFAULT_LIMITS.items()))
    click.echo(f"\n{'':<20}{'here':<12}Colab")
    versions = {"Python": (platform.python_version(), environment.COLAB_PYTHON)}
    for name, on_colab in (environment.COLAB_VERSIONS | environment.COLAB_EXTRA_VERSIONS).items():
        versions[name] = environment.installed_version(name), on_colab
    for name, (here, on_colab) in versions.items():
        remark = "missing" if not here else "differs" if environment.differ(here, on_colab) else ""
        click.echo(f"  {name:<18}{here or '-':<12}{on_colab:<10}{remark}".rstrip())
    if not all(here for here, _ in versions.values()):
        click.echo("\nInstalling the grader with its `colab` extra adds the missing ones.")
    if not graphviz_folder():
        click.echo(
            "\nGraphviz's `dot` is not installed. Reports show a placeholder for its pictures; no points are lost."
        )
    return ExitCode.DONE if set(outcomes.values()) <= {"works", "blocked"} else ExitCode.GRADER_FAILED
