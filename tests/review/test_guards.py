"""Each guard, against a server that these tests start."""

import os
import re
import shutil
import subprocess
from urllib.parse import urljoin, urlsplit

import psutil
import pytest
from bs4 import BeautifulSoup

from grader.review.ticket import Ticket
from tests.processes import GRADER, eventually
from tests.review.conftest import running_server
from tests.review.crawling import crawled, send

pytestmark = pytest.mark.xdist_group("review")


@pytest.fixture(scope="module")
def server(graded_class, tmp_path_factory):
    folder = shutil.copytree(graded_class / "grading", tmp_path_factory.mktemp("guarded") / "grading")
    with running_server(folder) as process:
        process.folder, process.port = folder, urlsplit(process.url).port
        yield process


@pytest.fixture(scope="module")
def crawl(server):
    return crawled(server)


@pytest.fixture
def a_mark(server):
    """The address and fields of a request that would change a grade."""
    url = urljoin(
        server.url, BeautifulSoup(send("GET", server.url).text, "html.parser").select_one("[data-key=a]")["href"]
    )
    seen = BeautifulSoup(send("GET", url).text, "html.parser").select_one("[name=seen]")["value"]
    before = (server.folder / "decisions.toml").read_bytes()
    yield url, {"seen": seen, "points": "5"}
    assert (server.folder / "decisions.toml").read_bytes() == before


