"""What the tracer knows about one value: the sources it was made from and, for a table, its rows and columns."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "prediction", "metric", "fit", "step", "column", "filter", "typed", "rounds", "size", "partial", "rounded",
    "variable", "unknown", "ranking", "chance", "file",
]  # fmt: skip


class Source(NamedTuple):
    """One thing that a value depends on.

    A prediction, metric, fit or preparation step has its event's id as `key`. A column has its table's number and its
    name. A filter has the source that chose the rows, a typed number its value, and a loop its number of rounds.
    A variable that holds a count has its name and that count. A rounding has its result, if that is a share.
    A ranking has its event's id. It and chance are followed only where answers are recorded.
    A file is one that plain Python reads, as with the `csv` module.
    """

    kind: Kind
    key: Hashable = None


Sources = frozenset[Source]
NOTHING: Sources = frozenset()
UNKNOWN, SIZE, PARTIAL, FILE = (frozenset([Source(kind)]) for kind in ("unknown", "size", "partial", "file"))
RESULTS = ("prediction", "metric", "fit")
_MOST_NUMBERS = 300


@dataclass(slots=True)
class Provenance:
    """Variables that hold the same object share one of these, so a change in place reaches them all."""

    sources: Sources = NOTHING
    numbers: tuple[tuple[float, Sources], ...] = ()
    """The single numbers that went into it, each with its own sources. A text or a summary table has several."""
    parts: dict[int, "Provenance"] | None = None
    """For a tuple that may be unpacked, the provenance of each element by the element's `id`."""
    rows: Any = None
    """An array with the id of each row."""
    index: Any = None
    """The pandas index that `rows` belongs to."""
    columns: list[Sources] | None = None
    names: Any = None
    """The pandas column labels that `columns` belongs to."""
    owner: "Provenance | None" = None
    """For a column of a pandas table, that table's. A change in place to the column reaches it too."""
    table: Any = None
    """For a text, the small pandas table that it was made from."""


def union(provenances: Iterable[Provenance]) -> Sources:
    return NOTHING.union(*[provenance.sources for provenance in provenances])


def numbers_of(provenances: Iterable[Provenance]) -> tuple[tuple[float, Sources], ...]:
    return tuple([number for provenance in provenances for number in provenance.numbers][-_MOST_NUMBERS:])


def only(sources: Sources, *kinds: str) -> Sources:
    return frozenset([source for source in sources if source.kind in kinds])


def without(sources: Sources, *kinds: str) -> Sources:
    return frozenset([source for source in sources if source.kind not in kinds])


def has(sources: Sources, *kinds: str) -> bool:
    return any(source.kind in kinds for source in sources)


def as_filters(sources: Sources) -> Sources:
    """A mask decides which rows are taken, but not what they hold."""
    chosen_by = (Source("filter", source) for source in sources if source.kind in ("column", *RESULTS))
    return only(sources, "filter", "rounds", "unknown", "ranking", "chance", "file").union(chosen_by)


def unfiltered(sources: Sources) -> Sources:
    """With each filter replaced by the source that chose the rows."""
    return frozenset([source.key if source.kind == "filter" else source for source in sources])  # type: ignore[misc]
