"""The line of a cell that a finding is most likely about. Colab shows no cell numbers to find a cell by."""

import re

from grader.notebook import Cell
from grader.observations import Observation

_METRIC_WORDS = {
    "accuracy": r"acc|正解率|正答率|精度|\.score\(",
    "precision": r"prec|適合率|精度",
    "recall": r"rec|再現率",
    "f1": r"f1|F値",
    "confusion_matrix": r"confusion|crosstab|混同行列",
}
_DRAWS = r"plot_tree|export_"
_FITS = r"\.fit\(|DecisionTree"
_ABOUT_THE_DRAWING = re.compile(r"wrong-figure|.*-names|unnamed-features|outputs-missing")


def excerpt(observation: Observation, cell: Cell) -> str:
    if line := observation.details.get("line"):
        return str(line)
    lines = [line.strip() for line in cell.source.splitlines()]
    statements = [line for line in lines if line and not line.startswith(("#", "import ", "from "))]
    topic = _DRAWS if _ABOUT_THE_DRAWING.fullmatch(observation.code) else _FITS
    topic = _METRIC_WORDS.get(str(observation.details.get("metric")), topic)
    return next((line for line in statements if re.search(topic, line, re.I)), "".join(statements[:1]))
