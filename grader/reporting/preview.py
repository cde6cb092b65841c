"""Words a preview, for the terminal and for the pages alike."""

from grader.gradebook.previews import Preview, ResultChange
from grader.text import number_text, one_line
from grader.words import Words


def preview_lines(preview: Preview, words: Words) -> list[str]:
    lines = [summary_of(preview, words)]
    for change in preview.changes:
        who, remarks = f"{change.student} {change.name}".strip(), remarks_on(change, words)
        lines.append(f"  {who}: {' → '.join(grades_in(change, words))}" + f" ({remarks})" * bool(remarks))
    return [*map(one_line, lines), words.say("preview.nothing-stored")]


def summary_of(preview: Preview, words: Words) -> str:
    gains = [change.gain for change in preview.changes if change.before and change.after]
    counts = {"rise": sum(gain > 0 for gain in gains), "fall": sum(gain < 0 for gain in gains)}
    counts |= {"count": len(preview.changes), "unchanged": preview.unchanged}
    details = {name: str(count) for name, count in counts.items()}
    return words.say("preview" if preview.changes else "preview.nobody", **details)


def grades_in(change: ResultChange, words: Words) -> list[str]:
    """Return the old and the new grade, each with only the points that are earned."""
    both = change.before, change.after
    return [words.grade(one.model_copy(update={"pending": 0})) if one else words.say("preview.absent") for one in both]


def remarks_on(change: ResultChange, words: Words) -> str:
    flags = {"held": change.is_held, "doubt": change.has_a_new_doubt, "comment": change.has_other_comments}
    remarks = [words.say(f"preview.{name}") for name, holds in flags.items() if holds]
    old, new = (number_text(grade.pending if grade else 0) for grade in (change.before, change.after))
    if (old, new) != ("0", "0"):
        remarks.append(words.say("preview.open", points=new if old == new else f"{old} → {new}"))
    return ("、" if words.lang == "ja" else "; ").join(remarks)
