import re

import pytest
from fluent.syntax import ast, parse

from grader.codes import CODES, DEDUCTIBLE
from grader.resources import PACKAGE
from grader.words import LOCALES


def messages(lang):
    """The variables of each message and attribute."""
    found = {}
    for path in (LOCALES / lang).glob("*.ftl"):
        text = path.read_text("utf-8")
        entries = parse(text).body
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
        *(f"notice-{code}" for code in notices),
        *(f"unreadable--{reason}" for reason in reasons),
    }
    assert wanted - messages("ja").keys() == set()


@pytest.mark.parametrize("code", sorted(DEDUCTIBLE))
def test_every_mistake_has_a_hint(code):
    assert f"{code}.hint" in messages("en")
