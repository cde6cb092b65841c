import numpy as np
import pytest

from grader.analysis.checks.lecture.shown_values import parts_shown
from grader.analysis.reported.vocabulary import normalised
from grader.families.tree.gains import root_gains
from grader.rubric.loading import load_rubric
from tests.notebooks import CORRECT, IMPORTS, LECTURE, charged, codes

ENTROPY = "def entropy(p): return -(p * np.log2(p)).sum()\nprint(entropy(np.array([6, 9]) / 15))"
GAIN = "print('情報利得', entropy(np.array([6, 9]) / 15) - 8 / 15 - 7 / 15 * entropy(np.array([2, 5]) / 7))"


@pytest.fixture
def with_lecture_points(tmp_path):
    path = tmp_path / "lecture.toml"
    path.write_text('format = 1\nextends = "chapter11"\ncriteria.lecture.points = 10\n')
    return path


def gains(dataset):
    return {attribute.name: gain for attribute, gain in root_gains(dataset, np.arange(dataset.size)).items()}


def test_gains_are_the_published_ones():
    task = load_rubric("chapter11").task
    lecture = {
        "曜日": 0.004545537028176172,
        "時間帯": 0.008986624929939513,
        "価格": 0.03482766245690749,
        "天気": 0.010799704414199196,
    }
    assert gains(task.lecture) == pytest.approx(lecture)
    assert gains(task.dataset) == pytest.approx(
        {"性別": 0.3973, "階級": 0.1245, "年齢": 0.108, "乗船料金": 0.108}, abs=5e-5
    )


def test_the_lecture_part_can_be_given_points(grade, with_lecture_points):
    assert grade([IMPORTS, LECTURE, ENTROPY, GAIN, *CORRECT], with_lecture_points).score == 110
    assert charged(grade([IMPORTS, LECTURE, ENTROPY, *CORRECT], with_lecture_points)) == ["lecture-gain"]
    assert grade(CORRECT, with_lecture_points).score == 100


def test_a_wrong_entropy_is_pointed_out_at_no_cost(grade):
    result = grade([IMPORTS, LECTURE, ENTROPY.replace("log2", "log"), *CORRECT])
    assert (codes(result), result.score) == (["lecture-entropy"], 100)
    assert "0.971" in result.findings[0].message


@pytest.mark.parametrize(
    ("printed", "parts"),
    [
        ("0.9709505944546686", {"entropy"}),
        ("0.97", {"entropy"}),
        ("0.971\n1.000\n0.863", {"entropy"}),
        ("H(S) = 0.97", {"entropy"}),
        ("分割前のエントロピーは 0.97 です", {"entropy"}),
        ("0.0348", {"gain"}),
        ("0.035\n[0.41 0.22 0.25 0.12]", {"gain"}),
        ("曜日_平日 0.00\n時間帯_昼 0.01\n価格_高 0.03\n天気_雨 0.01", {"gain"}),
        ("{'曜日': 0.005, '時間帯': 0.009, '価格': 0.035, '天気': 0.011}", {"gain"}),
        ("   attr  value\n0  a  0.0045\n1  b  0.0090\n2  c  0.0348\n3  d  0.0108", {"gain"}),
        ("   属性  情報利得  割合\n0  価格  0.03  0.53\n1  天気  0.01  0.27", {"gain"}),
        ("価格: 分割後 0.936 差 0.035", {"gain"}),
        ("entropy 0.971 gain 0.035", {"entropy", "gain"}),
        ("       階級  年齢\ncount  20.00  20.00\nmean  0.03  0.97\nstd  0.97  3.48\nmin  0.00  0.01", set()),
        ("エントロピー\ncount  20.00\nmean  0.97\nstd  0.51", set()),
        ("      a     b\na  1.00  0.03\nb  0.35  -0.42\nc  0.71  0.97", set()),
        ("[0.035 0.412 0.222 0.331]", set()),
        ("depth  gini  entropy\n3  0.95  0.97", set()),
        ("正解率: 0.97", set()),
        ("学習時間 0.03 秒", set()),
        ("ccp_alpha=0.01", set()),
        ("0.00\n97.1%\n3.48", set()),
    ],
)
def test_a_lecture_figure_counts_only_where_it_is_meant_as_one(printed, parts):
    assert set(parts_shown(normalised(printed), load_rubric("chapter11").task.lecture)) == parts


def test_a_summary_of_the_data_earns_no_points_for_the_lectures_gain(grade, with_lecture_points):
    summary = "print(df.describe().round(2))\nprint((X.astype(float) / 100).round(2))"
    assert charged(grade([IMPORTS, LECTURE, ENTROPY, *CORRECT, summary], with_lecture_points)) == ["lecture-gain"]
