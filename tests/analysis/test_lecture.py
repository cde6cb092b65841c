import numpy as np
import pytest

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
