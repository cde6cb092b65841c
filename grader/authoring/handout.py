"""The questions of a solution without their answers: for the rubric's descriptions, and as a notebook to hand out."""

import json
import re
from collections.abc import Iterator, Sequence

import numpy as np

from grader.analysis.questions.matches import is_telling
from grader.analysis.questions.outputs import Output
from grader.analysis.questions.parts import Expected
from grader.evidence import Display, Inputs
from grader.notebook import Notebook
from grader.questions import Section

_STARTS_THE_ANSWER = re.compile(
    r"^[\s#*_>【(（\[]*(?:(?:model )?answers?\b(?! (?:the|each|all|in|with)\b)|solutions?\b|ans\b|A\d*\s*[:：]"
    r"|模範|[解回]答例?[\s*]*(?:[:：】)）]|$)|答え?[\s*]*(?:[:：】)）]|$)|正解\s*[:：は])",
    re.I | re.M,
)
_ASKS, _OPTION = re.compile(r"[?？]|(?:なさい|[せめえべけ]よ|か)。?\s*$"), re.compile(r"\s*(?:[-*+]|\(?\w[.)]) ")
_ENDS_AS_A_SOLUTION = re.compile(r"[\s:：(（\[【–—-]*(?:solutions?|answers|(?:模範)?解答例?)[)）\]】]?$", re.I)
_TICKED = re.compile(r"✅|✔️?|☑️?|✓|(?<=\[)[xX](?=\])|<[-=]+\s*$", re.M)


def title_of(solution: Notebook, questions: Sequence[Section]) -> str:
    """The heading that the notebook starts with, without a word such as "Solution"."""
    first = solution.cells[0]
    heading = re.match(r"\s*#{1,2} +(.{1,80}?)\s*$", first.source, re.M) if first.kind == "markdown" else None
    if not heading or any(one.mark.title in heading[1] for one in questions):
        return ""
    return _ENDS_AS_A_SOLUTION.sub("", heading[1].strip("*"))


def question_text(section: Section, solution: Notebook, answers: Sequence[Expected]) -> str:
    """What stands under the heading, up to the answer. Further text may explain the solution, so it stays out."""
    cells = section.cells(solution)
    if cells[0].kind == "code":
        comments = re.match(r"(?:\s*#.*\n?)*", cells[0].source.partition("\n")[2])
        return _without_answers(re.sub(r"(?m)^\s*#+ ?", "", comments[0]) if comments else "", answers)
    text, has_code = cells[0].source.partition("\n")[2].strip(), any(cell.kind == "code" for cell in cells)
    is_asked_in_its_heading = len(section.mark.title) > 25 or section.mark.title.endswith(("?", "よ。", "か。"))
    if not text and not is_asked_in_its_heading and cells[1:] and cells[1].kind != "code" and (has_code or cells[2:]):
        text = cells[1].source.strip()
    elif not has_code and not cells[1:] and not _STARTS_THE_ANSWER.search(text):
        # The answer, in words, follows in the same cell.
        text = (
            ""
            if is_asked_in_its_heading
            else text.partition("\n\n")[0]
            if "\n\n" in text
            else text.partition("\n")[0] * ("\n" in text)
        )
    own = [one for one in answers if section.holds(one.cell, one.position)]
    return _without_answers(_without_the_reply(text, own, is_asked=section.mark.title.endswith("?")), answers)


def _without_the_reply(text: str, own: Sequence[Expected], *, is_asked: bool) -> str:
    """A short answer may be any number or word, so it gives itself away only in a sentence after the question."""
    kept = []
    for line in text.splitlines():
        output = Output([Display(cell=0, text=line, inputs=Inputs(is_incomplete=True))], "")
        short = (one for one in own if one.kind in ("number", "choice") and not is_telling(one))
        chances = ([*output.chances_of(one.values), *output.chances_of_words(one.words)] for one in short)
        is_told = any(not np.isnan(one).any() for one in chances)
        is_a_question = bool(_ASKS.search(line))
        kept += [] if is_asked and is_told and not is_a_question and not _OPTION.match(line) else [line]
        is_asked |= is_a_question
    return "\n".join(kept)


def _without_answers(text: str, answers: Sequence[Expected]) -> str:
    if start := _STARTS_THE_ANSWER.search(text):
        text = text[: start.start()]
    lines = _TICKED.sub(" ", text).splitlines()
    options = [line for line in lines if _OPTION.match(line)]
    lines = [line.replace("**", "") if line in options else line for line in lines]  # The right one is often bold.
    return "\n".join(
        line for line in lines if (line in options and options[1:]) or not _gives_away(line, answers)
    ).strip()


def _gives_away(line: str, answers: Sequence[Expected]) -> bool:
    line = re.sub(r"(?<![\d.,])\d{1,2}(?![\d%％]|[.,]\d)", "", line)  # Some value always rounds to a short number.
    output = Output([Display(cell=0, text=line, inputs=Inputs(is_incomplete=True))], "")
    shown = (one for one in answers if one.kind in ("number", "list", "choice") and is_telling(one))
    return any(
        np.nanmin(
            [1, *output.chances_of([value for value in one.values if value % 1]), *output.chances_of_words(one.words)]
        )
        < 0.01
        for one in shown
    )


def handout(solution: Notebook, questions: Sequence[Section], answers: Sequence[Expected]) -> str:
    """The text before the first code or question, and then each question above an empty cell."""
    cells: list[dict[str, object]] = [
        {"cell_type": kind, "metadata": {}, "source": source}
        | ({"outputs": [], "execution_count": None} if kind == "code" else {})
        for kind, source in _cells(solution, questions, answers)
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}, ensure_ascii=False, indent=1
    )


def _cells(solution: Notebook, questions: Sequence[Section], answers: Sequence[Expected]) -> Iterator[tuple[str, str]]:
    for cell in solution.cells:
        is_first = bool(questions) and cell.number == questions[0].mark.place[0]
        text = (
            "\n".join(cell.source.lstrip("\n").split("\n")[: questions[0].mark.place[1] - 1])
            if is_first
            else cell.source
        )
        if cell.kind == "markdown" and (text := _without_answers(text, answers)):
            yield "markdown", text
        if is_first or cell.kind == "code":
            break
    yield "code", ""
    for section in questions:
        own = section.cells(solution)
        heading = own[0].source.partition("\n")[0] if own[0].kind != "code" else f"## {section.mark.title}"
        yield "markdown", f"{heading}\n{question_text(section, solution, answers)}".strip()
        yield "code" if any(cell.kind == "code" for cell in own) else "markdown", ""
