"""Makes the pictures in docs/pictures/, by taking the made-up classes of examples/ through a week in `grader open`.

After a change to the pages, run it with the Python that `make install` set up, and look at each picture:

    .venv/bin/python scripts/pictures.py

It needs the sandbox, Chromium and a Japanese font.
"""

import contextlib
import csv
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES, PICTURES = ROOT / "examples", ROOT / "docs/pictures"
ROSTER = EXAMPLES / "roster.csv"
WIDTH, COLOURS = 1200, 128
_MILLISECONDS_FOR_A_JOB = 300_000


@contextlib.contextmanager
def serving(course: Path) -> Iterator[str]:
    """Run `grader open`, and yield its address. `--by` keeps the login's name out of the pictures."""
    command = [sys.executable, "-P", "-m", "grader", "open", str(course), "--no-browser", "--by", "instructor"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextlib.contextmanager
def browsing(address: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(locale="en-GB", timezone_id="Asia/Tokyo", viewport={"width": WIDTH, "height": 700})
        page.set_default_timeout(_MILLISECONDS_FOR_A_JOB)
        page.goto(address)
        yield page
        browser.close()


def take(page: Page, name: str, height: int) -> None:
    """Save the top of the page, with a palette to keep the file small."""
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    path = PICTURES / f"{name}.png"
    picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} KB")


def press(within: Page | Locator, label: str) -> None:
    within.get_by_role("button", name=label).or_(within.get_by_role("link", name=label)).first.click()


def zipped(notebooks: Sequence[Path], path: Path) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        for notebook in notebooks:
            archive.write(notebook, notebook.name)
    return path


def grade_sheet(path: Path) -> Path:
    """Write the roster as an LMS's sheet, with empty columns for the grade and the feedback."""
    _, _, *students = csv.reader(ROSTER.read_text("utf-8-sig").splitlines())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["Student ID", "Name", "Grade", "Feedback comments"])
        csv.writer(file).writerows([*student, "", ""] for student in students)
    return path


def grade(page: Page, download: Path) -> None:
    page.click("#to-grading-page")
    page.set_input_files("input[name=download]", download)
    page.locator("#upload button").click()
    page.get_by_text("Grading is finished.").wait_for()


def save_the_roster(page: Page) -> None:
    page.set_input_files("input[name=roster]", ROSTER)
    press(page, "Save the roster")
    page.get_by_text("Show the students").wait_for()


def set_from_a_solution(page: Page) -> None:
    page.click("#to-creating")
    form = page.locator("#from-a-solution")
    form.locator("input[name=solution]").set_input_files(EXAMPLES / "wine/solution.ipynb")
    form.get_by_label("the random seed and split").check()
    form.get_by_label("Short name").fill("week10")
    press(form, "Create from the solution")
    page.locator("#rubric").wait_for()


def set_a_built_in(page: Page) -> None:
    page.click("#to-creating")
    form = page.locator("#built-in")
    form.locator("input[value=chapter11]").check()
    form.get_by_label("Short name").fill("week11")
    press(form, "Use this assignment")
    page.locator("#new-criterion summary").click()
    page.fill("[name='new.title']", "Explanation")
    page.fill("[name='new.points']", "10")
    page.fill("[name='new.description']", "Explain the steps and the result in your own words.")
    page.select_option("[name='new.show']", "text")
    page.locator("#rubric [data-saves]").click()
    page.get_by_role("heading", name="Explanation").wait_for()


def mark_everyone(page: Page) -> None:
    """Give each student the first level. A save opens the next unmarked student, and the last one opens the list."""
    while (progress := page.locator("#controls h2")).count():
        before = progress.inner_text()
        page.locator("#controls [data-key='1']").click()
        page.get_by_text(before).wait_for(state="detached")
        page.wait_for_load_state("networkidle")


def start_marking(page: Page) -> None:
    page.click("#to-marking")
    page.locator("main").get_by_role("link", name="Mark").first.click()
    page.locator("#controls").wait_for()


def open_a_doubt(page: Page, student: str) -> None:
    page.click("#to-doubts")
    page.locator("main").get_by_role("link", name=student).first.click()
    page.locator("#controls").wait_for()


def open_a_mistake(page: Page, student: str) -> Locator:
    page.click("#to-whole-class")
    mistake = page.locator("#mistakes details", has_text=student).first
    mistake.locator("summary").first.click()
    mistake.get_by_label("Comment for everyone who has it").fill("The lecture did not cover this, so it costs nothing.")
    return mistake


def preview_the_sheet(page: Page, sheet: Path) -> None:
    page.click("#to-export")
    page.set_input_files("input[name=sheet]", sheet)
    press(page, "Preview")
    page.locator("#written").wait_for()


def walk(page: Page, scratch: Path) -> None:
    save_the_roster(page)
    set_from_a_solution(page)
    take(page, "rubric", 830)
    grade(page, zipped(sorted(EXAMPLES.glob("wine/class/*.ipynb")), scratch / "wine.zip"))
    start_marking(page)
    take(page, "marking", 600)
    mark_everyone(page)

    page.click("#to-course")
    set_a_built_in(page)
    grade(page, zipped(sorted(EXAMPLES.glob("class/*.ipynb")), scratch / "download.zip"))
    page.get_by_text("Who has handed in nothing").click()
    take(page, "submissions", 690)
    page.click("#to-course")
    take(page, "course", 320)

    press(page, "week11")
    open_a_doubt(page, "demo12")
    take(page, "doubt", 760)
    press(page, "Do not give the pending points")
    page.get_by_text("Saved:").wait_for()
    start_marking(page)
    mark_everyone(page)
    mistake = open_a_mistake(page, "demo05")
    take(page, "whole-class", 600)
    press(mistake, "Waive it for everyone")
    press(page, "Apply this change")
    page.get_by_text("The change is applied.").wait_for()
    preview_the_sheet(page, grade_sheet(scratch / "week11-grades.csv"))
    take(page, "export", 860)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(Path(scratch, "machine-learning")) as address,
        browsing(address) as page,
    ):
        walk(page, Path(scratch))


if __name__ == "__main__":
    main()
