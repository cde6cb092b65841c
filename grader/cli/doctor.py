"""`grader doctor`."""

import importlib.metadata
import platform

import click

from grader.errors import ExitCode
from grader.execution import environment, sandbox
from grader.execution.executors import usable_cores
from grader.execution.job import Limits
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
    click.echo("\nDefault limits: " + ", ".join(f"{name}={value}" for name, value in vars(Limits()).items()))
    click.echo(f"\n{'':<16}{'here':<12}Colab")
    versions = {"Python": (platform.python_version(), environment.COLAB_PYTHON)}
    versions |= {
        name: (importlib.metadata.version(name), version) for name, version in environment.COLAB_VERSIONS.items()
    }
    for name, (here, on_colab) in versions.items():
        differs = environment.differ(here, on_colab)
        click.echo(f"  {name:<14}{here:<12}{on_colab:<10}{'differs' if differs else ''}".rstrip())
    if not graphviz_folder():
        click.echo(
            "\nGraphviz's `dot` is not installed. Reports show a placeholder for its pictures; no points are lost."
        )
    return ExitCode.DONE if set(outcomes.values()) <= {"works", "blocked"} else ExitCode.GRADER_FAILED
