"""Confines the calling process, and all it starts, with Landlock (files) and seccomp (everything else)."""

import contextlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

_TRUNCATION_ABI = 3
_SIGNAL_SCOPE_ABI = 6

_PACKAGE = Path(__file__).resolve().parents[1]
_SYSTEM_FILES = (
    "/etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release "
    "/var/cache/fontconfig /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /dev/random /dev/urandom /dev/zero"
)
_SOFTWARE_FOLDERS = (
    "bin",
    "sbin",
    "lib",
    "lib64",
    "libexec",
    "share/fonts",
    "share/fontconfig",
    "share/zoneinfo",
    "pyvenv.cfg",
)


def landlock_abi() -> int:
    """The running kernel's Landlock version, or 0 without it."""
    if sys.platform != "linux":
        return 0
    import landlockpy

    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:  # A container's own filter may answer with EPERM.
        return 0


class Sandbox:
    """Works out once what notebooks may read; `enter` is then quick in each forked process."""

    def __init__(self, hidden: Iterable[Path], readable: Iterable[Path], abi: int | None = None) -> None:
        """`hidden` stays closed even where it lies inside a software folder. `abi` imitates an older kernel."""
        self._abi = abi or landlock_abi()
        packages = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]
        prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
        roots = [
            *packages,
            Path(sysconfig.get_path("stdlib")),
            *(Path(prefix, folder) for prefix in prefixes for folder in _SOFTWARE_FOLDERS),
            *(Path(name) for name in _SYSTEM_FILES.split()),
            *readable,
        ]
        # An installed grader carries the reference solutions inside its own package folder.
        closed = {path.resolve() for path in (*hidden, _PACKAGE, *(folder / _PACKAGE.name for folder in packages))}
        closed = {path for path in closed if path.exists()}
        existing = {root.resolve() for root in roots if os.path.exists(root)}
        parts = {part for root in existing for part in _without(root, closed)}
        self._readable = {str(part): part.is_dir() for part in parts}
        """Each path, and whether it is a folder."""
        self._listable = {folder for folder in packages if folder.is_dir()} | {Path(sysconfig.get_path("stdlib"))}

    def enter(self, scratch: Path) -> None:
        from landlockpy import AccessFS, Ruleset, Scope, fs_for_abi, net_for_abi, scope_for_abi

        from grader.execution.syscalls import restrict_system_calls

        every_right = fs_for_abi(self._abi)
        read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
        read_folder = read_file | AccessFS.READ_DIR
        scopes = (Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) & scope_for_abi(self._abi)
        with Ruleset(handled_fs=every_right, handled_net=net_for_abi(self._abi), scoped=scopes) as rules:
            for path, is_folder in (*self._readable.items(), ("/proc/self", True)):
                with contextlib.suppress(FileNotFoundError):
                    rules.allow_path(path, read_folder if is_folder else read_file)
            for folder in self._listable:
                rules.allow_path(folder, AccessFS.READ_DIR)
            rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
            rules.allow_path(scratch, every_right & ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR))
            rules.restrict()
        restrict_system_calls(
            signals_are_scoped=self._abi >= _SIGNAL_SCOPE_ABI, truncation_is_checked=self._abi >= _TRUNCATION_ABI
        )


def _without(root: Path, closed: set[Path]) -> Iterator[Path]:
    """Cover `root` except the closed paths inside it. Landlock can only allow, so their siblings are listed."""
    if root in closed:
        return
    if not any(root in path.parents for path in closed):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _without(child, closed)
