"""The question that a doubt asks the instructor. It follows from the buttons on offer, so that they answer it."""

from collections.abc import Collection, Iterator

from grader.words import Words

TIME_DOUBTS = ("notice-time-unclear", "notice-time-untied", "notice-time-unknown")
_BY_CHOICE = {
    "give": "pending",
    "set-aside": "deduction",
    "give-and-set-aside": "deduction",
    "waive": "late",
    "rescale": "rescale",
    "leave": "no-score",
    "zero": "no-score",
    "afresh": "old-decision",
    "keep-grade": "fall",
    "restore": "restore",
    "stay-excused": "excuse",
    "pick": "attempt",
}
_BY_DOUBT = {
    "rows-added": "rows-added",
    "notice-text-changed": "text-changed",
    **dict.fromkeys(TIME_DOUBTS, "on-time"),
    **dict.fromkeys(["notice-unidentified", "notice-unlisted", "notice-shared-id", "notice-same-name"], "whose"),
}
"""For doubts whose only button says that all is fine."""


def question_of(doubts: Collection[str], kinds: Collection[str], words: Words) -> str:
    """Return the question, or questions, that the choices of these kinds answer. It is empty without a doubt."""
    names = dict.fromkeys(_questions(doubts, kinds))
    return ("" if words.lang == "ja" else " ").join(words.say(f"ask.{name}") for name in names)


def _questions(doubts: Collection[str], kinds: Collection[str]) -> Iterator[str]:
    if asked := [question for kind, question in _BY_CHOICE.items() if kind in kinds]:
        yield from asked
    elif "accept-fall" in kinds:
        yield "lower"
    elif "accept" in kinds:
        yield from (_BY_DOUBT.get(code, "fine") for code in doubts)
    elif doubts:  # Only points of the instructor's own can settle it.
        yield "no-score"
