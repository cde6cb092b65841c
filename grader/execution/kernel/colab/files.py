"""Gives the notebook Colab's `/content`, and finds offered data by name whatever path or URL it asks for."""

import builtins
import contextlib
import errno
import functools
import glob
import importlib.util
import io
import os
import sys
import urllib.error
import urllib.request
import urllib.response
from collections.abc import Callable, Iterable
from email.message import Message
from pathlib import Path
from typing import Any

from grader.execution.filenames import closest_name, file_name
from grader.execution.kernel.colab import copying, windows

_REDIRECTED_ROOTS = ("/content", "/kaggle", "/gdrive", "/tmp", "/root")
_ONE_PATH = ("access", "chmod", "lstat", "mkdir", "open", "readlink", "remove", "rmdir", "unlink")
_TWO_PATHS = ("link", "rename", "replace", "symlink")
_FONTS = (".ttf", ".ttc", ".otf")
_as_on_colab: Callable[[str], str] = windows.as_on_colab if sys.platform == "win32" else str
_OFFLINE = "there is no network during grading"


class Files:
    """Redirects the notebook's file and URL access to the scratch folder and the offered files.

    Install it before NumPy and pandas are imported: they keep their own references to `open`.
    """

    def __init__(self, software: list[str]) -> None:
        self.scratch = ""
        self.offered: list[str] = []
        """The paths of the offered files, the shallowest first."""
        self.makes_folders = True
        """Whether writing into a missing folder creates it, as the student may have done by hand on Colab."""
        self.on_read: Callable[[str, str], None] = lambda kind, name: None
        """Called with how an offered file was reached ("read" or "downloaded") and the name that was asked for."""
        self._software = tuple(software)
        self._fonts: dict[str, bytes] = {}
        self._stat = os.stat

    @property
    def content(self) -> str:
        return os.path.join(self.scratch, "content")

    def install(self) -> None:
        builtins.open = io.open = self._open(io.open)
        os.stat = self._with_paths(os.stat, self.file_or_folder)
        os.utime = self._with_paths(os.utime, self._existing)
        for name in _ONE_PATH:
            setattr(os, name, self._with_paths(getattr(os, name), self.local))
        copying.install()
        for name in _TWO_PATHS:
            setattr(os, name, self._with_paths(getattr(os, name), self.local, count=2))
        for name in ("chdir", "listdir", "scandir"):
            setattr(os, name, self._with_paths(getattr(os, name), self._folder))
        if sys.version_info[:2] == (3, 13):  # Its `Path.glob` keeps its own references to these.
            globber = vars(glob)["_StringGlobber"]
            globber.scandir, globber.lstat = staticmethod(os.scandir), staticmethod(os.lstat)
        urllib.request.OpenerDirector.open = self._open_url(urllib.request.OpenerDirector.open)  # type: ignore[method-assign]
        self._answer_requests()
        self._redirect_pandas_folder_check()

    def keep_in_memory(self, font: str) -> None:
        """Serve a font's file from memory.

        Otherwise matplotlib reads the file again for every letter, which is most of the time that text takes.
        """
        self._fonts[os.path.realpath(font)] = Path(font).read_bytes()

    def receive(self, scratch: str, name: str, pieces: Iterable[bytes]) -> None:
        """Straight to the disk, so that a large file takes none of the notebook's memory."""
        path = Path(scratch, "content", name)
        Path(scratch, "content/sample_data").mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.writelines(pieces)

    def move_in(self, scratch: str, received: Iterable[str]) -> None:
        self.offered = [str(path) for name in received if (path := Path(scratch, "content", name)).is_file()]
        self.scratch = scratch
        for folder in ("content/sample_data", "root", "tmp"):
            Path(scratch, folder).mkdir(parents=True, exist_ok=True)
        # Where the student kept each file on Colab is unknown, so all are in the working folder too.
        self.offered = list(dict.fromkeys([*self._linked_into(self.content), *self.offered]))
        os.chdir(self.content)

    def filled_folder(self, path: str) -> str:
        """Makes one of Colab's folders, with every offered file in it."""
        os.makedirs(folder := self.local(path), exist_ok=True)
        self._linked_into(folder)
        return folder

    def download(self, name: str) -> str | None:
        """Return the offered file that matches a name or URL, or None. A match is reported as a download."""
        if path := closest_name(name, self.offered):
            self.on_read("downloaded", file_name(name))
        return path

    def content_of(self, offered: str) -> bytes:
        """Return an offered file's bytes, without reporting that as a read by the notebook."""
        with io.FileIO(offered) as file:
            return file.readall()

    def is_a_librarys(self, path: str) -> bool:
        return path.startswith(self._software)

    def local(self, path: str) -> str:
        """Where one of Colab's paths lies in the scratch folder."""
        if not self.scratch or path.startswith((self.scratch, *self._software)):
            return path
        written = _as_on_colab(path)
        if self.scratch.startswith(path + os.sep) and written not in _REDIRECTED_ROOTS:
            return path  # `Path.resolve` looks at each folder on the way to the scratch folder.
        if any(written == root or written.startswith(root + "/") for root in _REDIRECTED_ROOTS):
            return self.scratch + written.replace("/drive/My Drive", "/drive/MyDrive").replace("/", os.sep)
        return path

    def _exists(self, path: str) -> bool:
        try:
            self._stat(path)
        except (OSError, ValueError):
            return False
        return True

    def file_or_folder(self, path: str) -> str:
        is_a_drive_folder = "drive/" in _as_on_colab(path) and not os.path.splitext(path)[1]
        return self._folder(path) if is_a_drive_folder else self._readable(path)

    def _existing(self, path: str) -> str:
        """Return the local path, or raise if it does not exist.

        In the sandbox `utime` always succeeds, but `Path.touch` relies on it to fail for a new file.
        """
        self._stat(self.local(path))
        return self.local(path)

    def _readable(self, path: str) -> str:
        local = self.local(path)
        if not self.scratch or self.is_a_librarys(path) or self._exists(local):
            return local
        if path.lower().endswith(_FONTS):
            # A Japanese font that `!apt install` would have brought.
            return japanese_font()
        # Python tries many paths for a module, and must not get another package's `__init__.py`.
        return local if path.endswith("__init__.py") else closest_name(path, self.offered) or local

    def _to_read(self, path: str) -> str:
        if not self.is_a_librarys(path) and closest_name(path, self.offered):
            self.on_read("read", file_name(path))
        return self._readable(path)

    def _folder(self, path: str) -> str:
        """Return a folder's local path.

        A missing Drive or input folder is first created, with the offered files. The student's own folders are unknown,
        so any that the notebook names must exist and hold the data.
        """
        local = self.local(path)
        in_drive = self.scratch and os.path.abspath(local).startswith(self.scratch)
        if in_drive and not self._exists(local) and any(word in local for word in ("drive", "input")):
            os.makedirs(local)
            self._linked_into(local)
        return local

    def _linked_into(self, folder: str) -> list[str]:
        sources = {os.path.basename(source): source for source in reversed(self.offered)}
        sources.pop("__init__.py", None)
        for name, source in sources.items():
            with contextlib.suppress(FileExistsError):
                copying.link(source, os.path.join(folder, name))
        return [os.path.join(folder, name) for name in sorted(sources)]

    def _writable(self, path: str) -> str:
        folder = self._folder(os.path.dirname(path) or ".")
        if self.makes_folders and self.scratch and os.path.abspath(folder).startswith(self.scratch):
            with contextlib.suppress(FileExistsError):
                os.makedirs(folder, exist_ok=True)
        return self.local(path)

    def _redirect_pandas_folder_check(self) -> None:
        """Make pandas check the redirected folder, since it refuses a missing one before it opens the file."""
        from pandas.io import common
        from pandas.io.formats import format as formats

        check = common.check_parent_directory
        for module in (common, formats):
            module.check_parent_directory = lambda path: check(_resolved(path, self._writable))

    def _with_paths(self, function: Any, resolve: Callable[[str], str], count: int = 1) -> Any:
        @functools.wraps(function)
        def redirected(*args: Any, **options: Any) -> Any:
            paths = [_resolved(path, resolve) for path in args[:count]]
            return function(*paths, *args[count:], **options)

        # shutil asks these sets what each function can do.
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if function in abilities:
                abilities.add(redirected)
        return redirected

    def _open(self, real_open: Any) -> Any:
        @functools.wraps(real_open)
        def redirected(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if mode == "rb" and isinstance(file, str) and file in self._fonts:
                font = io.BytesIO(self._fonts[file])
                font.name = file
                return font
            return real_open(_resolved(file, self._to_read if "r" in mode else self._writable), mode, *args, **options)

        return _NotAMethod(redirected)

    def _open_url(self, real_open: Any) -> Any:
        def answer(opener: Any, request: Any, *args: Any, **options: Any) -> Any:
            url = getattr(request, "full_url", request)
            if not url.startswith(("http", "ftp")):
                return real_open(opener, request, *args, **options)
            if path := self.download(url):
                return urllib.response.addinfourl(io.BytesIO(self.content_of(path)), Message(), url, 200)
            raise urllib.error.URLError(OSError(errno.ENETUNREACH, _OFFLINE, url))

        return answer

    def _answer_requests(self) -> None:
        import requests

        def send(adapter: Any, request: Any, **options: Any) -> requests.Response:
            if not (path := self.download(request.url)):
                raise requests.ConnectionError(errno.ENETUNREACH, _OFFLINE, request.url)
            response = requests.Response()
            response.status_code, response.url, response.request = 200, request.url, request
            response.raw, response.encoding = io.BytesIO(self.content_of(path)), "utf-8"
            return response

        requests.adapters.HTTPAdapter.send = send  # type: ignore[method-assign, assignment]


def not_offered(name: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, _OFFLINE, name)


def japanese_font() -> str:
    """Return the path of the Japanese font, without importing its package, which would also select the font."""
    package = importlib.util.find_spec("matplotlib_fontja")
    return str(Path(str(package and package.origin)).with_name("fonts") / "ipaexg.ttf")


def _resolved(path: Any, resolve: Callable[[str], str]) -> Any:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    return resolve(text) if isinstance(text, str) else path


class _NotAMethod(functools.partial[Any]):
    """Like the built-in `open`, stays unbound when a class stores it as an attribute."""

    def __get__(self, instance: object, owner: object = None) -> "_NotAMethod":
        return self
