"""Reads the student's own names out of a recorded call."""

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
    arguments: tuple[str, ...] = ()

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
        return cls(receiver, tuple(map(code, node.args)))

    def argument(self, position: int) -> str:
        """Empty if it is too long to quote."""
        code = self.arguments[position] if position < len(self.arguments) else ""
        return code if len(code) <= _LONGEST_NAME and "\n" not in code else ""


def second_part_of_the_split(evidence: Evidence, before_step: int) -> str | None:
    """The variable that `train_test_split` put the test table in, if it filled only one set of four."""
    found = {tuple(split.variables) for split in evidence.splits if split.step < before_step and split.variables}
    return found.pop()[1] if len(found) == 1 else None


def names_training_rows(variable: str) -> bool:
    return any(word in variable.casefold() for word in ("train", "学習", "訓練")) or variable.endswith("_tr")


def names_test_rows(code: str) -> bool:
    return bool(_A_TEST_NAME.search(code.casefold())) and "train" not in code.casefold()


def is_fitted_on_test_rows(fit: Fit) -> bool:
    return not fit.site.in_function and names_test_rows(Call.at(fit.site).argument(0))
