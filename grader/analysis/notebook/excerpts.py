"""The line of a cell that a finding is most likely about. Colab shows no cell numbers to find a cell by."""

import re

from grader.codes import Trait, has_trait
from grader.notebook import Notebook
from grader.observations import Observation

_METRIC_WORDS = {
    "accuracy": r"acc|正解率|正答率|精度|\.score\(",
    "precision": r"prec|適合率|精度",
    "recall": r"rec|再現率",
    "f1": r"f1|F値",
    "confusion_matrix": r"confusion|crosstab|混同行列",
    "r2": r"r2|決定係数|\.score\(",
    "mse": r"mse|squared_error|乗誤差",
    "rmse": r"rmse|squared_error|平方根",
    "mae": r"mae|absolute_error|絶対",
    "inertia": r"inertia|sse|平方和",
    "silhouette": r"silhouette|シルエット",
}
_DRAWS = r"plot_tree|export_|\.plot\(|scatter"
_PARTS_DRAWN = {
    "line": r"\.plot\(",
    "lecture-line": r"\.plot\(",
    "centres": r"scatter.*cent",
    "lecture-centres": r"scatter.*cent",
    "variance": r"pdf",
    "range": r"linspace|arange",
}
_FITS = r"\.fit(?:_predict)?\(|DecisionTree|polyfit|lstsq|linregress"


def excerpt(observation: Observation, notebook: Notebook) -> str:
    """Empty for a finding that has no cell."""
    if not observation.cell:
        return ""
    if line := observation.details.get("line"):
        return str(line)
    lines = [line.strip() for line in notebook.cell(observation.cell).source.splitlines()]
    statements = [line for line in lines if line and not line.startswith(("#", "import ", "from "))]
    topic = _DRAWS if has_trait(observation.code, Trait.ABOUT_THE_DRAWING) else _FITS
    topic = _METRIC_WORDS.get(str(observation.details.get("metric")), topic)
    if asked := observation.details.get("asked"):
        topic = re.escape(str(asked))
    topics = (_PARTS_DRAWN.get(observation.variant, topic), topic) if observation.code == "wrong-figure" else (topic,)
    fitting = (line for topic in topics for line in statements if re.search(topic, line, re.I))
    return next(fitting, "".join(statements[:1]))


def line_with(source: str, *texts: str) -> str:
    """The first line of code in which one of these texts is typed."""
    lines = (line.strip() for line in source.splitlines() if not line.lstrip().startswith("#"))
    return next((line for line in lines if any(text and text in line for text in texts)), "")
