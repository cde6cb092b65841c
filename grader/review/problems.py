"""Words an error or a warning for a page."""

from grader.errors import Message, with_next_step
from grader.words import Words


def worded_problem(problem: Exception | str, words: Words) -> str:
    """Return it in the visitor's language. One that only the terminal has words for is returned in English."""
    message = problem if isinstance(problem, str) else next(iter(problem.args), None)
    if isinstance(message, Message):
        return words.say(f"problem.{message.problem}", **message.details)
    return problem if isinstance(problem, str) else with_next_step(problem)
