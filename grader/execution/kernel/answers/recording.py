"""Turns on the recording of answers, in the fork that runs one notebook."""

from typing import Any

from grader.execution.job import Recording
from grader.execution.kernel.answers.choices import Choices
from grader.execution.kernel.answers.comparisons import Comparisons
from grader.execution.kernel.answers.contents import ContentsProbe
from grader.execution.kernel.answers.displays import Displays
from grader.execution.kernel.answers.panels import Panels
from grader.execution.kernel.probes.hooks import guarded
from grader.execution.kernel.probes.recorder import Recorder
from grader.execution.kernel.provenance.sources import Provenance
from grader.execution.kernel.provenance.tracer import Unit
from grader.execution.kernel.shell.interpreter import NotebookShell


def record_answers(shell: NotebookShell, recorder: Recorder, recording: Recording) -> None:
    displays, choices, comparisons = Displays(shell), Choices(shell), Comparisons(recorder)

    def after_value(unit: Unit, value: Any, provenance: Provenance) -> Provenance:
        if unit.site.role in ("statement", "return", "condition"):
            return provenance
        provenance = choices.follow(unit, value, provenance)
        if len(unit.inputs) > 1:
            comparisons.look_at(unit, value)
        displays.after_value(unit, value)
        if unit.site.role == "call":
            displays.after_call(unit, value, provenance)
        return provenance

    shell.tracer.after_value = after_value
    shell.tracer.rewriter.records_answers = True
    shell.tracer.before_print.append(displays.send_other_text)
    shell.after_result.append(lambda: guarded("display", displays.after_result))
    shell.after_statement.append(lambda statement: displays.after_statement())
    Panels(shell).install()
    if recording.contents:
        contents = ContentsProbe(shell)
        shell.after_statement.append(lambda statement: guarded("contents", lambda: contents.look_at(statement)))
        shell.after_result.append(lambda: guarded("contents", contents.look_at_the_result))
