import pytest

from grader.errors import UsageError
from grader.rubric.loading import load_rubric
from tests.notebooks import CORRECT, DRAW, FIT, FITTED, PREPARE, START, charged, codes, finding

BASE = 'format = 1\nextends = "chapter11"\n'


@pytest.fixture
def variant(tmp_path):
    def write(changes, encoding="utf-8"):
        (tmp_path / "rubric.toml").write_text(BASE + changes, encoding)
        return tmp_path

    return write


@pytest.mark.parametrize("name", ["chapter11", "chapter11-metrics"])
def test_built_in_references_get_full_marks(cli, name):
    outcome = cli("validate", name)
    assert (outcome.status, outcome.out.count("100 / 100")) == (0, 3)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ("pass_mrak = 3", "pass_mrak: unknown key"),
        ("pass_mark = 300", "pass_mark: it is above"),
        ("criteria.tree.points = -1", "criteria.tree.points"),
        ('criteria.tree.points = "many"', "criteria.tree.points"),
        ("criteria.tree.deduct.no-tre = 5", "criteria.tree.deduct.no-tre: .* did you mean 'no-tree'"),
        ('criteria.tree.deduct.no-tree = "half"', "criteria.tree.deduct.no-tree: write points"),
        ("criteria.tree.deduct.no-figure = 5", "criteria.tree charges it already"),
        ("criteria.new.points = 5", "criteria.new.title"),
        ('requires.metrics = ["auc"]', "requires.metrics.0"),
        ('requires.metrics = ["f1"]', "requires.metrics: no criterion"),
        ("requires.settings.depth = 3", "requires.settings: .*max_depth"),
        ('requires.settings.max_depth = "deep"', "requires.settings"),
        ('data.target = "生存"', "data.target: .*生存結果"),
        ('data.positive = "yes"', "data.positive"),
        ('data.columns.nope.role = "required"', "data.columns.nope"),
        ('references = "nowhere"', "references: .* does not exist"),
        ("limits.cell_seconds = 0", "limits.cell_seconds"),
        ("limits.cell_second = 1", "limits.cell_second: unknown key"),
        ("deadline.at = 2027-01-15T23:59:00", "deadline.timezone"),
        ('deadline = { at = 2027-01-15, timezone = "Asia/Tokyo" }', "deadline.at: write a date and a time"),
        ('criteria.tree.check = "absent.py:f"', "criteria.tree.check"),
        ("title = “x”", "line 3"),
    ],
)
def test_errors_name_the_key(variant, changes, named):
    with pytest.raises(UsageError, match=named):
        load_rubric(variant(changes))


def test_a_rubric_cannot_extend_itself(tmp_path):
    (tmp_path / "rubric.toml").write_text('format = 1\nextends = "."')
    with pytest.raises(UsageError, match="extends itself"):
        load_rubric(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_rubric_saved_on_windows(variant, encoding):
    assert load_rubric(variant('title = "課題"', encoding)).file.title == {"ja": "課題", "en": "課題"}


def test_policy_is_easy_to_change(grade, variant):
    assert grade(FITTED, variant("criteria.figure.deduct.no-figure = 0")).score == 100


def test_required_settings(grade, variant):
    rubric = variant('requires.settings = { criterion = "entropy", max_depth = 3 }')
    assert grade([*START, PREPARE, FIT.replace("entropy", "log_loss"), DRAW], rubric).score == 100
    result = grade([*START, PREPARE, FIT.replace("=3", "=2"), DRAW], rubric)
    assert charged(result) == ["wrong-settings"]
    assert "max_depth=3" in result.findings[0].message


CHECK = 'criteria.small = { title = "Small tree", points = 10, needs_tree = true, check = "checks.py:small" }'


def test_an_instructors_own_check(grade, variant, tmp_path):
    (tmp_path / "checks.py").write_text(
        "from grader import Problem\n"
        "def small(work):\n"
        "    if work.tree.leaves > 4:\n"
        "        return Problem(f'{work.tree.leaves} leaves', hint='Lower max_depth.', cell=work.tree.cell)\n"
    )
    rubric = variant(CHECK)
    result = grade(CORRECT, rubric)
    problem = finding(result, "custom-check")
    assert (result.score, problem.message, problem.hint, problem.cell) == (100, "6 leaves", "Lower max_depth.", 4)
    assert grade([*CORRECT, FIT.replace("=3", "=2"), DRAW], rubric).score == 110
    assert codes(grade(START, rubric)) == ["no-tree"]


def test_a_broken_check_costs_nothing(grade, variant, tmp_path):
    (tmp_path / "checks.py").write_text("def small(work): return 1 / 0")
    result = grade(CORRECT, variant(CHECK))
    assert (result.score, result.pending, codes(result)) == (100, 10, ["check-failed"])


def test_an_empty_table_keeps_what_it_inherits(tmp_path):
    (tmp_path / "same.toml").write_text('format = 1\nextends = "chapter11-metrics"\n[requires]\n[criteria.tree.deduct]')
    same, base = load_rubric(tmp_path / "same.toml").file, load_rubric("chapter11-metrics").file
    assert (same.requires, same.criteria) == (base.requires, base.criteria)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('show = "text"', "need manual = true"),
        ('manual = true, show = "pictures"', "'text', 'figures', 'link' or 'answer'"),
        ('manual = true, levels = [{ title = "A", points = 11 }]', "worth 11 points"),
        ('manual = true, levels = [{ title = "A", points = 5 }, { title = "B", points = "50%" }]', "the same points"),
        ("manual = true, levels = [{ points = 5 }]", "title"),
    ],
)
def test_marking_that_cannot_work_is_refused(tmp_path, keys, complaint):
    criterion = f'criteria.talk = {{ title = "Talk", points = 10, {keys} }}'
    (tmp_path / "rubric.toml").write_text(f'format = 1\nextends = "chapter11"\n{criterion}')
    with pytest.raises(UsageError, match=complaint):
        load_rubric(tmp_path)
