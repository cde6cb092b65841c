"""Offline stand-ins for `google.colab`."""

import errno
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.execution.filenames import closest_name, name_key
from grader.execution.job import Job
from grader.execution.kernel.channel import Channel
from grader.execution.kernel.colab.files import Files
from grader.execution.kernel.shell.failures import NeedsInput


def do_nothing(*args: object, **options: object) -> None:
    return None


def _needs_a_person(*args: object, **options: object) -> None:
    raise NeedsInput("this needs a browser or an account, which grading does not have")


class _Uploads(dict[str, bytes]):
    """Uploaded files by name. A lookup treats "train.csv" and "train (1).csv" as the same file."""

    def __missing__(self, name: str) -> bytes:
        if saved := closest_name(name, self):
            return self[saved]
        raise FileNotFoundError(errno.ENOENT, "this upload was not handed in", name)


class Colab:
    def __init__(self, files: Files, channel: Channel, job: Job) -> None:
        self._files, self._channel, self._job = files, channel, job

    def install(self) -> None:
        members: dict[str, dict[str, Any]] = {
            "drive": {"mount": self._mount, "flush_and_unmount": do_nothing},
            "files": {"upload": self._upload, "upload_file": self._upload_file, "download": _download},
            "userdata": {"get": _needs_a_person},
            "output": {"eval_js": _needs_a_person},
            "data_table": {"DataTable": lambda dataframe, *args, **options: dataframe},
            "patches": {},
            "auth": {},
            "runtime": {},
            "autoviz": {},
            "_message": {"blocking_request": _needs_a_person},
        }
        google = (
            importlib.import_module("google") if importlib.util.find_spec("google") else stand_in_module("google", {})
        )
        modules = {name: stand_in_module(f"google.colab.{name}", contents) for name, contents in members.items()}
        google.colab = stand_in_module("google.colab", modules)  # type: ignore[attr-defined]

    def _mount(self, mountpoint: str, *args: object, **options: object) -> None:
        os.makedirs(os.path.join(mountpoint, "MyDrive"), exist_ok=True)
        print(f"Mounted at {mountpoint}")

    def _upload(self, target_dir: str = "") -> dict[str, bytes]:
        offered = [path for path in self._files.offered if os.path.dirname(path) == self._files.content]
        code = "\n".join(source for _, source in self._job.cells).casefold()
        mentioned = [path for path in offered if Path(name_key(path)).stem in code]
        guessed = [os.path.basename(path) for path in mentioned or offered]
        names = self._job.saved_run(self._channel.cell).uploads or guessed
        if names and all(name.endswith(".whl") for name in names):
            return {}  # The self-check's own package, which need not be installed here.
        if absent := [name for name in names or ["(upload)"] if not closest_name(name, offered)]:
            raise FileNotFoundError(errno.ENOENT, "this upload was not handed in", absent[0])
        uploads = _Uploads()
        for name in names:
            saved, source = Path(target_dir, os.path.basename(name)), Path(str(closest_name(name, offered)))
            saved.parent.mkdir(parents=True, exist_ok=True)
            uploads[str(saved)] = self._files.content_of(str(source))
            self._files.on_read("read", saved.name)
            saved.write_bytes(uploads[str(saved)])
            print(f"Saving {source.name} to {saved}")
        return uploads

    def _upload_file(self, filename: str) -> None:
        Path(filename).write_bytes(next(iter(self._upload().values())))


def _download(filename: str) -> None:
    if not os.path.exists(filename):
        raise FileNotFoundError(errno.ENOENT, "Cannot find file", str(filename))


def stand_in_module(name: str, members: dict[str, Any]) -> ModuleType:
    def any_other_function(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return do_nothing

    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[], __spec__=ModuleSpec(name, None, is_package=True))
    if name.count(".") == 2:
        vars(module)["__getattr__"] = any_other_function
    return module
