"""Packs the installed grader as a kit's wheel, as the binary distribution format specifies one."""

import base64
import csv
import hashlib
import importlib.metadata
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from grader.execution.environment import installed_version
from grader.resources import PACKAGE
from grader.storage import digest_of
from grader.version import release

PINNED = "pinned"
"""The extra that holds the libraries to the versions that the instructor grades with."""
_LEFT_OUT = {"rubrics", "reference", "review", "__pycache__"}
_ONLY_FOR_REVIEW = {"flask", "waitress"}
_NOT_ON_COLAB = {"landlockpy", "pyseccomp"}
_WHEEL = "Wheel-Version: 1.0\nGenerator: grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(folder: Path, assignment: str, extra: dict[str, bytes]) -> Path:
    installed = importlib.metadata.distribution("grader")
    files = {
        file.relative_to(PACKAGE.parent).as_posix(): file.read_bytes()
        for file in sorted(PACKAGE.rglob("*"))
        if file.is_file() and not _LEFT_OUT & set(file.relative_to(PACKAGE).parts)
    } | extra
    version = _own_version(assignment, files)
    path, info = folder / f"grader-{version}-py3-none-any.whl", f"grader-{version}.dist-info"
    files |= {
        f"{info}/METADATA": "".join(f"{line}\n" for line in _metadata(installed, version)).encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    files[f"{info}/RECORD"] = _list_of_contents(files, f"{info}/RECORD")
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return path


def _own_version(assignment: str, files: dict[str, bytes]) -> Version:
    """pip replaces an installed package only with another version, so each kit has its own."""
    digest = digest_of({name: digest_of(content) for name, content in files.items()})[:8]
    return Version(f"{release()}+{'.'.join([*re.findall('[A-Za-z0-9]+', assignment), digest])}")


def _metadata(installed: importlib.metadata.Distribution, version: Version) -> Iterator[str]:
    """With no upper bound on anything that Colab has, so that pip has no reason to downgrade it."""
    yield from ("Metadata-Version: 2.1", "Name: grader", f"Version: {version}")
    yield f"Summary: {installed.metadata['Summary']}"
    yield f"Requires-Python: {_without_upper_bounds(SpecifierSet(installed.metadata['Requires-Python']))}"
    for extra in sorted({PINNED, *installed.metadata.get_all("Provides-Extra", [])}):
        yield f"Provides-Extra: {extra}"
    for needed in map(Requirement, installed.requires or []):
        if needed.name in _ONLY_FOR_REVIEW:
            continue
        if needed.name not in _NOT_ON_COLAB and (loose := _without_upper_bounds(needed.specifier)) != needed.specifier:
            condition = f"({needed.marker}) and " if needed.marker else ""
            yield f"Requires-Dist: {needed.name}{needed.specifier}; {condition}extra == '{PINNED}'"
            needed.specifier = loose
        yield f"Requires-Dist: {needed}"
    # CI gets those of Colab's packages that the instructor grades with, so that the two find the same.
    extra = (needed for needed in map(Requirement, installed.requires or []) if _is_in_the_colab_extra(needed))
    for name in (needed.name for needed in extra):
        if here := installed_version(name):
            yield f"Requires-Dist: {name}=={here}; extra == '{PINNED}'"


def _is_in_the_colab_extra(needed: Requirement) -> bool:
    return needed.marker is not None and needed.marker.evaluate({"extra": "colab"}) > needed.marker.evaluate(
        {"extra": ""}
    )


def _without_upper_bounds(versions: SpecifierSet) -> SpecifierSet:
    return SpecifierSet(",".join(str(bound) for bound in versions if not bound.operator.startswith("<")))


def _list_of_contents(files: dict[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        table.writerow([path, f"sha256={digest}", len(content)])
    table.writerow([own_path, "", ""])
    return text.getvalue().encode()
