"""Times `grader review` in a large class, while it keeps the reports up to date. See docs/performance.md."""

import csv
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urljoin

import click
import requests
from bs4 import BeautifulSoup
from workload import write_class

GRADER = Path(sys.executable).with_name("grader")
RUBRIC = Path(__file__).resolve().parents[1] / "examples" / "marking.toml"
ONE_IN = 10
"""So many students have a doubt."""
REPEATS = 20
COMMENT = "結果から何が言えるかを、もう少し書いてみましょう。"


def grade_a_class(root: Path, size: int) -> None:
    notebooks = write_class(root / "class", size)
    for path in notebooks[::ONE_IN]:  # Without its fit, a notebook shows a tree that cannot be reproduced.
        notebook = json.loads(path.read_text("utf-8"))
        del notebook["cells"][10]
        path.write_text(json.dumps(notebook), "utf-8")
    with (root / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [[path.stem, f"架空 {path.stem}", "", ""] for path in notebooks]
        csv.writer(file).writerows([["学籍番号", "氏名", "評点", "講評"], *rows])
    (root / "graded/rubric").mkdir(parents=True)
    shutil.copy(RUBRIC, root / "graded/rubric/rubric.toml")
    options = ["--roster", root / "sheet.csv", "--out", root / "graded"]
    subprocess.run([GRADER, "grade", root / "class", *options], check=True, stdout=subprocess.DEVNULL)


class Client:
    """Times each request by its kind. A save is timed until the server confirms it."""

    def __init__(self, url: str) -> None:
        self.url, self.session, self.times = url, requests.Session(), defaultdict(list)
        self.session.trust_env = False

    def print_times(self) -> None:
        click.echo(f"{'milliseconds':<56}{'requests':>9}{'median':>9}{'slowest':>9}")
        for kind, times in sorted(self.times.items()):
            click.echo(f"{kind:<56}{len(times):9}{statistics.median(times):9.0f}{max(times):9.0f}")

    def request(self, kind: str, method: str, address: str, **options: object) -> requests.Response:
        start = time.perf_counter()
        response = self.session.request(method, urljoin(self.url, address), allow_redirects=False, **options)
        self.times[kind].append(1000 * (time.perf_counter() - start))
        assert response.status_code in (200, 303), response.text
        return response

    def page(self, kind: str, address: str) -> BeautifulSoup:
        page = BeautifulSoup(self.request(f"page: {kind}", "GET", address).text, "html.parser")
        if frame := page.select_one(".work iframe[src^='/']"):
            self.request(f"page: {kind}, the frame", "GET", frame["src"])
        return page

    def save(self, kind: str, page: BeautifulSoup, **typed: str) -> str:
        form, fields = page.select_one("form[autocomplete=off]"), defaultdict(list)
        for field in form.select("input[type=hidden], input[checked][name]"):
            fields[field["name"]].append(field.get("value", "on"))
        return self.request(f"save: {kind}", "POST", form["action"], data=fields | typed).headers["Location"]


def mark(client: Client, shortcut: str, most: int, **typed: str) -> None:
    address = client.page("start", "").select_one(f"[data-key={shortcut}]")["href"]
    for _ in range(most):
        address = client.save("a mark", client.page("marking", address), **typed)
        if "/marking/" not in address:
            return


def work_through(client: Client, root: Path, folder: Path, size: int) -> None:
    """The first criterion is marked for everyone, so all else is timed with a full decisions file."""
    mark(client, "a", size, points="5", comment=COMMENT)
    for _ in range(REPEATS):
        mark(client, "b", 5, points="5")
        listing = client.page("lists", "doubts")
        client.save("a doubt", client.page("a doubt", listing.select_one(".people a")["href"]), choice="give")
        table = client.page("class table", "class?sort=-score")
        client.page("class table", "class?q=架空+s00")
        student = client.page("a student", table.select_one("tbody a")["href"])
        after = client.page("a student", client.save("a whole decision", student, note=str(time.time())))
        entries = after.select_one("footer [name=entries]")["value"]
        client.request("save: an undo", "POST", "undo", data={"entries": entries})
        group = client.page("a group of doubts", listing.select_one(".task a")["href"])
        client.page("lists", "marking")
        client.page("lists", "copies")
    client.save(
        "a group of 50",
        client.page("a group of doubts", group.select_one("form[autocomplete]")["action"]),
        choice="give",
    )
    mark(client, "b", size, points="5")
    with (root / "sheet.csv").open("rb") as file:
        preview = client.request("upload a sheet", "POST", "export/sheets", files={"sheet": file}).headers["Location"]
    for _ in range(REPEATS):
        client.page("export preview", preview)
    for _ in range(3):
        subprocess.run([GRADER, "export", "reports", "--results", folder], check=True, stdout=subprocess.DEVNULL)
        client.page("after another command", "")


@click.command(help=__doc__)
@click.option("--size", default=1000, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the graded class here, or reuse the one here.")
def main(size: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = keep or Path(temporary)
        if not (root / "graded").exists():
            grade_a_class(root, size)
        folder = shutil.copytree(root / "graded", Path(temporary, "reviewed"))
        with subprocess.Popen([GRADER, "review", folder, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
            try:
                client = Client(server.stdout.readline().strip())
                work_through(client, root, folder, size)
            finally:
                server.terminate()
    client.print_times()


if __name__ == "__main__":
    main()
