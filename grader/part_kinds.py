"""What a part of a criterion can ask for, and what it can leave to the student."""

from typing import Literal

Kind = Literal[
    "number", "list", "table", "choice", "plot", "function", "file", "split", "preparation", "model", "experiment",
    "variable", "sequence",
]  # fmt: skip
SHOWN_KINDS = ("number", "list", "table", "choice")
Freedom = Literal["seed", "settings", "model", "columns"]
FILE_SCORES = (
    "accuracy", "f1", "precision", "recall", "balanced_accuracy", "auc", "log_loss",
    "r2", "rmse", "mse", "mae", "rmsle",
)  # fmt: skip
