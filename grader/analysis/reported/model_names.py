"""The words by which a label names a kind of model, as in "ランダムフォレストの正解率"."""

import re

from grader.evidence import Fit

# By a pattern for the estimator's class. The more exact names come first.
_SPOKEN = {
    "RandomForest|ExtraTrees": r"ランダム ?・?フォレスト|フォレスト|random[ _]?forest|forest|rf|extra ?trees",
    "Boost|XGB|LGBM": r"(?:勾配)?ブースティング|(?:hist ?)?(?:gradient[ _]?|ada)?boost(?:ing)?"
    r"|gbdt|xgb(?:oost)?|l(?:ight)?gbm",
    "Logistic": r"ロジスティック(?:回帰)?|logistic(?:[ _]?regression)?|logreg",
    "Neighbors": r"k[ -]?最?近傍法?|最?近傍法|k-?nn|k[ -]?(?:nearest[ _-]?)?neighbou?rs?",
    "SV[CR]": r"サポートベク(?:ター|トル)(?:マシン|回帰)?|sv[mcr]",
    "NB$": r"ナイーブベイズ|単純ベイズ|(?:gaussian ?)?(?:naive[ _]?bayes|nb)",
    "MLP": r"ニューラルネット(?:ワーク)?|多層パーセプトロン|mlp|neural net(?:work)?",
    "Discriminant": r"(?:線形|二次)?判別分析|[lq]da",
    "Ridge": r"リッジ(?:回帰)?|ridge",
    "Lasso": r"ラッソ(?:回帰)?|lasso",
    "LinearRegression|polyfit|lstsq|linregress": r"(?:線形|単|重|多項式)回帰|linear[ _]?regression",
    "KMeans": r"k[ -]?means|k ?平均法?",
    "Mixture": r"混合(?:ガウス|正規)(?:分布|モデル)?|gmm|gaussian[ _]?mixture",
    "DecisionTree": r"決定木|回帰木|(?:decision[ _]?)?tree",
}
_NAME = re.compile("|".join(f"(?<![a-z])({spoken})(?:classifier|regressor)?(?![a-z])" for spoken in _SPOKEN.values()))


def models_named(text: str) -> set[str]:
    """In normalised text. Each is a pattern for `is_one_of`."""
    kinds = list(_SPOKEN)
    return {kinds[(found.lastindex or 1) - 1] for found in _NAME.finditer(text)}


def is_one_of(fit: Fit, named: set[str]) -> bool:
    return any(re.search(pattern, kind) for pattern in named for kind in (fit.estimator, *fit.kinds))


def without_model_names(text: str) -> str:
    return _NAME.sub("モデル", text)
