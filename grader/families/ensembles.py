"""Forests and boosting: many small models, of which only their joint importances can be shown."""

from collections.abc import Sequence

from grader.analysis.reported.evaluations import Evaluation
from grader.families.general import GeneralModel
from grader.views import ModelPicture
from grader.words import worded


class Ensemble(GeneralModel):
    family = "ensemble"
    title = {"en": "a forest or boosting", "ja": "ランダムフォレストやブースティング"}
    kinds = (
        "BaseForest", "BaseGradientBoosting", "BaseHistGradientBoosting", "BaseWeightBoosting", "BaseBagging",
        "XGBModel", "LGBMModel",
    )  # fmt: skip
    usual_names = ("RandomForestClassifier", "RandomForestRegressor", "n_estimators", "max_depth", "learning_rate")

    def picture(self, evaluations: Sequence[Evaluation]) -> ModelPicture:
        votes = not {"BaseForest", "BaseBagging"}.isdisjoint(self.fit.kinds)
        counts = (self.fit.settings.get(name) for name in ("n_estimators", "max_iter"))
        count = next((count for count in counts if isinstance(count, int)), None)
        formula = worded("picture-votes" if votes else "picture-stages", count=count) if count else None
        return super().picture(evaluations).model_copy(update={"formula": formula})
