import re

import pytest
from fluent.syntax import ast, parse

from grader.codes import CODES, DEDUCTIBLE
from grader.reporting.claims import without_reassurance
from grader.resources import PACKAGE
from grader.scoring.decisions import Decision


def messages(lang):
    """The variables of each message and attribute."""
    found = {}
    for path in PACKAGE.rglob(f"locales/{lang}/*.ftl"):
        text = path.read_text("utf-8")
        entries = parse(text).body
        names = [entry.id.name for entry in entries if isinstance(entry, ast.Message)]
        assert not {name.partition(".")[0] for name in found} & set(names), "one message would hide another"
        assert not [entry for entry in entries if isinstance(entry, ast.Junk)]
        for message in (entry for entry in entries if isinstance(entry, ast.Message)):
            parts = {message.id.name: message.value} | {
                f"{message.id.name}.{it.id.name}": it for it in message.attributes
            }
            found |= {
                name: set(re.findall(r"\$(\w+)", text[it.span.start : it.span.end])) for name, it in parts.items() if it
            }
    return found


def test_both_languages_have_the_same_messages():
    assert messages("ja") == messages("en")


def test_every_finding_code_has_a_message_and_a_label():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    assert set(re.findall(r'\b(?:Observation|unsure|unchecked)\(\s*"([\w-]+)"', source)) <= CODES.keys()
    notices = re.findall(r'notice\("([\w-]+)"', source)
    reasons = re.findall(r'UnreadableError\("([\w-]+)"', source)
    wanted = {
        *CODES,
        *(f"{code}.label" for code in CODES),
        *(f"notice-{code}{part}" for code in notices for part in ("", ".label")),
        *(f"sheet-problem.{problem}" for problem in re.findall(r'SheetError\(\s*"([\w-]+)"', source)),
        *(f"choice.{kind}" for kind in re.findall(r'Choice\("([\w-]+)"', source)),
        *(f"entry.{key}" for key in Decision.model_fields),
        *(f"unreadable--{reason}" for reason in reasons),
    }
    assert wanted - messages("ja").keys() == set()


@pytest.mark.parametrize("code", sorted(DEDUCTIBLE))
def test_every_mistake_has_a_hint(code):
    assert f"{code}.hint" in messages("en")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_findings_word_that_nothing_was_deducted_can_be_taken_out(lang):
    messages = without_reassurance((PACKAGE / "locales" / lang / "findings.ftl").read_text("utf-8"))
    assert re.findall(r".*(?:othing (?:is|was) deducted|減点は).*", messages) == []
