"""The guards on the course's own pages, against a server that these tests start."""

import re
import stat
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from grader.review.course.app import create_course_app
from grader.review.course.open_course import OpenCourse
from grader.review.course.uploads import LARGEST_UPLOAD
from tests.course.conftest import CLASS, ROSTER, running_course
from tests.files import make_tree, zip_bytes
from tests.notebooks import CORRECT, as_bytes, markdown
from tests.processes import eventually
from tests.reporting.test_in_a_browser import HOSTILE, MARKUP
from tests.review.crawling import contents, crawled, send

pytestmark = pytest.mark.xdist_group("course-guards")

WEEK = "assignments/week1/"


def finish(server, address=WEEK):
    assert eventually(lambda: "data-follows" not in send("GET", f"{server.url}{address}job").text)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A graded course, whose roster, titles and file names hold markup. It was started from inside its own folder."""
    root = tmp_path_factory.mktemp("guarded")
    folder = make_tree(root / "course", {"notes/private.txt": "secret", "json.py": "open('imported', 'w')"})
    make_tree(root, {"outside/rubric.toml": 'format = 1\nextends = "chapter11"'})
    with running_course(".", cwd=folder) as process:
        process.folder, process.root, url = folder, root, process.url
        send("POST", f"{url}roster", files={"roster": ("a.csv", ROSTER + 'S6,"<img src=x onerror=top.ran=1>"\n')})
        send("POST", f"{url}new", data={"built_in": "chapter11", "name": "week1"})
        finish(process)
        rubric = folder / "week1/rubric/rubric.toml"
        rubric.write_text(f"{rubric.read_text()}title = '''{MARKUP} '''\n")
        work = CLASS | {"<img src=x onerror=top.ran=1>.ipynb": as_bytes(HOSTILE)}
        send("POST", f"{url}{WEEK}grading", files={"download": ("../../<b>a.zip", zip_bytes(work))})
        finish(process)
        send("POST", f"{url}{WEEK}rubric/try", files={"notebook": ("<b>.ipynb", as_bytes(HOSTILE))})
        finish(process)
        assert eventually((folder / "week1/results.json").exists)
        yield process


@pytest.fixture(scope="module")
def crawl(server):
    return crawled(server)


@pytest.fixture(scope="module")
def actions(server, tmp_path_factory):
    """Every address that takes a POST, with whether it also has a page."""
    routes = create_course_app(OpenCourse(tmp_path_factory.mktemp("routes"), "")).url_map
    rules = [rule for rule in routes.iter_rules() if rule.arguments <= {"assignment"}]
    pages = {rule.rule for rule in rules if "GET" in rule.methods}
    return {
        server.url + rule.rule[1:].replace("<assignment>", "week1"): rule.rule in pages
        for rule in rules
        if "POST" in rule.methods
    }


def test_it_listens_on_loopback_only(server):
    listening = [one.laddr for one in psutil.Process(server.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", urlsplit(server.url).port)]


def test_no_get_changes_anything_and_no_link_is_broken(server, crawl):
    assert {answer.status_code for answer in crawl.values()} == {200}
    assert {f"{server.url}{name}" for name in ("term", "new", f"{WEEK}rubric/handout", f"{WEEK}whole-class")} < set(
        crawl
    )


def test_an_action_takes_no_get(actions):
    assert {send("GET", url).status_code for url, has_a_page in actions.items() if not has_a_page} == {405}
    assert len(actions) > 20


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://example.test"}, {"Sec-Fetch-Site": "cross-site"}, {"Host": "example.test"}], ids=str
)
def test_no_action_is_taken_from_elsewhere(server, actions, headers):
    before = contents(server.folder)
    assert {send("POST", url, headers=headers).status_code for url in actions} == {403}
    assert contents(server.folder) == before


def test_every_address_needs_the_token(server, crawl, actions):
    token = urlsplit(server.url).path
    answers = [
        send(method, url.replace(token, "/")) for method, urls in (("GET", crawl), ("POST", actions)) for url in urls
    ]
    assert {(answer.status_code, "架空" in answer.text) for answer in answers} == {(403, False)}


@pytest.mark.parametrize(
    "name", ["%2E%2E", "..%2Foutside", "..%5Coutside", ".grader-work", "notes", "week1%00", "x" * 300]
)
def test_an_address_reaches_only_the_courses_assignments(server, name):
    answers = [send("GET", f"{server.url}assignments/{name}/{page}") for page in ("rubric", "job")]
    answers.append(send("POST", f"{server.url}assignments/{name}/rubric/remove"))
    assert ({answer.status_code for answer in answers}, (server.root / "outside/rubric.toml").exists()) == ({404}, True)


def test_no_file_of_the_course_is_served(server):
    paths = ["roster.csv", "notes/private.txt", f"{WEEK}gradebook.sqlite", f"{WEEK}rubric/rubric.toml"]
    assert {send("GET", server.url + path).status_code for path in paths} == {404}


def test_names_and_titles_stay_text(server, crawl):
    pages = [answer for answer in crawl.values() if "text/html" in answer.headers["Content-Type"]]
    assert sum("&lt;img src=x" in answer.text for answer in pages) > 5
    for answer in [*pages, send("GET", f"{server.url}{WEEK}job")]:
        assert not re.search(r"<[^<>\"]* onerror=|<script>", answer.text), answer.url


def test_a_tried_notebooks_report_is_framed_without_script(server):
    policy = send("GET", f"{server.url}{WEEK}job/result").headers["Content-Security-Policy"]
    assert (policy.endswith("sandbox allow-same-origin"), "script-src" in policy) == (True, False)


def test_uploads_stay_in_the_course_and_private(server):
    assert sorted(path.name for path in server.root.iterdir()) == ["course", "outside"]
    own = [server.folder / name for name in ("roster.csv", ".grader-work", "week1")]
    assert [stat.S_IMODE(path.stat().st_mode) & 0o077 for path in own] == [0, 0, 0]


def test_a_job_imports_nothing_from_the_course(server):
    assert not (server.folder / "imported").exists()


def test_an_upload_past_the_limit_is_refused_before_it_is_read(server):
    answer = send("POST", f"{server.url}{WEEK}grading", headers={"Content-Length": str(3 * LARGEST_UPLOAD)})
    assert answer.status_code == 413


def test_a_solution_runs_in_the_sandbox(server):
    written, private = server.root / "written", server.folder / "notes/private.txt"
    reaching_out = f"""\
import contextlib
with contextlib.suppress(OSError):
    open({str(written)!r}, "w").close()
lengths = pd.Series([1000.25, 234.25])
with contextlib.suppress(OSError):
    lengths[0] = len(open({str(private)!r}).read())
print(lengths.sum() * 3 + len(df))"""
    solution = as_bytes([*CORRECT, markdown("## Question 1 (10 points)"), reaching_out])
    send("POST", f"{server.url}new", data={"name": "week2"}, files={"solution": ("a.ipynb", solution)})
    finish(server, "assignments/week2/")
    page = send("GET", f"{server.url}assignments/week2/rubric").text
    assert ("3723.5" in page, written.exists()) == (True, False)


def test_one_assignments_folder_is_no_course(server, cli):
    outcome = cli("open", Path(server.folder, "week1"), "--no-browser")
    assert (outcome.status, "grader review" in outcome.err) == (2, True)
