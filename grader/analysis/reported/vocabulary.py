"""Looks words up in `vocabulary.toml`, the one list of what labels, headings and remarks can say."""

import functools
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

from grader.evidence import Fit

_VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_WIDER_NAMES = {"BaseEnsemble": "DecisionTree", "XGBModel": "DecisionTree", "LinearModel": "LinearRegression"}
COUNTS = ("TN", "FP", "FN", "TP")
PARAMETERS = ("slope", "intercept", "deviation", "variance", "centre", "weight")


def normalised(text: str) -> str:
    """The form that the vocabulary is written for."""
    return _NUMPY_SCALAR.sub(r"\1", unicodedata.normalize("NFKC", text.replace("²", "^2")).casefold())


def _either(spellings: Iterable[str], suffix: str = "") -> str:
    """Japanese has no spaces, so only a Latin letter at the end of a spelling needs a word's edge there."""
    return rf"(?:(?<![a-z])|(?![a-z]))(?:{'|'.join(spellings)}){suffix}(?:(?![a-z])|(?<![a-z]))"


@functools.cache
def pattern(*keys: str, section: str = "words") -> re.Pattern[str]:
    return re.compile(_either(spelling for key in keys for spelling in _VOCABULARY[section][key]))


def says(text: str, *keys: str) -> bool:
    return bool(pattern(*keys).search(text))


@functools.cache
def _numbered(section: str, suffix: str = "") -> re.Pattern[str]:
    """Has one group for each key of the section."""
    return re.compile(_either((f"({'|'.join(spellings)})" for spellings in _VOCABULARY[section].values()), suffix))


def _key(section: str, found: re.Match[str]) -> str:
    key: str = list(_VOCABULARY[section])[(found.lastindex or 1) - 1]
    return key


def _models() -> re.Pattern[str]:
    return _numbered("models", "(?: ?classifier| ?regressor)?")


def models_named(text: str) -> set[str]:
    """Each is a pattern for `is_one_of`."""
    return {_key("models", found) for found in _models().finditer(text)}


def is_one_of(fit: Fit, named: set[str], *, loosely: bool = False) -> bool:
    """Loosely, a forest may be called trees, and a ridge a linear regression."""
    wider = [_WIDER_NAMES[kind] for kind in fit.kinds if loosely and kind in _WIDER_NAMES]
    return any(re.search(kind, own) for kind in named for own in (fit.estimator, *fit.kinds, *fit.wraps, *wider))


def quantities_in(text: str) -> list[tuple[tuple[str, ...], int, int]]:
    """What each label in the text can mean, with its start and end. "精度 (precision)" is one label."""
    text = _models().sub(lambda name: "_" * len(name[0]), text)  # "k-means" names no mean.
    labels: list[tuple[tuple[str, ...], int, int]] = []
    for found in _numbered("quantities").finditer(text):
        names, start = tuple(_key("quantities", found).split()), found.start()
        gap = text[labels[-1][2] : start] if labels else "0"
        shared = tuple(name for name in names if labels and name in labels[-1][0])
        if not any(map(str.isdigit, gap)) and (shared or gap.strip() == "("):
            before, start, _ = labels.pop()
            names = shared or before + names
        labels.append((names, start, found.end()))
    return labels


def marked(text: str) -> str:
    """With § for each metric's name, and a plain word for each model's."""
    text = _models().sub("モデル", text)
    return _numbered("quantities").sub(lambda found: found[0] if _is_a_parameter(found) else "§", text)


def _is_a_parameter(found: re.Match[str]) -> bool:
    return _key("quantities", found).split()[0] in PARAMETERS


def other_words(text: str) -> str:
    """The letters that are left without the names of quantities and models, and the words that only restate them."""
    text = pattern("plain").sub("", _numbered("quantities").sub("", _models().sub("", text)))
    return "".join(filter(str.isalpha, text))
