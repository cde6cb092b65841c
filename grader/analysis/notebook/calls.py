"""Reads the student's own names out of a recorded call, and writes one-line mends with them."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

from grader.evidence import Evidence, Fit, Site

_A_TEST_NAME = re.compile(r"(?<![a-z])x?(?:test|tst|val|valid|validation|holdout)(?![a-z])|_te\b|\bxte\b|テスト|検証")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Call:
    """Each part is code, and empty where it is not known."""

    receiver: str = ""
    function: str = ""
    arguments: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    @classmethod
    @lru_cache(maxsize=256)
    def at(cls, site: Site) -> "Call":
        try:
            node = ast.parse(site.call, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return cls()
        if not isinstance(node, ast.Call):
            return cls()

        def code(part: ast.AST) -> str:
            return ast.get_source_segment(site.call, part) or ""

        receiver = code(node.func.value) if isinstance(node.func, ast.Attribute) else ""
        return cls(receiver, code(node.func), tuple(map(code, node.args)), tuple(map(code, node.keywords)))

    def argument(self, position: int) -> str:
        """Empty if it is too long to quote."""
        code = self.arguments[position] if position < len(self.arguments) else ""
        return code if len(code) <= _LONGEST_NAME and "\n" not in code else ""

    def with_arguments(self, *first: str) -> str:
        """The call with its first arguments replaced. Empty unless all of it is known and fits on a line."""
        code = f"{self.function}({', '.join([*first, *self.arguments[len(first) :], *self.keywords])})"
        is_known = all(first) and len(self.arguments) >= len(first) and self.function.replace(".", "").isidentifier()
        return code if is_known and "\n" not in code and len(code) <= 2 * _LONGEST_NAME else ""


@dataclass(frozen=True)
class SplitNames:
    training_table: str
    test_table: str
    training_labels: str
    test_labels: str


def split_names(evidence: Evidence, before_step: int) -> SplitNames | None:
    """The variables that `train_test_split` filled, if it filled only one set of four."""
    found = {tuple(split.variables) for split in evidence.splits if split.step < before_step and split.variables}
    return SplitNames(*found.pop()) if len(found) == 1 else None


def fit_on_training_rows(fit: Fit, evidence: Evidence) -> str:
    """The call to `fit`, with the training part of the notebook's split. Empty where that is not certain."""
    names = None if fit.site.in_function else split_names(evidence, fit.step)
    call = Call.at(fit.site)
    # Further arguments, such as weights, and columns picked in the call would have to change too.
    is_plain = len(call.arguments) == 2 and not call.keywords and all(map(str.isidentifier, call.arguments))
    return call.with_arguments(names.training_table, names.training_labels) if names and is_plain else ""


def names_training_rows(variable: str) -> bool:
    return any(word in variable.casefold() for word in ("train", "学習", "訓練")) or variable.endswith("_tr")


def names_test_rows(code: str) -> bool:
    return bool(_A_TEST_NAME.search(code.casefold())) and "train" not in code.casefold()


def is_fitted_on_test_rows(fit: Fit) -> bool:
    return not fit.site.in_function and names_test_rows(Call.at(fit.site).argument(0))
