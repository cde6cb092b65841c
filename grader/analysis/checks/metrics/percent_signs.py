"""Finds a fraction that is printed with a percent sign, such as 0.95%."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.analysis.budget import metered
from grader.analysis.notebook.excerpts import line_matching
from grader.analysis.reported.evaluations import Measurement
from grader.analysis.reported.printed_text import figures_in, printed_texts
from grader.evidence import Evidence
from grader.notebook import Notebook
from grader.observations import Observation
from grader.text import number_text

_LEAST_FIGURE = 0.05
_LONGEST_TEXT = 20_000


def check_percent_signs(
    evidence: Evidence, notebook: Notebook, measurements: Sequence[Measurement]
) -> Iterator[Observation]:
    """Only a figure that a metric really gave: any other may be a small percentage."""
    known = [(one.step, one.expected) for one in measurements if isinstance(one.expected, float)]
    known += [(scores.step, scores.values[0]) for scores in evidence.other_scores if scores.values]
    for cell, step, text in printed_texts(evidence):
        figures = figures_in(text[:_LONGEST_TEXT]) if "%" in text and "samples =" not in text else []
        for number in (number for number, _, _ in metered(figures) if number.is_percent and number.value <= 1):
            as_fraction = replace(number, is_percent=False)
            rounds_coarsely = number.value == 1 or number.digits > 0
            for value in (value for at, value in known if at <= step and value >= _LEAST_FIGURE):
                if rounds_coarsely and as_fraction.could_be(value):
                    yield Observation("percent-sign", cell, free=True).with_details(
                        reported=number.text,
                        meant=f"{number_text(round(value * 100, 1))}%",
                        line=line_matching(notebook.cell(cell).source, within="[%％]|パーセント"),
                    )
                    return
