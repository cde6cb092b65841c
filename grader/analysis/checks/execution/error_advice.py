"""Recognises common errors, so that the hint can name the likely cause or the replacement for a removed API."""

import re

from grader.evidence import Failure

_CAUSES = {
    "text-column": r"could not convert string to float",
    "gaps": r"^ValueError: Input (?:X )?contains NaN",
    "full-width": r"invalid (?:non-printable )?character",
    "indent": r"^(?:Indentation|Tab)Error",
    "syntax": r"^SyntaxError",
    "name": r"^NameError",
    "column": r"^KeyError|'DataFrame' object has no attribute|Could not interpret|not the name of a column",
    "not-fitted": r"^NotFittedError",
    "lengths": r"inconsistent numbers of samples|does not match number of samples|must be of the same length",
    "columns-differ": r"feature names should match|features, but \w+ is expecting|Length of feature_names",
    "continuous": r"Unknown label type",
    "shape": r"Expected (?:a )?2(?:D|-dimensional)",
    "list": r"can't multiply sequence by non-int|unsupported operand type.*'list'",
    "file": r"^FileNotFoundError",
    "import": r"^(?:ModuleNotFound|Import)Error",
}

# What the error says, the API that is gone, and what replaces it.
_REMOVED = (
    (r"sklearn\.cross_validation|'cross_validation'", "sklearn.cross_validation", "sklearn.model_selection"),
    (r"sklearn\.grid_search|'grid_search'", "sklearn.grid_search", "sklearn.model_selection"),
    (r"sklearn\.learning_curve", "sklearn.learning_curve", "sklearn.model_selection"),
    (r"sklearn\.externals\.six|'six' from 'sklearn", "sklearn.externals.six", "io.StringIO"),
    (r"sklearn\.externals\.joblib|'joblib' from 'sklearn", "sklearn.externals.joblib", "import joblib"),
    (r"sklearn\.tree\.export'", "sklearn.tree.export", "sklearn.tree"),
    (r"'plot_confusion_matrix'", "plot_confusion_matrix", "ConfusionMatrixDisplay.from_estimator"),
    (r"'plot_roc_curve'", "plot_roc_curve", "RocCurveDisplay.from_estimator"),
    (r"'plot_precision_recall_curve'", "plot_precision_recall_curve", "PrecisionRecallDisplay.from_estimator"),
    (r"'Imputer'", "sklearn.preprocessing.Imputer", "sklearn.impute.SimpleImputer"),
    (r"attribute 'get_feature_names'", "get_feature_names()", "get_feature_names_out()"),
    (r"attribute 'grid_scores_'", "grid_scores_", "cv_results_"),
    (r"OneHotEncoder.*argument 'sparse'", "OneHotEncoder(sparse=...)", "OneHotEncoder(sparse_output=...)"),
    (r"argument 'categorical_features'", "OneHotEncoder(categorical_features=...)", "ColumnTransformer"),
    (r"argument 'min_impurity_split'", "min_impurity_split", "min_impurity_decrease"),
    (r"argument 'squared'", "mean_squared_error(squared=False)", "root_mean_squared_error"),
    (r"argument 'presort'", "DecisionTreeClassifier(presort=...)", "DecisionTreeClassifier()"),
    (r"argument 'base_estimator'", "base_estimator=", "estimator="),
    (r"'max_features' parameter.*Got 'auto'", "max_features='auto'", "max_features='sqrt'"),
    (r"'(?:DataFrame|Series)' object has no attribute 'append'", "DataFrame.append", "pd.concat"),
    (r"object has no attribute 'ix'", ".ix", ".loc / .iloc"),
    (r"object has no attribute '(?:as_matrix|get_values)'", ".as_matrix() / .get_values()", ".to_numpy()"),
    (r"object has no attribute 'iteritems'", ".iteritems()", ".items()"),
    (r"drop\(\) takes from 1 to 2 positional", "df.drop(name, 1)", "df.drop(columns=name)"),
    (r"(?s)could not convert string to float.*\.corr\(\)", "df.corr()", "df.corr(numeric_only=True)"),
    (r"'numpy' has no attribute '(?:int|float|object)'", "np.int / np.float / np.object", "int / float / object"),
    (r"`np\.NaN` was removed", "np.NaN", "np.nan"),
    (r"attribute 'factorplot'", "sns.factorplot", "sns.catplot"),
    (r"FacetGrid.*argument 'size'", "FacetGrid(size=...)", "FacetGrid(height=...)"),
    (
        r"plot\(\) (?:got multiple values for argument 'data'|takes from 0 to 1 positional)",
        "sns.countplot('name', data=df)",
        "sns.countplot(x='name', data=df)",
    ),
    (r"'seaborn[\w-]*' is not a valid package style", "plt.style.use('seaborn')", "plt.style.use('seaborn-v0_8')"),
)


def _described(failure: Failure) -> str:
    return f"{failure.name}: {failure.message}\n{failure.line}"


def likely_cause(failure: Failure) -> str:
    return next((cause for cause, pattern in _CAUSES.items() if re.search(pattern, _described(failure))), "other")


def removed_api(failure: Failure) -> tuple[str, str] | None:
    """The API that is gone, and its replacement."""
    return next(((old, new) for pattern, old, new in _REMOVED if re.search(pattern, _described(failure))), None)
