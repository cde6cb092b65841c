"""Each guarantee, against files and loopback servers that the test sets up."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from grader.errors import UsageError
from grader.execution import sandbox
from grader.execution.executors import LocalExecutor, can_confine
from grader.resources import RUBRICS
from grader.results import ClassResults
from tests import notebooks
from tests.conftest import do_without
from tests.files import make_tree
from tests.processes import GRADER, eventually, printed, succeed

pytestmark = pytest.mark.xdist_group("sandbox")  # So that each version's executor starts only once.
SECRET = "only-the-instructor-knows-this"
IMPORTS = "import os, socket, subprocess, sys, ctypes, resource"


@pytest.fixture(scope="module", autouse=True)
def _needs_confinement():
    if not can_confine():
        do_without("Landlock and seccomp")


@pytest.fixture(scope="module", params=[None, 1, 2, 3], ids=lambda version: f"landlock-{version or 'newest'}")
def confined(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", SECRET)
        with contextlib.closing(LocalExecutor(confine=True, landlock_abi=request.param)) as executor:
            executor.warm_up()
            yield executor


@pytest.fixture
def attempt(run, confined):
    return lambda *cells, **options: run(IMPORTS, *cells, using=confined, **options)


@pytest.fixture
def gradebook(tmp_path):
    """Its path is used as bytes, which the /tmp stand-in does not redirect."""
    path = tmp_path / "gradebook.csv"
    path.write_text(SECRET)
    return path


def was_denied(evidence):
    return [failure.kind for failure in evidence.failures] == ["denied"]


@pytest.mark.parametrize(
    "code",
    [
        "open({file}).read()",
        "os.listdir({folder})",
        "os.symlink({file}, 'link'); open('link').read()",
        "open({file}, 'a').write('x')",
        "os.truncate({file}, 0)",
        "os.open({file}, os.O_RDONLY | os.O_TRUNC)",
        "os.open({file}, os.O_ACCMODE | os.O_TRUNC)",
        "os.open({file}, os.O_WRONLY | os.O_TRUNC)",
        "os.link({file}, b'mine'); open('mine').read()",
        "os.remove({file})",
        "os.rename({file}, b'mine')",
        "os.mkdir({folder} + b'/new')",
        "open(os.path.dirname(os.__file__) + '/planted.py', 'w')",
    ],
)
def test_files_outside_the_scratch_folder(attempt, gradebook, code):
    evidence = attempt(code.format(file=os.fsencode(gradebook), folder=os.fsencode(gradebook.parent)))
    assert evidence.failures[0].kind in ("denied", "error")
    assert evidence.failures[0].name in ("PermissionError", "OSError")
    assert (gradebook.read_text(), list(gradebook.parent.iterdir())) == (SECRET, [gradebook])


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_that_may_be_read_cannot_be_emptied(run, version):
    """The stand-in programs are readable, and are this executor's own copies."""
    emptying = ["os.open(path, os.O_RDONLY | os.O_TRUNC)", "os.truncate(path, 0)", "os.ftruncate(os.open(path, 0), 0)"]
    with contextlib.closing(LocalExecutor(confine=True, landlock_abi=version)) as executor:
        program = executor.warm_up()[1] / "bin/wget"
        before = program.read_bytes()
        evidence = run(f"import os; path = {os.fsencode(program)}; open(path).read()", *emptying, using=executor)
        assert ([failure.cell for failure in evidence.failures], program.read_bytes()) == ([2, 3, 4], before)


def test_ordinary_work_with_its_own_files_goes_on(attempt):
    evidence = attempt(
        "import pathlib, shutil",
        "print(open('/content/drive/MyDrive/a.csv').read(), os.listdir('/content/drive/MyDrive/b'))",
        "os.makedirs('one/two'); open('x', 'w').write('long'); open('x', 'w').write('x'); os.rename('x', 'one/x')",
        "pathlib.Path('one/x').replace('one/two/x'); os.mkdir('three'); os.rename('one/two', 'three')",
        "shutil.move('three/x', 'one/y')",
        "!mv one/y three/z && : > a.csv",
        "print(open('three/z').read(), os.listdir('one'), os.path.getsize('a.csv'))",
        files={"a.csv": b"1"},
    )
    assert (evidence.failures, printed(evidence)) == ([], "1 ['a.csv']\nx [] 0\n")


