"""`grader.check()`: the self-check that students run in a notebook cell."""

import json
import sys
import tempfile
from pathlib import Path

from grader.api import PathArgument, Paths, as_paths, grade_notebook, local_executor
from grader.errors import UsageError
from grader.results import Result

_COLAB_SECONDS = 30


class _ShownResult(Result):
    def _ipython_display_(self) -> None:
        """`check` has shown it already; as a cell's last line it would appear twice."""


def check(
    path: PathArgument | None = None, *, rubric: PathArgument | None = None, data: Paths = (), lang: str = "ja"
) -> Result:
    """Grade a notebook in a separate process, and show the report below the cell.

    On Colab, leave `path` out: the open notebook is used. Elsewhere, save the notebook and give its path.
    """
    from IPython.display import display

    if path is None:
        result = _check_open_notebook(rubric, as_paths(data), lang)
    else:
        result = grade_notebook(path, rubric=rubric, data=data, lang=lang, sandbox=None, for_student=True)
    display(result)
    return _ShownResult.model_validate(result.model_dump()).with_report(result.to_html)


def _check_open_notebook(rubric: PathArgument | None, data: list[Path], lang: str) -> Result:
    with local_executor(sandbox=None) as executor, tempfile.TemporaryDirectory(prefix="grader-") as folder:
        from grader.pipeline.notebook.setup import build_grader
        from grader.pipeline.notebook.single import Checker
        from grader.rubric.loading import load_rubric
        from grader.words import Words

        grader, words = build_grader(load_rubric(rubric, data), executor, None), Words(lang)
        name = grader.rubric.file.notebook
        if "google.colab" not in sys.modules:
            raise UsageError(words.say("check-needs-path", notebook=name))
        Path(folder, name).write_bytes(_from_colab() or _uploaded(folder, words.say("check-upload")))
        return Checker(grader, executor, words, for_student=True).check(Path(folder, name), own_folder=Path.cwd())


def _from_colab() -> bytes | None:
    try:
        from google.colab import _message

        return json.dumps(
            _message.blocking_request("get_ipynb", request="", timeout_sec=_COLAB_SECONDS)["ipynb"]
        ).encode()
    except Exception:  # The interface is private to Colab, and may fail in any way.
        return None


def _uploaded(folder: str, request: str) -> bytes:
    from google.colab import files

    print(request)
    uploads: dict[str, bytes] = files.upload(folder)
    if not uploads:
        raise UsageError(request)
    return next(iter(uploads.values()))
