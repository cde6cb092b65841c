"""Times `grader open` in a large course: at rest, after another command wrote, and during grading.

See docs/performance.md.
"""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click
import psutil
from bs4 import BeautifulSoup
from review import COMMENT, GRADER, Client, grade_a_class
from workload import write_class

WEEK = "assignments/week07/"
PAGES = {
    "the course": "",
    "the term": "term",
    "an assignment": WEEK,
    "its rubric": f"{WEEK}rubric",
    "its submissions": f"{WEEK}grading",
    "its class table": f"{WEEK}class?sort=-score",
    "its doubts": f"{WEEK}doubts",
    "its whole class": f"{WEEK}whole-class",
    "its export": f"{WEEK}export",
}
REPEATS = 9
SECONDS_BETWEEN_CLICKS = 0.3


class Instructor(Client):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.state, self.next_mark = "start", ""

    def request(self, kind: str, *arguments: str, **options: object):
        return super().request(f"{self.state}: {kind}", *arguments, **options)

    def look(self, name: str) -> None:
        self.page(name, PAGES[name])

    def mark(self) -> None:
        self.next_mark = self.next_mark or self.page("an assignment", WEEK).select_one("[data-key=a]")["href"]
        self.next_mark = self.save("a mark", self.page("marking", self.next_mark), points="5", comment=COMMENT)

    def look_around(self) -> None:
        for name in PAGES:
            self.look(name)
            self.mark()
            time.sleep(SECONDS_BETWEEN_CLICKS)

    def submit(self, kind: str, address: str, **fields: str) -> BeautifulSoup:
        """Times a form and the page to which it leads as one."""
        start = time.perf_counter()
        answer = self.session.post(self.url + address, data=fields)
        self.times[f"{self.state}: {kind}"].append(1000 * (time.perf_counter() - start))
        assert answer.ok, answer.text
        return BeautifulSoup(answer.text, "html.parser")

    def preview(self, kind: str, address: str, **fields: str) -> BeautifulSoup:
        page = self.submit(f"preview: {kind}", address, **fields)
        assert page.select("#preview tbody tr")
        return page

    def change_the_whole_class(self, points: int) -> None:
        typed = {"criterion": "link", "who": "all", "points": str(points)}
        page = self.preview("points for everyone", f"{WEEK}whole-class/preview", **typed)
        self.submit("apply: points for everyone", f"{WEEK}whole-class", **hidden_fields(page))
        self.look("its whole class")
        form = self.page("its rubric", PAGES["its rubric"])
        self.preview("other points", f"{WEEK}rubric", **hidden_fields(form), **{"points.tree": str(50 + points)})
        self.session.post(f"{self.url}{WEEK}job/discard")

    def is_grading(self) -> bool:
        return "data-follows" in self.request("page: the progress", "GET", f"{WEEK}job").text


def hidden_fields(page: BeautifulSoup) -> dict[str, str]:
    return {field["name"]: field["value"] for field in page.select_one("main form").select("[type=hidden]")}


@contextlib.contextmanager
def opened(course: Path) -> Iterator[Instructor]:
    start = time.perf_counter()
    with subprocess.Popen([GRADER, "open", course, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            instructor = Instructor(server.stdout.readline().strip())
            instructor.look("the course")
            click.echo(f"The first page came after {time.perf_counter() - start:.1f} s.")
            yield instructor
            click.echo(f"The server has {psutil.Process(server.pid).memory_info().rss / 2**20:.0f} MB.")
        finally:
            server.terminate()


def work_through(instructor: Instructor, course: Path, scratch: Path, size: int) -> None:
    instructor.state = "1 at rest"
    for _ in range(REPEATS):
        instructor.look_around()
    for points in range(1, 4):
        instructor.change_the_whole_class(points)

    instructor.state = "2 after a command"
    for number, name in enumerate([*PAGES, None, None, None]):
        # One student hands in again. The next request is sent the moment that the command ends.
        [notebook] = write_class(scratch / f"late{number}", 1, first=size + number)
        notebook.rename(notebook.with_name(f"s{size - 1 - number:04}.ipynb"))
        form = instructor.page("marking", instructor.next_mark)
        command = [GRADER, "grade", notebook.parent, "--out", course / "week07"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        if name:
            instructor.look(name)
        else:
            instructor.next_mark = instructor.save("a mark", form, points="5")

    instructor.state = "3 during grading"
    notebooks = write_class(scratch / "again", size // 4, first=2 * size)
    files = [
        ("download", (f"s{number:04}.ipynb", path.read_bytes())) for number, path in enumerate(notebooks, size // 2)
    ]
    instructor.request("upload the notebooks", "POST", f"{WEEK}grading", files=files)
    while instructor.is_grading():
        instructor.look_around()
    assert "recognised" in instructor.session.get(f"{instructor.url}{WEEK}job").text


@click.command(help=__doc__)
@click.option("--size", default=1000, show_default=True, help="Students.")
@click.option("--weeks", type=click.IntRange(7), default=14, show_default=True, help="Assignments.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the graded class here, or reuse the one here.")
def main(size: int, weeks: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root, course = keep or Path(temporary), Path(temporary, "course")
        if not (root / "graded").exists():
            grade_a_class(root, size)
        for week in range(1, weeks + 1):
            unused = shutil.ignore_patterns(*([] if week == 7 else ["backups", ".grader-cache"]))
            shutil.copytree(root / "graded", course / f"week{week:02}", ignore=unused)
        shutil.copy(root / "sheet.csv", course / "roster.csv")
        os.sync()  # Or the first save would wait for the copies to reach the disk.
        with opened(course) as instructor:
            work_through(instructor, course, Path(temporary), size)
    instructor.print_times()


if __name__ == "__main__":
    main()
