"""Who handed in a share link of their own."""

from collections import Counter
from functools import lru_cache

from grader.gradebook.store.contents import Book, Student
from grader.gradebook.store.database import Store
from grader.lms.links import TEXT_SUFFIXES, colab_address, is_a_share_link, links_in, shortened
from grader.text import decoded


def students_with_a_link(book: Book, store: Store) -> set[str]:
    """Return the ids of those with a Colab or Drive link in the LMS's text, its sheet, a note or a notebook.

    A link that came with several students' work, such as the lecture's, is nobody's own. Teammates count as one.
    """
    links = {student.identity.student: _links_of(student, book, store) for student in book.students}
    by_work = {tuple(one.hand_ins) or one.identity.student: links[one.identity.student] for one in book.students}
    holders = Counter(link for own in by_work.values() for link in own)
    return {student for student, own in links.items() if any(holders[link] <= 1 for link in own)}


def _links_of(student: Student, book: Book, store: Store) -> set[str]:
    links = set(student.identity.links)
    for attempt in (attempt for hand_in in book.hand_ins_of(student) for attempt in hand_in.attempts):
        files = attempt.files | attempt.later_files | ({attempt.file: attempt.notebook} if attempt.notebook else {})
        texts = [digest for name, digest in files.items() if name.casefold().endswith(TEXT_SUFFIXES)]
        links.update(link for digest in texts for link in _links_in_file(store, digest))
        links.update(store.record(attempt.record).share_links if attempt.record else ())
    return {colab_address(link) or link for link in links if is_a_share_link(link)}


@lru_cache(maxsize=2**15)
def _links_in_file(store: Store, digest: str) -> list[str]:
    return links_in(shortened(decoded(store.file(digest))[0]))
