"""A 1366 by 768 screen at 200%."""

import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from grader.review.names import handle_of
from tests.notebooks import as_bytes
from tests.review.conftest import UNCHECKED, decisions, moodle_download

pytestmark = pytest.mark.xdist_group("review")
WHOLE, ZOOMED = {"width": 1366, "height": 660}, {"width": 683, "height": 330}
IS_UNCOVERED = """(element) => [...element.getClientRects()].every(({ left, top, width, height }) =>
    [top + 2, top + height - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y))))"""


@pytest.fixture
def page(chromium):
    opened = chromium.new_page(viewport=ZOOMED)
    yield opened
    opened.close()


@pytest.mark.parametrize(("size", "lang"), [(ZOOMED, "en"), (ZOOMED, "ja"), (WHOLE, "ja")], ids=["en", "ja", "100%"])
def test_the_name_and_the_focused_control_stay_in_view(visitor, server, page, size, lang):
    saved = visitor.marking("S1001").submit(points="5").url.partition("?")[2]
    handle = handle_of(visitor.standing("S1004"))
    page.context.add_cookies([{"name": "grader-lang", "value": lang, "domain": "127.0.0.1", "path": "/"}])
    page.set_viewport_size(size)
    for address in (f"doubts/of/{handle}", f"marking/{handle}/explanation", f"students/{handle}"):
        page.goto(f"{server.url}{address}?{saved}")
        expect(page.get_by_role("status")).to_contain_text("S1001")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        controls = page.locator(".panel :is(a, button, input, textarea, summary):visible, footer button").all()
        for control in [*controls, *reversed(controls)]:
            control.focus()
            assert control.evaluate(IS_UNCOVERED), control.evaluate("(element) => element.outerHTML")
            assert page.locator(".who", has_text="S1004").evaluate(IS_UNCOVERED)
        assert page.locator("kbd:visible").count() == page.locator("kbd").count()


def test_a_key_shows_its_button_before_it_saves(server, page):
    page.goto(server.url)
    with page.expect_navigation():
        page.keyboard.press("d")
    button = page.locator(".choices button").first
    expect(button).not_to_be_in_viewport()
    page.keyboard.press("1")
    expect(button).to_be_in_viewport(ratio=0.99)
    assert decisions() == {}
    with page.expect_navigation():
        page.keyboard.press("1")
    assert list(decisions()) == ["S1004"]


def test_zooming_makes_the_picture_larger(visitor, cli, server, page):
    Image.new("RGB", (1200, 800), "teal").save(picture := io.BytesIO(), "png")
    output = {"output_type": "display_data", "data": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    cell = {"cell_type": "code", "source": "plot_tree(t)", "execution_count": 5, "outputs": [output]}
    cli("grade", moodle_download("more", {"架空 楓_8": {"file/chapter11.ipynb": as_bytes([*UNCHECKED[:-1], cell])}}))
    widths = []
    for size in (WHOLE, ZOOMED):
        page.set_viewport_size(size)
        page.goto(f"{server.url}doubts/of/{handle_of(visitor.standing('S1008'))}")
        widths.append(page.frame_locator("iframe").locator("img").bounding_box()["width"] / size["width"])
    assert widths[1] > 1.8 * widths[0]
    assert page.frames[1].evaluate("document.documentElement.scrollHeight <= innerHeight")
    page.keyboard.press("j")
    assert page.evaluate("scrollY") > 0
