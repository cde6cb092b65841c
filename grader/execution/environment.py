"""The environment that notebooks run in, and how it compares with Colab's."""

import contextlib
import hashlib
import importlib.metadata
import os
import platform
import site
import sys
from functools import cache
from pathlib import Path

import platformdirs

from grader.execution.programs import STANDINS, graphviz_folder, write_stand_ins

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
_DECIDING_LIBRARIES = ("scikit-learn", "pandas", "numpy", "scipy", "matplotlib", "seaborn")
COLAB_EXTRA_VERSIONS = {
    "imbalanced-learn": "0.14.2",
    "lightgbm": "4.6.0",
    "plotly": "5.24.1",
    "polars": "1.35.2",
    "pyarrow": "23.0.1",
    "statsmodels": "0.15.0",
    "sympy": "1.14.0",
    "tabulate": "0.9.0",
    "xgboost": "3.4.1",
    "yellowbrick": "1.5",
}
"""What the `colab` extra installs."""
COLAB_EXTRA = tuple(name.replace("imbalanced-learn", "imblearn") for name in COLAB_EXTRA_VERSIONS)
"""The same, by import name."""
# Python or a library cannot start without these where they are set. They name folders and the machine, not secrets.
_INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE")


def installed_version(name: str) -> str:
    """Empty for a package that is absent."""
    for distribution in (name, f"{name}-cpu"):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            return importlib.metadata.version(distribution)
    return ""


def library_versions() -> dict[str, str]:
    """Of the installed ones that can change what a notebook works out or draws."""
    return {
        name: version for name in (*_DECIDING_LIBRARIES, *COLAB_EXTRA_VERSIONS) if (version := installed_version(name))
    }


def differ(version: str, other: str) -> bool:
    """By more than a patch."""
    return version.split(".")[:2] != other.split(".")[:2]


def prepare(root: Path) -> dict[str, str]:
    """Write the stand-in programs under `root`, and return variables that hold nothing of the caller's."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return {
        **inherited,
        **write_stand_ins(root / "bin"),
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
    digest.update(
        repr((platform.python_version(), importlib.metadata.version("grader"), bool(graphviz_folder()))).encode()
    )
    here = Path(__file__).parent
    for source in [here.parent / "evidence.py", *sorted(here.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()
