"""Copying, linking and moving files, where the scratch folder or the sandbox would differ from Colab."""

import contextlib
import errno
import functools
import os
import shutil
from pathlib import Path
from typing import Any


def install() -> None:
    shutil.copyfile = _wrap_copyfile(shutil.copyfile)
    shutil.move = _wrap_move(shutil.move)
    os.rename, os.replace = _wrap_rename(os.rename), _wrap_rename(os.replace)


def link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError as error:  # Landlock 1 allows no hard link between folders, and some disks no link at all.
        (os.symlink if error.errno == errno.EXDEV else shutil.copyfile)(source, target)


def _wrap_copyfile(copy_file: Any) -> Any:
    """Wrap `shutil.copyfile` so that it can copy an offered file to the same name in another folder.

    An offered file is found by its name in every folder, so a copy from Drive looks like a copy onto itself.
    """

    @functools.wraps(copy_file)
    def copied(src: Any, dst: Any, **options: Any) -> Any:
        try:
            return copy_file(src, dst, **options)
        except shutil.SameFileError:
            if os.path.abspath(src) == os.path.abspath(dst):
                raise
            Path(dst).write_bytes(Path(src).read_bytes())
            return dst

    return copied


def _wrap_move(move: Any) -> Any:
    """Wrap `shutil.move` so that it can move an offered file into another folder.

    An offered file is found by its name in every folder. The target folder thus seems to hold it already, and the
    source path may not really exist.
    """

    @functools.wraps(move)
    def moved(src: Any, dst: Any, *args: Any, **options: Any) -> Any:
        if not os.path.isfile(src):
            return move(src, dst, *args, **options)
        target = os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst
        return move(src, target, *args, **options) if os.path.lexists(src) else shutil.copyfile(src, target)

    return moved


def _wrap_rename(rename: Any) -> Any:
    """Wrap a rename so that it falls back to copying and deleting.

    Landlock 1 treats each folder as a disk of its own, and refuses a rename between two.
    """

    @functools.wraps(rename)
    def renamed(src: Any, dst: Any, **options: Any) -> None:
        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            is_a_folder = os.path.isdir(src) and not os.path.islink(src)
            with contextlib.suppress(FileNotFoundError):
                (os.rmdir if is_a_folder else os.remove)(dst)
            if is_a_folder:
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst, follow_symlinks=False)
                os.remove(src)

    if rename in os.supports_dir_fd:
        os.supports_dir_fd.add(renamed)
    return renamed
