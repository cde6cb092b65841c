"""The real server in Chromium, mostly by keyboard."""

import json
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.processes import eventually
from tests.review.conftest import decisions, running_server

pytestmark = pytest.mark.xdist_group("review")


def press(page, *keys):
    """Each key leads to another page."""
    for key in keys:
        with page.expect_navigation():
            page.keyboard.press(key)


def scores():
    students = json.loads(Path("grading/results.json").read_text("utf-8"))["students"]
    return {student["student"]: student["score"] for student in students}


def test_deciding(server, window):
    page = window(server.url)
    press(page, "d")
    expect(page.locator("h1")).to_have_text("S1004 架空 結衣")
    expect(page.frame_locator("iframe").locator(".marked .saved")).to_contain_text("性別_male")
    expect(page.locator(".choices button").first).to_contain_text("100, with 15 still to mark")
    press(page, "1", "u")
    expect(page.locator("h1")).to_have_text("S1004 架空 結衣")
    page.keyboard.press("0")
    for points in ("40", "10", "5", "5", "10", "5"):
        page.keyboard.type(points)
        page.keyboard.press("Tab")
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text("S1002 架空 美咲")
    press(page, "m", "1")
    expect(page.get_by_role("status")).to_contain_text("2 students")
    assert eventually(lambda: [scores()[name] for name in ("S1002", "S1003", "S1004")] == [100, 100, 75])


def test_marking_takes_one_key_for_each_student(server, window):
    page = window(server.url)
    press(page, "a")
    page.keyboard.type("cSay why 1 split won.")
    for key in ("Escape", "r"):
        page.keyboard.press(key)
    press(page, "2")
    page.keyboard.press("a")
    expect(page.locator("textarea")).to_have_value("Say why 1 split won.")
    press(page, "3")
    page.frame_locator("iframe").locator("main").click()  # Keys still work with the focus in the student's work.
    press(page, "1")
    page.keyboard.type("07.5")
    press(page, "Enter")
    page.keyboard.press("w")
    expect(page.frame_locator("iframe").locator(".code").first).to_be_visible()
    assert page.evaluate("window.ran") is None  # This student's notebook is the hostile one.
    press(page, "3", "1")
    expect(page.locator("main")).to_contain_text("6 of 6 marked")
    assert [table["points"]["explanation"] for table in decisions().values()] == [5, 0, 10, 7.5, 0, 10]
    assert [student for student, table in decisions().items() if "comments" in table] == ["S1001", "S1002"]


def test_a_held_key_marks_one_student_and_typed_text_is_not_left_behind(server, window):
    page = window(server.url)
    press(page, "a")
    with page.expect_navigation():
        page.keyboard.down("1")
    page.keyboard.down("1")
    page.keyboard.up("1")
    page.keyboard.type("cHalf a thought")
    page.keyboard.press("Escape")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.keyboard.press("n")
    press(page, "2")
    assert decisions() == {
        "S1001": {"points": {"explanation": 10}},
        "S1002": {"points": {"explanation": 5}, "comments": {"explanation": "Half a thought"}},
    }


def test_a_conflict_between_two_windows(server, window):
    first, second = window(server.url), window(server.url)
    first.get_by_label("Your name").fill("架空 助手")
    press(first, "Enter", "a")
    press(second, "a")
    press(first, "2")
    second.keyboard.type("cMine.")
    second.keyboard.press("Escape")
    press(second, "1")
    expect(second.get_by_role("alert")).to_contain_text("架空 助手 changed it")
    expect(second.locator("textarea")).to_have_value("Mine.")
    assert decisions()["S1001"] == {"points": {"explanation": 5}}
    press(second, "1")
    assert decisions()["S1001"] == {"points": {"explanation": 10}, "comments": {"explanation": "Mine."}}


