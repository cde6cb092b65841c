"""`grader open` itself, with its jobs in processes of their own, in real browsers."""

import csv
import re
import signal
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from grader.results import ClassResults
from tests.conftest import program
from tests.course.conftest import CLASS, ROSTER, WINE, running_course
from tests.files import make_tree, zip_bytes
from tests.notebooks import CORRECT, as_bytes
from tests.processes import eventually, family_while_a_notebook_sleeps

pytestmark = pytest.mark.xdist_group("course")

SECONDS = 120
SHEET = "学籍番号,氏名,評点\n" + "".join(f"{row},\n" for row in ROSTER.splitlines()[1:])
SLOW = as_bytes([*CORRECT, "!sleep 4"])


@pytest.fixture(autouse=True)
def _downloads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wine = {f"S{number}.ipynb": (WINE / f"class/demo0{number}.ipynb").read_bytes() for number in (1, 2)}
    wine["Untitled0.ipynb"] = (WINE / "class/demo03.ipynb").read_bytes()
    zips = {"wine.zip": wine, "trees.zip": CLASS, "slow.zip": {"S2.ipynb": CLASS["S2.ipynb"], "S4.ipynb": SLOW}}
    make_tree(tmp_path, {name: zip_bytes(files) for name, files in zips.items()})
    make_tree(tmp_path, {"roster.csv": ROSTER.encode("cp932"), "sheet.csv": SHEET})


def click(page, *names):
    """Each name is that of a link or button that leads to another page, and may appear only once a job has ended."""
    for name in names:
        target = page.locator("a, button").filter(has_text=re.compile(rf"^\W*{name}[\W\d]*$")).first
        target.wait_for(timeout=SECONDS * 1000)
        with page.expect_navigation():
            target.click()


def wait_for(page, text):
    expect(page.locator("main")).to_contain_text(text, timeout=SECONDS * 1000)


def downloaded_rows(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))


def drop(page, box, path):
    """Drops a file as a file manager would."""
    script = """([bytes, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, [list(Path(path).read_bytes()), Path(path).name])
    page.locator(".drop", has_text=box).dispatch_event("drop", {"dataTransfer": transfer})


def start_grading_chapter_11(page, download):
    click(page, "New assignment")
    page.locator("[value=chapter11]").check()
    click(page, "Use this assignment", "Save, and grade the submissions")
    drop(page, "The LMS's zip", download)
    click(page, "Grade")


def test_a_term_from_an_empty_folder(window):
    with running_course("course") as server:
        page = window(server.url)
        drop(page, "The class list", "roster.csv")
        click(page, "Save the roster", "New assignment")
        drop(page, "Solution notebook", WINE / "solution.ipynb")
        page.get_by_label("Short name").first.fill("1 wine")
        page.locator("[name=free][value=seed]").check()
        click(page, "Create from the solution")
        page.locator("[name='points.q1']").fill("30", timeout=SECONDS * 1000)
        expect(page.locator("#total")).to_have_text("110")
        click(page, "Save, and grade the submissions")
        drop(page, "The LMS's zip", "wine.zip")
        click(page, "Grade")
        page.close()

        page = window(server.url)
        click(page, "To mark", "Submissions")
        page.get_by_label("Untitled0.ipynb").fill("S3")
        click(page, "Assign to these students")
        wait_for(page, "Recognised: 3. Nothing handed in: 2. Owner unknown: 0.")
        click(page, "Whole class")
        with page.expect_navigation():
            page.locator("#for-everyone button").click()
        click(page, "Apply this change", "Export")
        page.locator("[name=sheet]").set_input_files("sheet.csv")
        click(page, "Preview")
        sheet = downloaded_rows(page, "Download the filled sheet")

        click(page, "Course")
        start_grading_chapter_11(page, "trees.zip")
        wait_for(page, "Grading is finished.")
        click(page, "Course")
        page.locator("#to-term").click()
        term = downloaded_rows(page, "CSV")
    wine = ClassResults.load("course/1 wine")
    assert (sheet[1], sheet[4]) == (["S1", "架空 花子", "110"], ["S4", "架空 結衣", ""])
    assert [row[2:4] for row in term[1:4]] == [
        [f"{wine[name].score:g}", tree] for name, tree in (("S1", "100"), ("S2", "95"), ("S3", "95"))
    ]
    assert Path("course/1 wine", wine["S3"].report).is_file()


def test_grading_goes_on_after_each_kind_of_interruption(window):
    def interrupted(how, server, page):
        family = eventually(lambda: family_while_a_notebook_sleeps(server.pid))
        if how == "Stop":
            click(page, "Stop")
            wait_for(page, "No grade was changed.")
        else:
            server.send_signal(signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
            for process in family[:1] if how == "the power fails" else ():
                process.kill()
            server.wait()
            expect(page.get_by_role("alert")).to_contain_text("Start it again")
        if how != "the server is killed":
            assert eventually(lambda: not any(map(is_alive, family))), how

    with running_course("course") as server:
        page = window(server.url)
        start_grading_chapter_11(page, "slow.zip")
        interrupted("Stop", server, page)
        click(page, "Go on from there")
        interrupted("Ctrl-C", server, page)
    for how in ("the power fails", "the server is killed"):
        with running_course("course") as server:
            page = window(server.url)
            click(page, "Open", "Go on from there")
            interrupted(how, server, page)
    with running_course("course") as server:  # The job has outlived its server.
        page = window(server.url)
        click(page, "Open")
        page.locator("#to-class").wait_for(timeout=SECONDS * 1000)
        assert eventually(Path("course/chapter11/results.json").exists)
    scores = {one.student: one.score for one in ClassResults.load("course/chapter11").students}
    assert scores == {"S2": 95, "S4": 100}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location = str(Path(program("firefox-esr")).resolve())
    options.set_preference("intl.accept_languages", "ja")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path / "downloads"))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as browser:
        browser.set_window_size(1366, 768)
        browser.implicitly_wait(SECONDS)
        yield browser


def test_from_a_download_to_a_sheet_in_firefox_in_japanese(firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def go(*selectors):
        for selector in selectors:
            target, before = find(selector), firefox.current_url
            target.click()
            WebDriverWait(firefox, SECONDS, 0.05).until(lambda _, before=before: firefox.current_url != before)

    with running_course("course") as server:
        firefox.get(server.url)
        go("#to-creating")
        find("[value=chapter11]").click()
        go("#built-in button", "[name=then]")
        find("[name=download]").send_keys(str(Path("trees.zip").resolve()))
        find("[name=sheet]").send_keys(str(Path("sheet.csv").resolve()))
        go("#upload button", "#to-whole-class")
        find("#mistakes summary").click()
        go("#mistakes [name=waive]", "main button.main", "#to-export", "#last-sheet a")
        assert find("html").get_attribute("lang") == "ja"
        find("#download").click()
        [filled] = eventually(lambda: [path for path in Path("downloads").glob("*.csv") if path.stat().st_size])
    assert [row[2] for row in csv.reader(filled.read_text("utf-8-sig").splitlines())][1:] == [*["100"] * 3, "", ""]
