"""A rubric as one folder that needs nothing outside it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from grader.rubric.loading import FILE_NAME, Rubric, path_keys, read_with_bases

_REFERENCES = "references"


def reference_files(rubric: Rubric) -> dict[str, bytes]:
    """The rubric's solutions, under the names that `as_one_folder` takes."""
    location = rubric.file.references
    if location is None:
        return {}
    if location.suffix == ".json":
        return {f"{_REFERENCES}.json": location.read_bytes()}
    paths = sorted(location.glob("*.ipynb")) if location.is_dir() else [location]
    return {f"{_REFERENCES}/{path.stem}.ipynb": path.read_bytes() for path in paths}


def what_is_checked(content: Mapping[str, Any]) -> str:
    """Return a rubric's keys without those that only price or word its criteria, as a text to compare.

    Whether a criterion or a mistake is worth anything still counts, since that decides what is looked for.
    """

    def unpriced(criterion: Mapping[str, Any]) -> dict[str, Any]:
        costs = {code: str(amount).strip("0.% ") != "" for code, amount in criterion.get("deduct", {}).items()}
        return {**criterion, "title": "", "description": "", "points": bool(criterion["points"]), "deduct": costs}

    criteria = [(name, unpriced(one)) for name, one in content["criteria"].items() if not one.get("manual")]
    rest = {
        key: value for key, value in content.items() if key not in ("criteria", "deadline", "attempts", "pass_mark")
    }
    return json.dumps([criteria, rest], sort_keys=True, default=str)


def as_one_folder(
    rubric: Rubric, references: Mapping[str, bytes], extra: Mapping[str, bytes], *, for_students: bool = False
) -> dict[str, bytes]:
    """Each file by its path in the folder. `extra` replaces the rubric's `extra_files`."""
    files = {f"data/{name}": content for name, content in extra.items()}
    content = read_with_bases(rubric.path, rubric.text)
    for position, (table, key) in enumerate(path_keys(content)):
        if key == "check" and for_students and not table.get("check_in_kit"):
            del table[key]
            table["check_left_out"] = True
        elif key == "check":
            path, _, function = table[key].rpartition(":")
            files[f"check{position}.py"], table[key] = Path(path).read_bytes(), f"check{position}.py:{function}"
        elif key == "truth" and not for_students:
            name = f"truth{position}/{Path(table[key]).name}"
            files[name], table[key] = Path(table[key]).read_bytes(), name
        elif key == "file":
            located = rubric.tables[Path(table[key])]
            table[key] = f"data/{located.name}"
            files[table[key]] = located.read_bytes()
        else:
            del table[key]
    content.get("data", content)["extra_files" if "data" in content else "files"] = [f"data/{name}" for name in extra]
    for criterion in content["criteria"].values() if for_students else ():
        if "parts" in criterion:  # The rest quotes the solution, or is derived from its results.
            criterion["parts"] = [{"kind": part["kind"]} for part in criterion["parts"]]
    for table in (content.get("requires", {}), *content.get("models", {}).values()) if for_students else ():
        table.pop("floor", None)
    if references:
        content["references"] = next(iter(references)).partition("/")[0]
    return {**files, **references, FILE_NAME: tomlkit.dumps(content).encode()}
