"""The line of a cell that a finding is most likely about. Colab shows no cell numbers to find a cell by."""

from grader.analysis.notebook.code import code_of
from grader.analysis.reported.vocabulary import normalised, quantities_in
from grader.codes import Trait, has_trait
from grader.notebook import Notebook
from grader.observations import Observation

_DRAWS = {"plot_tree", "export_text", "export_graphviz", "plot", "scatter", "scatterplot"}
_PARTS_DRAWN = {"line": {"plot"}, "centres": {"cluster_centers_", "centers", "centres", "centroids"}}
_PARTS_DRAWN |= {"variance": {"pdf"}, "range": {"linspace", "arange"}}
_FITS = {"fit", "fit_predict", "DecisionTreeClassifier", "DecisionTreeRegressor", "polyfit", "lstsq", "linregress"}


def excerpt(observation: Observation, notebook: Notebook) -> str:
    """The recorded line. Where the run has none, the first line that names what the finding is about."""
    if not observation.cell or observation.details.get("line"):
        return str(observation.details["line"]) if observation.cell else ""
    source = notebook.cell(observation.cell).source
    lines = [line.strip() for line in source.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("#", "import ", "from "))]
    topics = [_DRAWS if has_trait(observation.code, Trait.ABOUT_THE_DRAWING) else _FITS]
    if observation.code == "wrong-figure" and (part := _PARTS_DRAWN.get(observation.variant.removeprefix("lecture-"))):
        topics.insert(0, part)
    fitting = (line for topic in topics for line in lines if topic & code_of(line).names)
    if metric := observation.details.get("metric"):
        fitting = (line for line in lines if any(metric in own for own, _, _ in quantities_in(normalised(line))))
    return line_with(source, str(observation.details.get("asked", ""))) or next(fitting, "".join(lines[:1]))


def line_with(source: str, *texts: str) -> str:
    """The first line of code in which one of these texts is typed."""
    lines = (line.strip() for line in source.splitlines() if not line.lstrip().startswith("#"))
    return next((line for line in lines if any(text and text in line for text in texts)), "")
