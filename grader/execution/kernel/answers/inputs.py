"""Describes the sources of a possible answer."""

import functools
from typing import Any

from grader.execution.kernel.provenance.rewriting import Site
from grader.execution.kernel.provenance.sources import NOTHING, RESULTS, Sources, has, unfiltered

_MOST_COLUMNS, _MOST_IDS = 100, 200
_FLAGS = {
    "size": "uses_a_size", "chance": "uses_chance", "metric": "uses_a_metric", "step": "uses_a_step",
    "unknown": "is_incomplete", "file": "is_incomplete",
}  # fmt: skip
_LISTS = {"prediction": "predictions", "fit": "fits", "ranking": "rankings"}


@functools.lru_cache(maxsize=64)
def inputs_of(sources: Sources) -> dict[str, Any]:
    """The fields of an `evidence.Inputs`."""
    keys: dict[str, list[Any]] = {}
    for kind, key in unfiltered(sources):
        keys.setdefault(kind, []).append(key)
    loaded = sorted({name for table, name in keys.get("column", ()) if table > 0})
    fields: dict[str, Any] = {name: True for kind, name in _FLAGS.items() if kind in keys}
    fields |= {name: sorted(keys[kind])[-_MOST_IDS:] for kind, name in _LISTS.items() if kind in keys}
    return fields | {
        "columns": loaded if len(loaded) <= _MOST_COLUMNS else [],
        "uses_loaded_data": bool(loaded),
        "uses_own_table": any(table < 0 for table, _ in keys.get("column", ())),
    }


def is_computed(sources: Sources) -> bool:
    return has(sources, "column", "filter", "size", "step", "ranking", "unknown", "file", *RESULTS)


def tested_by(site: Site) -> Sources:
    """What the conditions around a statement read. They decide that it runs, so they are part of what it says."""
    return NOTHING.union(*(condition.last for condition in site.conditions))