def test_it_listens_on_loopback_only(server):
    listening = [one.laddr for one in psutil.Process(server.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", server.port)]


def test_no_get_changes_anything_and_no_link_is_broken(crawl, a_mark):
    assert ({answer.status_code for answer in crawl.values()}, len(crawl) > 60) == ({200}, True)
    url, fields = a_mark
    assert send("GET", url, params=fields).status_code == 200


@pytest.mark.parametrize("path", ["undo", "settings", "edits-by-hand", "saved-comments/remove", "export/files"])
def test_an_action_takes_no_get(server, path):
    assert send("GET", server.url + path).status_code == 405


@pytest.mark.parametrize("instead", ["", "wrong/", "é/"])
def test_every_address_needs_the_token(server, crawl, a_mark, instead):
    def without(url):
        return url.replace(server.url, f"http://127.0.0.1:{server.port}/{instead}")

    answers = [send("GET", without(url)) for url in crawl] + [send("POST", without(a_mark[0]), data=a_mark[1])]
    assert {(answer.status_code, "架空" in answer.text) for answer in answers} == {(403, False)}


def test_a_part_of_the_token_is_not_enough(server):
    assert [send("GET", url).status_code for url in (server.url[:-2], server.url[:-1] + "x/")] == [403, 403]


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:80", ""])
def test_another_host_is_refused(server, a_mark, host):
    assert send("GET", server.url, headers={"Host": host}).status_code == 403
    assert (
        send("POST", a_mark[0], data=a_mark[1], headers={"Host": host, "Origin": f"http://{host}"}).status_code == 403
    )


def test_the_near_end_of_a_tunnel_may_have_another_port(server):
    headers = {"Host": "localhost:9", "Origin": "http://localhost:9"}
    answer = send("POST", f"{server.url}settings", data={"lang": "ja"}, headers=headers)
    assert (answer.status_code, answer.headers["Location"]) == (303, urlsplit(server.url).path)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_origin_is_refused(a_mark, headers):
    assert send("POST", a_mark[0], data=a_mark[1], headers=headers).status_code == 403


@pytest.mark.parametrize("back", ["http://example.test/", "//example.test/", "/elsewhere"])
def test_a_form_leads_nowhere_else(server, back):
    assert send("POST", f"{server.url}settings", data={"back": back}).headers["Location"] == urlsplit(server.url).path


@pytest.mark.parametrize("seen", ["", "{}", '{"work":"","doubts":[],"stored_decision":{"extension":5}}'])
def test_a_form_must_say_what_was_seen(a_mark, seen):
    assert send("POST", a_mark[0], data=a_mark[1] | {"seen": seen}).status_code == 400


def test_students_content_is_clean_and_framed_without_script(crawl):
    pages = {url: answer for url, answer in crawl.items() if "text/html" in answer.headers["Content-Type"]}
    assert any("top.ran" in answer.text for answer in pages.values())
    for url, answer in pages.items():
        page, policy = BeautifulSoup(answer.text, "html.parser"), answer.headers["Content-Security-Policy"]
        assert not page.select("[onerror], [onload], meta[http-equiv=refresh], script:not([src$='review.js'])"), url
        assert {" ".join(frame["sandbox"]) for frame in page.select("iframe")} <= {"allow-same-origin"}
        assert (policy.startswith("default-src 'none'"), answer.headers["Referrer-Policy"]) == (True, "same-origin")
        if "/work/" in url:
            assert (policy.endswith("sandbox allow-same-origin"), "script-src" in policy) == (True, False)


def test_only_http_links_lead_out_and_nothing_is_loaded_from_elsewhere(server, crawl):
    outside = set()
    for url, answer in crawl.items():
        page = BeautifulSoup(answer.text if "text/html" in answer.headers["Content-Type"] else "", "html.parser")
        for element in page.select("[href], [src]"):
            target = urljoin(url, element.get("href") or element["src"])
            if element.name == "a" and not target.startswith(server.url):
                outside.add((urlsplit(target).scheme, *element["rel"]))
            else:
                assert target.startswith((server.url, "data:image/", "data:,", "about:blank")), target
    assert outside == {(scheme, "noopener", "noreferrer") for scheme in ("http", "https")}


def test_downloads_are_never_rendered(crawl):
    files = [answer.headers for url, answer in crawl.items() if re.search(r"/files/\d", url)]
    assert any("onlinetext.html" in headers["Content-Disposition"] for headers in files)
    for headers in files:
        assert headers["Content-Disposition"].startswith("attachment")
        assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
        assert "sandbox" in headers["Content-Security-Policy"]


def test_no_other_file_is_served(server):
    paths = ["assets/..%2Fapp.py", "assets/review.ftl", "gradebook.sqlite", "reports/S1001.html"]
    assert {send("GET", server.url + path).status_code for path in paths} == {404}


def test_what_cannot_start_says_why(server, cli):
    outcomes = cli("review", "nowhere"), cli("review", server.folder, "--port", server.port, "--no-browser")
    assert [(outcome.status, outcome.out) for outcome in outcomes] == [(2, "")] * 2
    assert ("grader grade" in outcomes[0].err, "--port" in outcomes[1].err) == (True, True)


def test_the_browsers_command_line_holds_an_address_that_works_once(folder, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened')
    browser.chmod(0o755)
    command, environment = [*GRADER, "review", str(folder)], os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = process.stdout.readline().strip()
            opened = eventually(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text().strip())
            first, second = send("GET", opened), send("GET", opened)
        finally:
            process.terminate()
    assert (urlsplit(url).path.strip("/") in opened, urljoin(opened, first.headers["Location"])) == (False, url)
    assert second.status_code == 403


def test_another_user_cannot_be_the_first_to_use_it(tmp_path, monkeypatch):
    rows = [
        f"0: 0100007F:{port:04X} 0100007F:1F90 01 0:0 00:0 0 {user}"
        for port, user in ((50001, os.getuid() + 1), (50002, os.getuid()))
    ]
    (tmp_path / "tcp").write_text("\n".join(["header", *rows]))
    monkeypatch.setattr("grader.review.ticket._LINUX_SOCKETS", tmp_path / "tcp")
    ticket = Ticket()
    assert [ticket.use({"REMOTE_PORT": port}) for port in ("50001", "50002", "50002")] == [False, True, False]


def test_a_comment_sent_to_an_address_from_before_a_restart_is_handed_back_as_text(server):
    answer = send("POST", f"http://127.0.0.1:{server.port}/old-token/marking", data={"comment": "<b>My words.</b>"})
    assert (answer.status_code, answer.headers["Content-Type"].partition(";")[0]) == (403, "text/plain")
    assert "<b>My words.</b>" in answer.text
