"""Each use of a library's private API. One that fails after an upgrade names what the library changed."""

import importlib

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn import metrics, mixture, model_selection
from sklearn.dummy import DummyClassifier
from sklearn.svm import SVC

from grader.execution.kernel import compat
from tests.processes import printed

BaseSVC = SVC.__base__
X, Y = np.arange(20.0).reshape(10, 2), [0, 1] * 5


def test_cross_validation_runs_in_the_named_module():
    assert [importlib.import_module(name).cross_validate for name in compat.INNER_WORK] == [
        model_selection.cross_validate
    ]


def test_every_search_inherits_its_fit():
    assert model_selection.GridSearchCV.fit is model_selection.RandomizedSearchCV.fit is compat.search_base().fit


def test_every_mixture_has_the_base():
    kinds = (mixture.GaussianMixture, mixture.BayesianGaussianMixture)
    assert all(issubclass(kind, compat.mixture_base()) for kind in kinds)


def test_a_named_scorer_calls_the_replacement():
    def replacement(truth, predicted):
        return 0.123

    compat.replace_in_scorers({metrics.accuracy_score: replacement})
    try:
        assert metrics.get_scorer("accuracy")(DummyClassifier().fit(X, Y), X, Y) == 0.123
    finally:
        compat.replace_in_scorers({replacement: metrics.accuracy_score})


def test_a_conditional_method_is_replaced_inside_its_descriptor(monkeypatch):
    monkeypatch.setattr(*compat.method_holder(BaseSVC, "predict_proba"), lambda self, rows: "replaced")
    assert SVC(probability=True).predict_proba(X) == "replaced"
    assert not hasattr(SVC(probability=False), "predict_proba")
    assert compat.method_holder(SVC, "predict") == (SVC, "predict")


def test_a_canvas_counts_as_saving_only_meanwhile():
    canvas = FigureCanvasAgg(Figure())
    with compat.as_if_saving(canvas):
        assert canvas.is_saving()
    assert not canvas.is_saving()


def test_a_text_keeps_its_layout_only_meanwhile():
    canvas = FigureCanvasAgg(Figure())
    text = canvas.figure.text(0, 0, "a")
    with compat.layout_cached(text):
        width = text.get_window_extent().width
        text.set_text("a much longer text")
        assert text.get_window_extent().width == pytest.approx(width)
    assert text.get_window_extent().width > width


def test_a_cells_value_is_shown_without_a_blank_line_and_ends_its_display(run):
    evidence = run("1 + 1", "print(getattr(get_ipython().displayhook, 'is_active', False))")
    assert [output.data["text/plain"] for output in evidence.outputs] == ["2", "False\n"]


def test_a_generator_without_a_seed_takes_the_given_bits(monkeypatch):
    monkeypatch.setattr(np.random.bit_generator, "randbits", np.random.bit_generator.randbits)
    compat.seed_unseeded_generators(lambda count: 7)
    assert np.random.default_rng().random() == np.random.default_rng(7).random()


def test_a_failing_cell_leaves_no_traceback_in_the_history(run):
    evidence = run("1 / 0", "print(any(getattr(get_ipython().history_manager, 'exceptions', {}).values()))")
    assert (len(evidence.failures), printed(evidence)) == (1, "False\n")
