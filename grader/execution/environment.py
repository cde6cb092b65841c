"""The environment that notebooks run in, and how it compares with Colab's."""

import hashlib
import importlib.metadata
import os
import platform
import shlex
import shutil
import site
import sys
from functools import cache
from pathlib import Path

import platformdirs

STANDINS = Path(__file__).with_name("standins")

COLAB_PYTHON = "3.13"
COLAB_VERSIONS = {
    "numpy": "2.1.3",
    "pandas": "2.2.3",
    "scikit-learn": "1.6.1",
    "scipy": "1.16.3",
    "matplotlib": "3.10.0",
    "seaborn": "0.13.2",
    "ipython": "7.34.0",
    "graphviz": "0.21",
    "pydotplus": "2.0.2",
    "openpyxl": "3.1.5",
}
COLAB_EXTRA = ("imblearn", "lightgbm", "plotly", "polars", "pyarrow", "statsmodels", "tabulate", "xgboost")
"""What the `colab` extra installs, by import name."""
IDLE_PROGRAMS = ("pip", "pip3", "apt", "apt-get", "conda", "mamba", "uv", "sudo", "grader")
_SYSTEM_PATH = os.pathsep.join([str(Path(sys.executable).parent), "/usr/local/bin", os.defpath])


def has_graphviz() -> bool:
    return shutil.which("dot", path=_SYSTEM_PATH) is not None


def prepare(root: Path) -> dict[str, str]:
    """Write the stand-in programs under `root`, and return variables that hold nothing of the caller's."""
    programs = root / "bin"
    programs.mkdir()
    python = f"exec {shlex.quote(sys.executable)} -IS"
    scripts = dict.fromkeys(IDLE_PROGRAMS, "exit 0")
    for name in ("wget", "curl"):
        scripts[name] = f'{python} {shlex.quote(str(STANDINS / "offline_download.py"))} {name} "$@"'
    if not has_graphviz():
        scripts["dot"] = f'{python} {shlex.quote(str(STANDINS / "placeholder_dot.py"))} "$@"'
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
        (programs / name).chmod(0o755)
    # Python cannot start without these where they are set; they name folders, not secrets.
    inherited = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return inherited | {
        "PATH": os.pathsep.join([str(programs), _SYSTEM_PATH]),
        "HOME": str(root),
        "USERPROFILE": str(root),
        "USER": "root",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(STANDINS),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("grader") / "matplotlib"),
        # A figure's pixels then take a few page faults instead of thousands.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
        # One thread each: notebooks already run in parallel, and `n_jobs=-1` must stay where the probe sees it.
        "JOBLIB_MULTIPROCESSING": "0",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "POLARS_MAX_THREADS": "1",
    }


@cache
def fingerprint() -> str:
    """Changes whenever the same job could give other evidence: any package, Python, or the grader's own code."""
    packages = {name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)}
    digest = hashlib.sha256(repr(sorted(name for name in packages if name.endswith("-info"))).encode())
    digest.update(repr((platform.python_version(), importlib.metadata.version("grader"), has_graphviz())).encode())
    here = Path(__file__).parent
    for source in [here.parent / "evidence.py", *sorted(here.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()
