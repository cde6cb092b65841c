"""Which rows a label names. Most uses of "test" and "学習" name none."""

import pytest

from grader.analysis.reported.labels import heads_test_results, side_named
from grader.analysis.reported.vocabulary import normalised

LABELS = {
    "test": [
        "テストデータの正解率:",
        "テスト精度",
        "テストデータに対する決定木の正解率は",
        "テスト用データでの正解率 (Accuracy):",
        "テストデータ(6件)の正解率:",
        "正解率（テスト）:",
        "検証データ: 正解率",
        "テスト:",
        " / テスト ",
        "未知のデータでの正解率",
        "学習に使っていないデータの正解率",
        "深さ制限なしの木 テスト正解率:",
        "訓練データで学習したモデルのテスト正解率:",
        "Test accuracy (no pruning):",
        "test_acc=",
        "accuracy on the test set:",
        "depth=3 test=",
        "[valid] accuracy",
        "Test set score:",
        "acc_test",
        "未知のデータ（テスト）での正解率:",
        "各分割の検証正解率 [",
        "Hold-out accuracy is",
    ],
    "training": [
        "訓練データの正解率:",
        "学習データ:",
        "学習時の精度",
        "Train accuracy:",
        "正解率(訓練)",
        "depth=3, train=",
    ],
    "all": ["全データでの正解率", "全体の正解率:"],
    None: [
        "正解率:",
        "訓練データで学習したモデルの正解率:",
        "学習モデルの正解率:",
        "学習完了! 正解率:",
        "訓練データ数: 14, 正解率:",
        "秒 正解率:",
        "学習時間:",
        "Accuracy after training:",
        "train_size=",
        "test_size=",
        "テストデータを除いた正解率:",
        "予測テスト: 正解率",
        "訓練 / テスト:",
        "検証: 手計算の正解率",
        "テストデータの割合",
        "latest accuracy",
        "過学習:",
    ],
}


@pytest.mark.parametrize(("side", "label"), [(side, label) for side, labels in LABELS.items() for label in labels])
def test_a_label_names_its_rows_or_none(side, label):
    assert side_named(normalised(label)) == side


@pytest.mark.parametrize(
    ("heading", "is_for_test_rows"),
    [
        ("=== テストデータ ===", True),
        ("【テストデータでの評価結果】", True),
        ("Evaluation on the test set", True),
        ("[Test]", True),
        ("モデルをテストします", False),
        ("テストデータを除いた結果", False),
        ("訓練データとテストデータ", False),
    ],
)
def test_a_heading_announces_test_results_or_not(heading, is_for_test_rows):
    assert heads_test_results(normalised(heading)) == is_for_test_rows
