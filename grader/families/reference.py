"""What is kept of a reference solution's model."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from grader.analysis.reported.confusion import Value
from grader.analysis.task import TREE
from grader.results import Scope
from grader.views import ModelPicture, Outline


class Reference(BaseModel):
    """Holds no code, so it can be handed to students."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    name: str = ""
    """That of the rubric's named model."""
    estimator: str = TREE
    partition: str
    """The model's signature."""
    settings: dict[str, Any]
    attributes: list[str]
    rows: list[int]
    X: list[list[float]]
    """Kept only for a classification tree."""
    metrics: dict[Scope, dict[str, Value]]
    outline: Outline | None
    picture: ModelPicture | None = None
    is_scaled: bool | None = None

    def without_its_answer(self) -> "Reference":
        return self.model_copy(update={"outline": None, "metrics": {}, "picture": None})
