"""An IPython shell that behaves as Colab's does, and reports outputs and failures to the channel."""

import ast
import base64
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import LSString, SList
from traitlets.config import Config

from grader.execution import newer_syntax
from grader.execution.kernel import compat
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.commands import Commands
from grader.execution.kernel.provenance.shown import ShownValues
from grader.execution.kernel.provenance.stages import StageLog
from grader.execution.kernel.provenance.tracer import Tracer
from grader.execution.kernel.shell.failure_log import FailureLog
from grader.execution.kernel.shell.failures import SessionEnded, source_of

_KEPT_TYPES = ("text/plain", "text/html", "text/markdown", "image/png", "image/jpeg", "image/svg+xml")
_JUPYTER_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole")
"""A kernel adds these for its front end, so IPython alone lacks them."""
_BARE_PIP = re.compile(r"^(\s*)(pip3? +install\b)")


def _kept(bundle: dict[str, Any]) -> dict[str, str]:
    return {
        mime: base64.b64encode(content).decode() if isinstance(content, bytes) else str(content)
        for mime, content in bundle.items()
        if mime in _KEPT_TYPES
    }


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: object = None) -> None:
        self.shell.channel.show("result", _kept(format_dict), self.shell.shown.result())  # type: ignore[union-attr]
        for observer in self.shell.after_result:  # type: ignore[union-attr]
            observer()

    def finish_displayhook(self) -> None:
        compat.finish_display(self)


class _Publisher(DisplayPublisher):
    shell: "NotebookShell"

    def publish(self, data: dict[str, Any], *args: Any, **options: Any) -> None:
        self.shell.channel.show("display", _kept(data), self.shell.shown.displayed())

    def clear_output(self, wait: bool = False) -> None:
        self.shell.channel.show("clear", {})


class _Compiler(CachingCompiler):
    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
        return newer_syntax.parse(source, lambda text: CachingCompiler.ast_parse(self, text, filename, symbol))


class NotebookShell(InteractiveShell):
    channel: Channel
    commands: Commands
    failures: FailureLog
    stages: StageLog
    tracer: Tracer
    shown: ShownValues
    after_statement: list[Callable[[ast.stmt], None]]
    after_any_statement: list[Callable[[ast.stmt], None]]
    """Also after one that failed."""
    after_result: list[Callable[[], None]]
    position = 0
    """The line of its cell at which the running statement starts."""
    _remaining: list[ast.stmt]
    """The running statement and those after it."""
    _unparsed = ""
    """The cell's source, for a failure that comes before it has statements."""
    _go_on = False

    @classmethod
    def start(cls, channel: Channel, commands: Commands) -> "NotebookShell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, displayhook_class=_ResultHook, display_pub_class=_Publisher, compiler_class=_Compiler
        )
        shell.channel, shell.commands, shell._remaining = channel, commands, []
        shell.after_statement, shell.after_any_statement, shell.after_result = [], [], []
        shell.db = {}  # `%cd` keeps its history here, which would be a folder outside the sandbox.
        for name in ("pip", "conda", "mamba", "uv", "tensorflow_version"):
            shell.register_magic_function(lambda line: shell._run_command(f"pip {line}"), "line", name)
        for name in ("bash", "sh", "shell"):
            shell.register_magic_function(lambda line, cell: shell._run_command(cell), "cell", name)
        for name in ("matplotlib", "autoreload", *_JUPYTER_MAGICS):
            shell.register_magic_function(lambda line: None, "line", name)
        assert shell.extension_manager
        shell.extension_manager.loaded.add("autoreload")
        shell.enable_matplotlib("inline")
        compat.keep_no_tracebacks(shell)
        return shell

    def run_notebook_cell(self, source: str) -> None:
        self._unparsed = source
        self.run_cell(_as_colab_reads(source), store_history=True)

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str = "last_expr", **options: Any
    ) -> bool:
        """Run statement by statement, so that one which only works on Colab does not take the rest with it."""
        self._unparsed = ""
        nodelist = [part for statement in nodelist for part in _one_import_each(statement)]
        for position, statement in enumerate(nodelist):
            shown = interactivity if statement is nodelist[-1] or interactivity == "all" else "none"
            self._remaining, self.position = nodelist[position:], statement.lineno
            with self.stages.following(statement, cell_name):
                traced = self._traced(statement, cell_name)
                failed = await super().run_ast_nodes([traced], cell_name, interactivity=shown, **options)
                self.tracer.end_statement()
            self._remaining = []
            for observer in self.after_any_statement:
                observer(statement)
            if not failed:
                self.failures.succeeded(statement)
                for observer in self.after_statement:
                    observer(statement)
            elif not self._go_on:
                return True
        return False

    def _traced(self, statement: ast.stmt, filename: str) -> ast.stmt:
        self.tracer.begin_statement()
        try:
            return self.tracer.rewriter.rewritten(statement, filename)
        except Exception:  # Such as code that is nested too deeply. It still runs, and its values have no sources.
            return statement

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error is not None:
            self.report(error)

    def showsyntaxerror(self, *args: Any, **options: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def report(self, error: BaseException) -> None:
        self._go_on = self.failures.failed(error, [source_of(it) for it in self._remaining] or [self._unparsed])

    def safe_execfile_ipy(self, fname: str, *args: Any, **options: Any) -> None:
        """`%run other.ipynb`. A cell that fails there is reported once, as part of the running cell."""
        if not str(fname).endswith(".ipynb"):
            super().safe_execfile_ipy(fname, *args, **options)
            return
        remaining = self._remaining
        for cell in json.loads(Path(fname).read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                self._remaining, self._unparsed = [], "".join(cell["source"])
                self.run_cell(_as_colab_reads(self._unparsed), silent=True)
        self._remaining = remaining

    def system(self, cmd: str) -> None:
        self._run_command(self.var_expand(cmd, depth=1))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        text = "".join(self.commands.output_of(self.var_expand(cmd, depth=depth + 1)))
        return SList(text.splitlines()) if split else LSString(text)

    def enable_gui(self, gui: object = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SessionEnded("exit() ends the Colab session")

    def _run_command(self, command: str) -> None:
        for text in self.commands.output_of(command):
            sys.stdout.write(text)
        self.user_ns["_exit_code"] = self.commands.exit_code


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    """So that a name which is missing does not take the others with it."""
    if isinstance(statement, ast.Import):
        return [ast.copy_location(ast.Import([name]), statement) for name in statement.names]
    if isinstance(statement, ast.ImportFrom):
        parts = (ast.ImportFrom(statement.module, [name], statement.level) for name in statement.names)
        return [ast.copy_location(part, statement) for part in parts]
    return [statement]


def _as_colab_reads(source: str) -> str:
    """Colab's IPython drops the first line's indent from every line that has it; newer ones are stricter."""
    lines = source.splitlines(keepends=True)
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return "".join(_BARE_PIP.sub(r"\1!\2", line.removeprefix(indent)) for line in lines)
