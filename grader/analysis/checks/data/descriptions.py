"""Compares a new row's codes with the words that it was made from, or that describe it, such as "25歳の女性"."""

import re
from itertools import pairwise

import numpy as np

from grader.analysis.datasets.class_names import NEGATION
from grader.analysis.datasets.dataset import Floats, Named, mentioned, words
from grader.analysis.datasets.encodings import Encoding
from grader.analysis.datasets.matching import Match
from grader.analysis.notebook.code import texts_of
from grader.evidence import Stage

_EXPLAINS_A_CODE = re.compile(r"[=:：→はら]\s*[01](?![\d.])|(?<![\d.])[01]\s*[=:：→はがな]")
_MOST_ROWS = 20


def recoded_column(data: Match, X: Floats, stages: list[Stage]) -> tuple[int, Stage] | None:
    """A column in which every row's word became another code than in training, with the stage that did it."""
    own = [stage for stage in stages if stage.size == len(X) and _is_in_the_same_order(stage, X)]
    for stage, following in pairwise(own):
        for vocabulary, numbered in zip(stage.vocabularies, stage.columns, strict=True):
            for column, encoding in enumerate(data.encodings):
                codes = [_code_for(word, encoding) for word in vocabulary] if encoding else []
                if not codes or None in codes or vocabulary in following.vocabularies or np.isnan(numbered).any():
                    continue
                if not np.isclose(X[:, column], np.array(codes)[np.array(numbered, int)]).any():
                    return column, following
    return None


def _is_in_the_same_order(stage: Stage, X: Floats) -> bool:
    columns = (np.array(column) for column, words in zip(stage.columns, stage.vocabularies, strict=True) if not words)
    return any(np.allclose(column, other) for column in columns for other in X.T)


def _code_for(word: str, encoding: Encoding) -> float | None:
    named = mentioned(encoding.attribute.levels, word)
    is_known = len(named) == 1 and named[0] in encoding.source
    return float(encoding.encoded[encoding.source == named[0]][0]) if is_known else None


def contradicted_column(data: Match, X: Floats, source: str) -> tuple[int, str, Named] | None:
    """A column whose code is not that of the value which a comment or label names, with that line and value.

    Words are tied to a row by holding one of its measurements, such as the age.
    """
    measurements = [column for column, encoding in enumerate(data.encodings) if encoding and encoding.line == (1, 0)]
    for line, text in texts_of(source) if len(X) <= _MOST_ROWS else ():
        said = [float(word) for word in words(text).split() if word.isdecimal() and float(word) > len(data.encodings)]
        rows = X[np.isin(X[:, measurements].round(4), said).any(axis=1)]
        describes_a_row = len(rows) and not _EXPLAINS_A_CODE.search(text) and not NEGATION.search(words(text))
        if describes_a_row and (found := _contradiction(data, rows, text)):
            return found[0], line, found[1]
    return None


def _contradiction(data: Match, rows: Floats, text: str) -> tuple[int, Named] | None:
    for name in filter(None, data.names):
        text = text.replace(name, " ") if "_" in name else text  # "性別_male" names a column, not a man.
    for column, encoding in enumerate(data.encodings):
        code = _code_for(text, encoding) if encoding else None
        if encoding and code is not None and not np.isclose(rows[:, column], code).any():
            return column, encoding.attribute.levels[mentioned(encoding.attribute.levels, text)[0]]
    return None
