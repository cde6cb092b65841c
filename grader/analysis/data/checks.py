"""What is wrong with the target, values or attributes that a model was fitted on."""

from collections import Counter
from collections.abc import Iterator

from grader.analysis.data.dataset import Attribute
from grader.analysis.data.matching import Match
from grader.observations import Observation, unchecked, unsure
from grader.text import number_text


def check_target(data: Match, cell: int) -> Observation | None:
    """The mistake, if any, that makes every model of this data invalid."""
    target = data.dataset.target.label
    if data.labelling.kind == "other":
        if predicted := data.labelling.attribute:
            return Observation("wrong-target", cell, {"target": target, "attribute": predicted.label})
        return Observation("wrong-target", cell, {"target": target}, "unknown")
    if data.labelling.kind == "misaligned":
        return Observation("labels-misaligned", cell)
    if data.leaks:
        return Observation("target-leak", cell, {"target": target})
    return None


def check_values(data: Match, cell: int) -> Iterator[Observation]:
    mistyped = [(encoding.attribute, encoding.mistyped.tolist()) for encoding in data.encodings if encoding]
    mistyped.append((data.dataset.target, list(data.labelling.mistyped)))
    doubtful = {position for _, positions in mistyped for position in positions}
    sound_rows = {row for position, row in enumerate(data.rows.tolist()) if position not in doubtful}
    have_their_originals = all(data.rows[position] in sound_rows for position in doubtful)
    if doubtful and (have_their_originals or _were_made_by_oversampling(data, mistyped)):
        yield unsure("rows-added", cell, count=str(len(doubtful)))
        return
    # In a part of the table that had to be searched for, a row may only have been taken for another.
    unproven = data.was_searched and len(data.rows) < data.dataset.size
    for attribute, positions in dict(pair for pair in mistyped if pair[1]).items():
        row = int(data.rows[positions[0]])
        value = attribute.values[row]
        right = attribute.levels[int(value)].name if attribute.levels else number_text(value)
        details = {"row": str(row), "value": right, "count": str(len(positions))}
        if unproven:
            yield unchecked("data-unclear", "data-altered", cell, attribute=attribute.label)
        else:
            yield Observation("data-altered", cell, {"attribute": attribute.label, **details})


def _were_made_by_oversampling(data: Match, mistyped: list[tuple[Attribute, list[int]]]) -> bool:
    """SMOTE appends rows that lie between real ones, so each is off in several columns. A slip is off in one."""
    columns_off = Counter(position for _, positions in mistyped for position in positions)
    are_the_last_rows = min(columns_off) == len(data.rows) - len(columns_off)
    return are_the_last_rows and max(columns_off.values()) > 1


def check_attributes(data: Match, cell: int) -> Iterator[Observation]:
    for attribute in data.attributes:
        if attribute.role == "identifier" and any(
            encoding and encoding.attribute is attribute and encoding.keeps_every_value for encoding in data.encodings
        ):
            yield Observation("identifier-feature", cell, {"attribute": attribute.label})
    used = [*data.attributes, data.labelling.attribute]
    absent = [known for known in data.dataset.attributes if known not in used and not _is_constant(known, data)]
    for attribute in (left_out for left_out in absent if left_out.role == "required"):
        if data.derived:
            yield unchecked("feature-unclear", "missing-feature", cell, attribute=attribute.label)
        else:
            yield Observation("missing-feature", cell, {"attribute": attribute.label})
    if (
        (expected := [left_out.label for left_out in absent if left_out.role == "expected"])
        and not data.derived
        and data.labelling.kind != "other"
    ):
        yield Observation("missing-feature", cell, {"attribute": expected}, "optional", free=True)


def _is_constant(attribute: Attribute, data: Match) -> bool:
    """A split may leave an attribute with one value only, which no column can show."""
    values = attribute.values[data.rows]
    return bool((values == values[0]).all())
