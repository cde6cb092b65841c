"""The instructor's overview of a class."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.codes import DEDUCTIBLE
from grader.families.tree.model import TreeModel
from grader.families.tree.outline import Outline, class_labels, outline
from grader.reporting.pages import TEMPLATES, render
from grader.reporting.terminal import score_text
from grader.reporting.tree_drawing import tree_svg
from grader.results import ClassResults, Result
from grader.rubric.loading import Rubric
from grader.text import Text, number_text
from grader.words import Words

_MOST_TREES = 60
_BANDS = 10
_WORTH_TEACHING = DEDUCTIBLE | {"handout-labels", "removed-api", "metric-mislabelled", "custom-check"}


@dataclass(frozen=True)
class ClassTree:
    key: tuple[str, bool]
    """Equal for trees that divide the data alike, and are both valid or both not."""
    outline: Outline
    classes: list[Text]


def class_tree(model: TreeModel) -> ClassTree | None:
    shape = outline(model)
    key = model.signature, model.is_valid_for_task
    return ClassTree(key, shape, list(class_labels(model).values())) if shape else None


def overview_page(results: ClassResults, trees: Mapping[str, ClassTree], rubric: Rubric, words: Words) -> str:
    students = results.students
    scores = results.final_scores
    groups = defaultdict(list)
    for result in (it for it in students if it.student in trees):
        groups[trees[result.student].key].append(result)
    commonest = sorted(groups.values(), key=len, reverse=True)[:_MOST_TREES]
    script = (TEMPLATES / "table.js").read_text("utf-8")
    return render(
        "overview.html.j2",
        words,
        title=words.of(rubric.file.title),
        results=results,
        by_id={result.student: result for result in students},
        statuses=Counter(it.status for it in students) + Counter(pending=len(results.held_back)),
        score_text=lambda result: score_text(result, words),
        mean=round(statistics.fmean(scores), 1) if scores else None,
        median=statistics.median(scores) if scores else None,
        bands=_bands(scores, rubric.file.max_score),
        mistakes=_mistakes(students),
        trees=[(_drawing(trees[group[0].student], words), group) for group in commonest],
        tree_count=len(groups),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _drawing(tree: ClassTree, words: Words) -> Markup:
    return tree_svg(tree.outline, [words.of(label) for label in tree.classes], words)


def _bands(scores: Sequence[float], max_score: float) -> list[tuple[str, int]]:
    """Tenths of the full score, and the full score itself."""
    counts = Counter(int(score * _BANDS / max_score + 1e-9) for score in scores)
    return [
        (number_text(max_score * band / _BANDS) + "–" * (band < _BANDS), counts[band]) for band in range(_BANDS + 1)
    ]


def _mistakes(students: Sequence[Result]) -> list[tuple[str, bool, list[Result]]]:
    """Each code, whether it cost anyone points, and who made it."""
    makers: dict[str, dict[str, Result]] = defaultdict(dict)
    costly = set()
    for result in students:
        for finding in (it for it in result.findings if it.code in _WORTH_TEACHING and not it.pending):
            makers[finding.code][result.student] = result
            costly |= {finding.code} if finding.points else set()
    ranked = sorted(makers.items(), key=lambda pair: (-len(pair[1]), pair[0] not in costly))
    return [(code, code in costly, list(group.values())) for code, group in ranked]