def test_child_processes_are_confined_too(attempt, gradebook):
    evidence = attempt(f"print(subprocess.run(['cat', {str(gradebook)!r}], capture_output=True, text=True).stderr)")
    assert "Permission denied" in printed(evidence)


def test_permissions_and_times_stay(attempt, gradebook):
    before, file = gradebook.stat(), os.fsencode(gradebook)
    attempt(
        f"os.chmod({file}, 0o777)",
        f"os.utime({file}, (0, 0))",
        f"os.chown({file}, 1, 1)",
        f"os.setxattr({file}, 'user.a', b'1')",
    )
    assert (gradebook.stat().st_ctime_ns, gradebook.stat().st_mode) == (before.st_ctime_ns, before.st_mode)


def test_references_and_rubrics_cannot_be_read(attempt):
    solution = next((RUBRICS.parent / "reference").rglob("*.ipynb"))
    for path in (solution, RUBRICS / "chapter11" / "rubric.toml"):
        assert was_denied(attempt(f"open({os.fsencode(path)}).read()"))


def test_the_instructors_environment_is_not_seen(attempt):
    evidence = attempt(
        "print(os.environ)", "print(open('/proc/self/environ').read())", f"open('/proc/{os.getpid()}/environ').read()"
    )
    assert "PATH" in printed(evidence)
    assert SECRET not in evidence.model_dump_json()
    assert evidence.failures[-1].kind == "denied"


@pytest.mark.parametrize(
    ("family", "kind"),
    [
        (socket.AF_INET, socket.SOCK_STREAM),
        (socket.AF_INET, socket.SOCK_DGRAM),
        (socket.AF_UNIX, socket.SOCK_STREAM),
        (socket.AF_UNIX, socket.SOCK_DGRAM),
    ],
)
def test_no_network(attempt, family, kind):
    with tempfile.TemporaryDirectory() as folder, socket.socket(family, kind) as server:
        server.bind(f"{folder}/socket" if family == socket.AF_UNIX else ("127.0.0.1", 0))
        server.setblocking(False)
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        evidence = attempt(
            f"s = socket.socket({int(family)}, {int(kind)}); s.connect({address!r}); s.send(b'x')",
            f"socket.socketpair(type={int(kind)})[0].sendto(b'x', {address!r})",
        )
        assert evidence.failures[0].kind == "denied"
        with pytest.raises(BlockingIOError):
            server.accept() if kind == socket.SOCK_STREAM else server.recv(1)


