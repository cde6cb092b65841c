"""Draws a tree as SVG, as narrow as its boxes allow."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from markupsafe import Markup

from grader.reporting.pages import render
from grader.views import Outline, Question, TreePicture
from grader.words import Words

_FONT, _LINE, _PADDING = 12, 15, 5
_GAP, _LEVEL_GAP, _MARGIN = 6, 36, 10
_LONGEST_TEXT = 24
_MOST_COUNT_LINES = 4


@dataclass
class _Box:
    node: Outline
    title: str
    lines: list[str]
    branch: str
    """The answer that leads here."""
    mark: int | None
    description: str
    children: list["_Box"] = field(default_factory=list)
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return max(44, _text_width(self.title) * 1.12, *map(_text_width, self.lines)) + 2 * _PADDING

    @property
    def branch_width(self) -> float:
        return _text_width(self.branch) + 6

    def walk(self) -> Iterator["_Box"]:
        yield self
        for child in self.children:
            yield from child.walk()


def branches(question: Question, words: Words) -> list[str]:
    if question.levels:
        return [", ".join(words.of(level) for level in side) for side in question.levels]
    if question.threshold is not None:
        return [f"≤ {question.threshold}", f"> {question.threshold}"]
    return [words.say("tree.present"), words.say("tree.absent")]


def question_text(question: Question | None, words: Words) -> str:
    if question is None:
        return ""
    sides = branches(question, words)
    kind = "levels" if question.levels else "gaps" if question.threshold is None else "threshold"
    details = {"first": sides[0], "second": sides[1], "threshold": question.threshold or ""}
    return words.say(f"question.{kind}", subject=question.subject, **details)


def tree_svg(picture: TreePicture, words: Words, marks: Mapping[str, int] | None = None) -> Markup:
    """`marks` numbers the nodes that differ from another tree, by their rows."""
    classes = [words.of(label) for label in picture.classes]

    def box(node: Outline, branch: str) -> _Box:
        counts = [f"{_short(name)} {count}" for name, count in zip(classes, node.counts, strict=False)]
        lines = counts if len(counts) <= _MOST_COUNT_LINES else [f"n = {sum(node.counts)}"]
        title = words.of(node.question.subject) if node.question else classes[node.prediction]
        answers = branches(node.question, words) if node.question else []
        return _Box(
            node, words.say("tree.continues") if node.continues else _short(title), lines, _short(branch),
            (marks or {}).get(node.rows), question_text(node.question, words) or title,
            [box(child, answer) for child, answer in zip(node.children, answers, strict=True)],
        )  # fmt: skip

    top = box(picture.outline, "")
    height = _LINE * (len(top.lines) + 1) + 2 * _PADDING
    extents = _arrange(top)
    left, right = min(low for low, _ in extents), max(high for _, high in extents)
    _place(top, _MARGIN - left, _MARGIN, height + _LEVEL_GAP)
    size = round(right - left + 2 * _MARGIN), len(extents) * (height + _LEVEL_GAP) - _LEVEL_GAP + 2 * _MARGIN
    return Markup(render("tree.svg.j2", words, boxes=list(top.walk()), box_height=height, size=size, line=_LINE))


def _arrange(box: _Box) -> list[tuple[float, float]]:
    """Set each child's offset so that the subtrees just clear each other. Returns each level's extent."""
    half = max(box.width, box.branch_width) / 2
    if not box.children:
        return [(-half, half)]
    left, right = (_arrange(child) for child in box.children)
    offset = (max(a[1] - b[0] for a, b in zip(left, right, strict=False)) + _GAP) / 2
    box.children[0].x, box.children[1].x = -offset, offset
    extents = [(-half, half)]
    for level in range(max(len(left), len(right))):
        edges = [
            edge + shift
            for side, shift in ((left, -offset), (right, offset))
            for extent in side[level : level + 1]
            for edge in extent
        ]
        extents.append((min(edges), max(edges)))
    return extents


def _place(box: _Box, parent_x: float, y: float, level_height: float) -> None:
    box.x, box.y = round(box.x + parent_x, 1), y
    for child in box.children:
        _place(child, box.x, y + level_height, level_height)


def _text_width(text: str) -> float:
    return round(_FONT * sum(1 if unicodedata.east_asian_width(letter) in "WFA" else 0.58 for letter in text))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
