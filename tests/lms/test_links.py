import pytest

from grader.lms.links import is_a_share_link, links_in

LINK = "https://colab.research.google.com/drive/1a-B_c?usp=sharing#scrollTo=x"


@pytest.mark.parametrize(
    "text",
    [
        LINK,
        f"リンクは{LINK}です。",
        f"({LINK}).",
        f"[here]({LINK})",
        f"<{LINK}>",
        f'URL="{LINK}" {LINK}',
        f"共有：{LINK[8:]}",
    ],
)
def test_a_link_as_students_type_it(text):
    assert links_in(text) == [LINK]


@pytest.mark.parametrize(
    "text", ["javascript:alert(1)", "file:///etc/passwd", "data:text/html,x", "http://", "http://:80/"]
)
def test_nothing_else_is_a_link(text):
    assert links_in(text) == []


@pytest.mark.parametrize("link", ["https://drive.google.com@example.test/", "https://drive.google.com.example.test/"])
def test_a_lookalike_is_no_share_link(link):
    assert [is_a_share_link(found) for found in links_in(link)] == [False]