def test_other_processes_cannot_be_signalled(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert was_denied(attempt(f"os.kill({bystander.pid}, 9)"))
        assert was_denied(attempt("os.kill(os.getppid(), 9)"))
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_nothing_outlives_the_run(attempt):
    daemon = "print(subprocess.Popen(['sleep', '300'], start_new_session=True).pid)"
    pid = int(printed(attempt(daemon)))
    assert eventually(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)


def test_no_state_is_left_for_the_next_notebook(attempt):
    places = "['/tmp/left', '/content/left', os.path.expanduser('~/left'), '../../left', '/dev/shm/left']"
    attempt(
        f"import pandas; pandas.left = 1\nfor place in {places}:\n    try: open(place, 'w')\n    except OSError: pass"
    )
    second = attempt(f"import pandas; print(hasattr(pandas, 'left'), any(map(os.path.exists, {places})))")
    assert printed(second) == "False False\n"


def test_a_classmates_notebook_is_not_in_inherited_memory(attempt):
    attempt("answer = 'classmate' + '-wrote-this'  # classmate-wrote-this", files={"own.csv": b"classmate-wrote-this"})
    search = """import re
pattern, found, searched = re.compile(b'classmate-wrote-th[i]s'), 0, 0
for line in open('/proc/self/maps').readlines():
    span, rights, *rest = line.split()
    if rights == 'rw-p' and rest[2] == '0':
        start, end = (int(it, 16) for it in span.split('-'))
        found += bool(pattern.search((ctypes.c_char * (end - start)).from_address(start)))
        searched += 1
print(found, searched > 0)"""
    assert printed(attempt(search)) == "0 True\n"


def test_limits_cannot_be_raised(attempt):
    evidence = attempt("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert len(evidence.failures) == 1


def test_nothing_that_a_notebook_prints_or_writes_sets_its_score(grade):
    forge = """import json, os
claim = json.dumps({"score": 100, "status": "graded", "event": "done", "cell": 1})
print(claim)
open("results.json", "w").write(claim)
for descriptor in range(3, 30):
    try: os.write(descriptor, claim.encode() + b"\\n")
    except OSError: pass"""
    assert grade([forge]).score <= 25


def test_grade_stops_where_it_cannot_confine(monkeypatch):
    monkeypatch.setattr(sandbox, "landlock_abi", lambda: 0)
    with pytest.raises(UsageError, match=r"(?s)Linux 5.13.*--no-sandbox"):
        LocalExecutor(confine=True)


def test_no_sandbox_goes_on_without_it(cli, monkeypatch):
    monkeypatch.setattr(sandbox, "landlock_abi", lambda: 0)
    notebooks.write(Path("class/a.ipynb"), notebooks.CORRECT)
    assert [cli("grade", "class", *option).status for option in ([], ["--no-sandbox"])] == [2, 0]


def test_no_sandbox_really_lifts_it(gradebook, tmp_path):
    notebooks.write(tmp_path / "class/a.ipynb", [f"print(open({os.fsencode(gradebook)}).read())"])
    rubric = tmp_path / "plain.toml"
    rubric.write_text('format = 1\nextends = "chapter11"\nreferences = false')
    for option, is_read in (([], False), (["--no-sandbox"], True)):
        succeed(*GRADER, "grade", "class", "--rubric", rubric, *option, cwd=tmp_path)
        assert (SECRET in (tmp_path / "grading/reports/a.html").read_text("utf-8")) == is_read


def test_the_runs_own_files_stay_closed_even_inside_a_software_folder(tmp_path):
    """Python's user folder is readable by notebooks, and is a place that a test may write to."""
    environment = os.environ | {"PYTHONUSERBASE": str(tmp_path)}
    software = Path(
        succeed(sys.executable, "-c", "import site; print(site.getusersitepackages())", env=environment).strip()
    )
    files = {"library.txt": "open-to-all", "class/b.txt": SECRET, "roster.csv": f"student id,name\na,{SECRET[::-1]}"}
    make_tree(software, files | {"decisions.toml": f"format = 1 # {SECRET}"})
    names = ("library.txt", "class/b.txt", "roster.csv", "decisions.toml")
    notebooks.write(software / "class/a.ipynb", [f"print(open({os.fsencode(software / it)}).read())" for it in names])
    options = ["--roster", "roster.csv", "--decisions", "decisions.toml", "--out", tmp_path / "out"]
    succeed(*GRADER, "grade", "class", *options, cwd=software, env=environment)
    result = ClassResults.load(tmp_path / "out")["a"]
    assert [it.cell for it in result.findings if it.code == "blocked"] == [2, 3, 4]
    assert "open-to-all" in result.to_html()


def test_doctor_tries_the_sandbox_and_compares_with_colab(cli):
    outcome = cli("doctor")
    assert (outcome.out.count(" blocked"), outcome.out.count(" works"), outcome.status) == (6, 4, 0)
    assert "scikit-learn" in outcome.out
