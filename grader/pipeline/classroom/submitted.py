"""What a student handed in, read back from the gradebook for a person to look at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from bs4 import BeautifulSoup, ParserRejectedMarkup

from grader.analysis.notebook.shown_cells import shown_cells
from grader.gradebook.standing import Standing
from grader.gradebook.store.contents import Attempt
from grader.gradebook.store.database import Store
from grader.intake.notebook_file import parse_notebook
from grader.lms.links import (
    PAGE_SUFFIXES,
    TEXT_SUFFIXES,
    colab_address,
    host_of,
    is_a_share_link,
    links_in,
    links_in_cell,
    shortened,
)
from grader.text import decoded
from grader.views import ShownCell


@dataclass(frozen=True)
class Link:
    url: str
    source: Literal["text", "sheet", "notebook"]
    where: str = ""
    """A file's name, or a cell's number."""

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def is_a_share_link(self) -> bool:
        return is_a_share_link(self.url)


def files_of(attempt: Attempt) -> dict[str, str]:
    """Each stored file's digest, by its path. The notebook comes first."""
    own = {PurePosixPath(attempt.file).name: attempt.notebook} if attempt.notebook else {}
    return own | {name: digest for name, digest in (attempt.files | attempt.later_files).items() if name not in own}


def saved_cells(attempt: Attempt, store: Store) -> list[ShownCell]:
    """Return the attempt's cells with the outputs that the student saved, or [] without a readable notebook."""
    if attempt.refusal or not attempt.notebook:
        return []
    notebook = parse_notebook(store.file(attempt.notebook))
    return shown_cells(notebook, notebook.saved_outputs)


def online_texts(standing: Standing) -> dict[str, str]:
    """The LMS's online text, and any note that came beside a notebook, as plain text by name. The newest is first."""
    texts: dict[str, str] = {}
    seen = set()
    for hand_in in reversed(standing.book.hand_ins_of(standing.student)):
        for attempt in hand_in.attempts:
            for name, digest in reversed(files_of(attempt).items()):
                is_the_notebook = digest == attempt.notebook and not attempt.refusal
                if name.casefold().endswith(TEXT_SUFFIXES) and digest not in seen and not is_the_notebook:
                    seen.add(digest)
                    texts[f"{name} ({len(seen)})" if name in texts else name] = _plain_text(
                        name, standing.store.file(digest)
                    )
    return texts


def links_of(standing: Standing) -> list[Link]:
    """Return the student's distinct links. Share links come first, and among them those from the LMS."""
    found: dict[str, Link] = {}
    for link in _all_links(standing):
        found.setdefault(link.url, link)
    return sorted(found.values(), key=lambda link: not link.is_a_share_link)


def own_colab_notebook(standing: Standing) -> str:
    """Return its address, going by the newest link that was handed in. One in a notebook may be the lecture's."""
    for links in (*map(links_in, online_texts(standing).values()), standing.student.identity.links):
        if addresses := set(map(colab_address, links)) - {""}:
            return addresses.pop() if len(addresses) == 1 else ""
    return ""


def _all_links(standing: Standing) -> Iterator[Link]:
    for name, text in online_texts(standing).items():
        yield from (Link(url, "text", name) for url in links_in(text))
    yield from (Link(url, "sheet") for url in standing.student.identity.links)
    for cell in standing.details.cells or ():
        for url in links_in_cell(cell.source):
            if cell.kind != "code" or is_a_share_link(url):  # Other addresses in code are those of data.
                yield Link(url, "notebook", str(cell.number))


def _plain_text(name: str, content: bytes) -> str:
    text = shortened(decoded(content)[0])
    if not name.casefold().endswith(PAGE_SUFFIXES) or "<" not in text:
        return text.strip()
    try:
        page = BeautifulSoup(re.sub(r"<\?xml[^<>]*>", "", text), "html.parser")
    except ParserRejectedMarkup:
        return text.strip()
    for anchor in page.select("a[href]"):
        if str(anchor["href"]) not in anchor.get_text():
            anchor.append(f" ({anchor['href']})")
    for block in page.select("p, br, div, li, h1, title, string"):
        block.append("\n")
    return re.sub(r"\n\s+", "\n", page.get_text()).strip()
