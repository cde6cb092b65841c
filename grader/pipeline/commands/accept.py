"""`accept`: lets held changes of grades through, once the instructor has seen them."""

from collections.abc import Callable, Mapping, Sequence

from grader.errors import UsageError
from grader.gradebook.decisions.held_changes import accepted
from grader.gradebook.standing import Standing
from grader.gradebook.submissions.removal import find_student
from grader.pipeline.classroom.output_folder import OutputFolder
from grader.pipeline.classroom.publishing import current_decisions, decide_class, held_changes, publish, refresh
from grader.results import ClassResults, GradeChange
from grader.words import Words


def accept_changes(folder: OutputFolder, ids: Sequence[str], confirm: Callable[[str], bool], by: str) -> ClassResults:
    """Accept the held changes of these students, or of all if `ids` is empty, once `confirm` agrees."""
    named = {find_student(folder.book, typed).identity.student for typed in ids}
    results, words = refresh(folder, by), Words(folder.book.options.lang)
    held = [result for result in results.students if result.unaccepted and (result.student in named or not named)]
    if not held:
        results.news.append(words.say("news-nothing-held"))
        return results
    require_acceptance(held_changes(held, words), confirm, words)
    decisions = current_decisions(folder)
    standings = with_accepted(decide_class(folder, decisions), {result.student: result.unaccepted for result in held})
    results = publish(folder, standings, decisions, by)
    if queued := [one.student for one in held if results[one.student].is_in_the_queue]:
        results.news.append(words.say("accept.still-open", students=queued))
    return results


def require_acceptance(changes: Sequence[str], confirm: Callable[[str], bool], words: Words) -> None:
    question = "\n".join([words.say("accept.changes", count=len(changes)), *changes])
    if not confirm(question):
        raise UsageError(f"{question}\n{words.say('accept.refused')}")


def with_accepted(standings: Sequence[Standing], shown: Mapping[str, GradeChange | None]) -> list[Standing]:
    """Return the standings with the shown changes accepted.

    A change that differs from the one shown stays held: the decisions file may have been edited meanwhile.
    """
    return [
        accepted(one) if one.result.unaccepted and one.result.unaccepted == shown.get(one.result.student) else one
        for one in standings
    ]
