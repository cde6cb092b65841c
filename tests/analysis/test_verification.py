import warnings

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from grader.evidence import Settings, Tree
from grader.execution.kernel.probes.plain_models import KNOWN_TREE_SETTINGS, labels_of, tree_fields, tree_nodes
from grader.families.tree.verification import verify

EXHAUSTIVE = {
    "criterion": st.sampled_from(["gini", "entropy", "log_loss"]),
    "max_depth": st.none() | st.integers(1, 6),
    "min_samples_split": st.integers(2, 8) | st.floats(0.01, 0.5),
    "min_samples_leaf": st.integers(1, 5) | st.floats(0.01, 0.3),
    "min_weight_fraction_leaf": st.floats(0, 0.3),
    "max_leaf_nodes": st.none() | st.integers(2, 10),
    "min_impurity_decrease": st.floats(0, 0.05),
    "ccp_alpha": st.floats(0, 0.05),
    "class_weight": st.sampled_from([None, "balanced"]),
}
ANY = EXHAUSTIVE | {
    "splitter": st.sampled_from(["best", "random"]),
    "max_features": st.sampled_from([None, 1, 0.5, "sqrt", "log2"]),
}
SEEDS = st.integers(0, 2**31 - 1)


def random_data(seed, classes=None, gaps=False):
    """Few distinct values, so that ties are common."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(4, 60), random.integers(1, 5)
    X = (random.integers(0, random.integers(2, 12, columns), (rows, columns)) * random.random(columns)).astype("f4")
    if gaps:
        X[random.random(X.shape) < 0.15] = np.nan
    return X.astype(float), random.integers(0, classes or random.integers(2, 5), rows), random


def grown(X, y, options, seed=0, weights=None):
    with warnings.catch_warnings(action="ignore"):
        model = DecisionTreeClassifier(**options, random_state=seed).fit(X, y, sample_weight=weights)
    draw = np.random.RandomState(seed).randint(0, np.iinfo(np.int32).max)
    return Tree(nodes=tree_nodes(model), **tree_fields(model, y, weights, draw))


@settings(max_examples=400)
@given(SEEDS, st.fixed_dictionaries({}, optional=ANY), st.booleans(), st.booleans())
def test_every_tree_that_scikit_learn_grows_is_accepted(seed, options, weighted, two_outputs):
    X, y, random = random_data(seed)
    weights = np.append(random.integers(0, 4, len(y) - 1), 1) * 0.7 if weighted else None
    y = np.column_stack([y, random.permutation(y)]) if two_outputs else y
    assert verify(grown(X, y, options, seed, weights), X, labels_of(y)) is None


@settings(max_examples=150)
@given(SEEDS, st.fixed_dictionaries({}, optional=EXHAUSTIVE))
def test_trees_on_data_with_gaps_are_accepted(seed, options):
    X, y, _ = random_data(seed, gaps=True)
    assert verify(grown(X, y, options, seed), X, labels_of(y)) is None


@settings(max_examples=150)
@given(SEEDS, st.fixed_dictionaries({}, optional=EXHAUSTIVE))
def test_a_tree_on_data_with_gaps_is_rejected_for_other_labels(seed, options):
    X, y, _ = random_data(seed, classes=2, gaps=True)
    assume(0 < y.mean() < 1 and y.mean() != 0.5 and "class_weight" not in options)
    assert verify(grown(X, y, options, seed), X, labels_of(1 - y)) is not None


@settings(max_examples=150)
@given(SEEDS, st.fixed_dictionaries({}, optional=ANY))
def test_monotonic_trees_are_accepted(seed, options):
    X, y, random = random_data(seed, classes=2)
    assume(len(set(y)) == 2)
    options |= {"monotonic_cst": random.integers(-1, 2, X.shape[1])}
    assert verify(grown(X, y, options, seed), X, labels_of(y)) is None


def root_gain(tree, criterion):
    def cost(node):
        shares = np.array([share for share in node.value[0] if share])
        return node.samples * (1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares))

    root = tree.nodes[0]
    return cost(root) - cost(tree.nodes[root.left]) - cost(tree.nodes[root.right])


@settings(max_examples=200)
@given(SEEDS, st.sampled_from(["gini", "entropy"]), st.none() | st.integers(1, 4))
def test_a_tree_with_a_worse_split_is_rejected(seed, criterion, depth):
    X, y, _ = random_data(seed)
    options = {"criterion": criterion, "max_depth": depth}
    best, worse = grown(X, y, options), grown(X, y, options | {"splitter": "random"}, seed)
    assume(len(worse.nodes) > 1 and root_gain(worse, criterion) < root_gain(best, criterion) - 1e-6)
    assert verify(worse.model_copy(update={"settings": best.settings}), X, labels_of(y)) == "not-best"


def test_a_tree_must_stop_where_its_settings_say():
    X, y = np.arange(8.0)[:, None], np.array([0, 0, 1, 1, 0, 0, 1, 1])
    stump, full = grown(X, y, {"max_depth": 1}), grown(X, y, {})
    assert verify(stump.model_copy(update={"settings": full.settings}), X, labels_of(y)) == "stops-early"
    assert verify(full.model_copy(update={"settings": stump.settings}), X, labels_of(y)) == "limit"


def test_nodes_that_form_a_loop_are_rejected():
    X, y = np.arange(4.0)[:, None], np.array([0, 0, 1, 1])
    tree = grown(X, y, {})
    looped = tree.model_copy(update={"nodes": [tree.nodes[0].model_copy(update={"left": 0}), *tree.nodes[1:]]})
    assert verify(looped, X, labels_of(y)) == "malformed"


def test_the_kernel_knows_the_settings_that_verification_does():
    assert set(Settings.model_fields) == KNOWN_TREE_SETTINGS