def test_a_killed_server_has_lost_nothing_after_a_restart(folder, window):
    with running_server(folder, "--by", "made-up marker") as server:
        page = window(server.url)
        press(page, "a", "1", "2")
        server.kill()
    with running_server(folder) as again:
        assert (again.url.split("/")[3] != server.url.split("/")[3], scores()["S1001"], scores()["S1002"]) == (
            True,
            110,
            15,
        )
        assert "Describes only the steps" in Path("grading/reports/S1002.html").read_text("utf-8")
        page = window(again.url)
        press(page, "a")
        expect(page.locator(".who")).to_have_text("S1003 架空 葵")
        press(page, "p")
        page.locator(".who a").click()
        expect(page.locator(".entry", has_text="made-up marker")).to_contain_text("Points for Explanation: 5")
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("status")).to_contain_text("Undone")
    assert (again.returncode, scores()["S1002"]) == (0, 10)


def test_the_class_table_keeps_its_view_and_an_export(server, window):
    page = window(server.url)
    page.get_by_role("link", name="Class", exact=True).click()
    page.wait_for_load_state()
    page.keyboard.type("/架空花子")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Score", exact=False).last.click()
    expect(page.locator("[aria-sort]")).to_have_text("Score")
    view = page.url
    page.get_by_role("link", name="S1001").click()
    page.get_by_label("Explanation", exact=True).fill("10")
    page.get_by_label("Share link", exact=True).fill("2")
    press(page, "Control+Enter")
    page.get_by_role("link", name="Class", exact=True).click()
    expect(page.locator("tbody tr")).to_contain_text(["112 / 115"])
    assert page.url == view

    page.get_by_role("link", name="Export").click()
    page.get_by_label("grade sheet").set_input_files("worksheet.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#left-out tr")).to_have_count(7)
    for name, saved in {"filled sheet": "filled.csv", "Moodle": "feedback.zip"}.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        download.value.save_as(saved)
    assert "Participant 1,架空 花子,S1001,11.20,11.50" in Path("filled.csv").read_text("utf-8")
    assert b"<b>112</b>" in zipfile.ZipFile("feedback.zip").read("架空 花子_1_assignsubmission_file/feedback.html")


@pytest.mark.parametrize(("key", "clicks"), [("a", 2), ("d", 2), ("a", 1)], ids=["level", "decision", "uncounted"])
def test_a_double_click_decides_one_student(server, window, key, clicks):
    page = window(server.url)
    press(page, key)
    place = page.locator(".choices button").first.bounding_box()
    x, y = place["x"] + 30, place["y"] + 10
    if (
        clicks == 1
    ):  # Some browsers count clicks anew on each page. The clock stands still, so that a slow machine will do.
        page.clock.set_fixed_time(0)
    with page.expect_navigation():
        page.mouse.click(x, y)
    page.mouse.down(click_count=clicks)
    page.mouse.up(click_count=clicks)
    press(page, "n")
    assert len(decisions()) == 1


def test_a_key_that_bounces_decides_one_doubt(server, window):
    page = window(server.url)
    press(page, "d")
    page.clock.set_fixed_time(0)
    press(page, "1")
    page.keyboard.press("1")
    press(page, "n")
    assert len(decisions()) == 1


def test_a_saved_comment_that_is_part_of_another(server, window):
    Path("grading/decisions.toml").write_text('[saved_comments]\nexplanation = ["Good.", "Good. Now say why."]\n')
    page = window(server.url)
    press(page, "a")
    for key, text in [("s", "Good. Now say why."), ("a", "Good. Now say why.\nGood."), ("a", "Good. Now say why.")]:
        page.keyboard.press(key)
        expect(page.locator("textarea")).to_have_value(text)
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)


def test_a_save_after_a_restart_keeps_what_was_typed(folder, window):
    with running_server(folder) as server:
        page = window(server.url)
        press(page, "a")
        page.keyboard.type("cA long thought.")
        page.keyboard.press("Escape")
    with running_server(folder, "--port", str(urlsplit(server.url).port)):
        page.keyboard.press("1")
        expect(page.get_by_role("alert")).to_contain_text("What you typed is still here")
        expect(page.locator("textarea")).to_have_value("A long thought.")
