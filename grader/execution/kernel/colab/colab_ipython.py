"""Adds what Colab's IPython 7 and its kernel provide, and a newer IPython without a kernel lacks."""

import re

import IPython.core.display
import IPython.display
from IPython.core.inputtransformer2 import PromptStripper
from IPython.core.interactiveshell import InteractiveShell
from matplotlib_inline import backend_inline
from traitlets.config import Application

_DISPLAY_NAMES = ("display", "clear_output", "update_display", "DisplayHandle", "publish_display_data")
_FIGURE_NAMES = ("set_matplotlib_formats", "set_matplotlib_close")


class _Comms:
    def register_target(self, name: str, handler: object) -> None:
        """Do nothing. Colab's ipywidgets 7, which seaborn imports, calls this to listen for a browser."""


class _Kernel:
    comm_manager = _Comms()

    def do_shutdown(self, restart: bool = False) -> dict[str, object]:
        return {"status": "ok", "restart": restart}

    def get_parent(self) -> dict[str, object]:
        """Return an empty request. It is called by ipywidgets to ask which request an output belongs to."""
        return {}


def install(shell: InteractiveShell) -> None:
    names = {name: getattr(IPython.display, name) for name in _DISPLAY_NAMES}
    names |= {name: getattr(backend_inline, name) for name in _FIGURE_NAMES}
    for module in (IPython.core.display, IPython.display):
        for name, value in names.items():
            vars(module).setdefault(name, value)
            if name not in (listed := vars(module).get("__all__", [name])):
                listed.append(name)
    # Code that is pasted from a library's docs may keep the `...` prompts of its further lines.
    shell.input_transformers_cleanup.append(PromptStripper(re.compile(r"^\.\.\.( |$)"), re.compile(r"^>>> ")))
    for owner in (shell, Application):
        owner.kernel = _Kernel()  # type: ignore[union-attr]
