from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

import grader
from tests.notebooks import CORRECT, DRAW, FITTED, PREPARE, ROOT, SPLIT, START, failing, markdown, write

pytestmark = pytest.mark.xdist_group("reports")
MARKUP = (
    "</pre></div></textarea><script>top.ran = 1</script><img src=x onerror='top.ran = 1'>"
    "<img src='http://127.0.0.1:9/seen'><a href='javascript:top.ran = 1'>a</a><style>main{display:none}</style>"
    "<meta http-equiv=refresh content='0;url=http://127.0.0.1:9/'><p id=criteria class=score style='position:fixed'>"
)
HOSTILE = [
    markdown(
        f"{MARKUP}\n\n$x</script>$ $\\text{{{MARKUP}}}$ <math><mtext><table><mglyph>{MARKUP} ![a](http://127.0.0.1:9/a.png)"
    ),
    *FITTED,
    (
        f"from IPython.display import *\nm = {MARKUP!r}\nprint(m)\n"
        f"display(HTML(m), Markdown(m), Javascript('top.ran = 1'))"
    ),
    "display({'image/svg+xml': '<svg onload=\"top.ran=1\"/>'}, {'image/png': '\">' + m}, raw=True)",
    "X[m] = X.pop('年齢') * X.pop('階級')\nt.fit(X, y)",
    failing("raise ValueError(m)"),
]
LONG_LINE = "print('テストデータに対する適合率:', precision_score(t.predict(X_test), y_test, zero_division=0))"
CROWDED = [
    markdown(r"$$H = -\sum_i p_i \log_2 p_i = " + " + ".join([r"\frac{9}{15}"] * 24) + "$$"),
    *START,
    PREPARE,
    SPLIT,
    "t = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)",
    DRAW,
    "print(confusion_matrix(y_test, t.predict(X_test)), t.score(X_train, y_train), t.score(X_test, y_test))",
    LONG_LINE,
    "pd.DataFrame({f'column_{letter}': [123.456] for letter in 'abcdefghijklmnopqrs'} | {'last': ['Ω']})",
    "for i in range(3000):\n    print('round', i)\n    display(i)",
]


@pytest.fixture
def page(chromium):
    page = chromium.new_page(viewport={"width": 360, "height": 700})
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    page.context.close()


def assert_safe_and_narrow(page):
    assert page.evaluate("window.ran") is None
    assert [url for url in page.requested if not url.startswith(("file:", "data:"))] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_overview_and_a_report_on_a_phone(cli, page):
    name = "<img src=x onerror=top.ran=1> #1"
    write(Path("class/a1.ipynb"), CORRECT)
    write(Path(f"class/{name}.ipynb"), HOSTILE)
    cli("grade", "class")
    page.goto(Path("grading/index.html").resolve().as_uri())
    assert_safe_and_narrow(page)

    first_column = page.locator("#students tbody tr:visible td:first-child")
    for order in ([name, "a1"], ["a1", name]):
        page.get_by_role("button", name="得点").click()
        expect(first_column).to_have_text(order)
    page.get_by_role("searchbox").fill("ＩＭＧ")
    expect(first_column).to_have_text([name])

    first_column.get_by_role("link").click()
    expect(page.locator(".score")).to_be_in_viewport()
    expect(page.locator(".lead .finding").first).to_be_in_viewport()
    assert page.locator("script, [onerror], meta[http-equiv=refresh]").count() == 0
    assert_safe_and_narrow(page)
    page.locator(".lead .cell-link").first.click()
    expect(page.locator(".cell:target")).to_be_in_viewport()


def test_clusters_are_grouped_in_the_overview_and_pictured_on_a_phone(cli, page):
    cli("grade", ROOT / "examples/chapter12", "--rubric", "chapter12")
    page.goto(Path("grading/index.html").resolve().as_uri())
    expect(page.locator("#trees .plot")).to_have_count(3)
    assert_safe_and_narrow(page)
    page.goto(Path("grading/reports/demo03.html").resolve().as_uri())
    expect(page.locator("#model .plot")).to_contain_text(["花弁の幅", "がく片の幅"])
    assert_safe_and_narrow(page)


def test_the_overview_finds_all_that_it_lists_and_keeps_its_view(cli, page):
    write(Path("class/a1.ipynb"), CORRECT)
    write(Path("class/b2.ipynb"), [*FITTED, "print(export_text(t))"])
    Path("class/c3.pdf").write_bytes(b"%PDF")
    Path("roster.csv").write_text("学籍番号,氏名\na1,架空 花子\nb2,架空　美咲\nc3,架空 葵\n", "utf-8")
    Path("r.toml").write_text('format=1\nextends="chapter11"\ncriteria.talk = {title="Talk", points=5, manual=true}')
    cli("grade", "class", "--roster", "roster.csv", "--rubric", "r.toml")
    page.goto(Path("grading/index.html").resolve().as_uri())
    expect(page.locator("#queue .entry")).to_have_count(1)  # Routine marking is no doubt.
    expect(page.get_by_text("grader review")).to_be_visible()
    first_column = page.locator("#students tbody tr:visible td:first-child")
    for typed, found in {"unnamed-features": "b2", "PDF": "c3", "架空花子": "a1", "架空 美咲": "b2"}.items():
        page.get_by_role("searchbox").fill(typed)
        expect(first_column).to_have_text([found])

    page.get_by_role("searchbox").fill("未確定")
    page.get_by_role("button", name="学生").dblclick()
    page.locator("#trees summary").first.click()
    first_column.get_by_role("link").first.click()
    page.go_back()
    expect(first_column).to_have_text(["b2", "a1"])
    expect(page.get_by_role("searchbox")).to_have_value("未確定")
    expect(page.locator("#trees .people").first).to_be_visible()


def test_the_inline_report_keeps_to_its_frame(cli, page):
    result = grader.grade_notebook(write(Path("a.ipynb"), HOSTILE))
    Path("outer.html").write_text(f"<meta charset=utf-8><h1>outer</h1>{result._repr_html_()}", "utf-8")
    page.goto(Path("outer.html").resolve().as_uri())
    report = page.frame_locator("iframe")
    report.locator(".lead .cell-link").first.click()
    expect(report.locator(".cell:target")).to_be_in_viewport()
    assert_safe_and_narrow(page)


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_on_a_phone_code_wraps_and_a_tree_stays_readable(grade, page, lang):
    page.set_content(grade(CROWDED, lang=lang).to_html())
    expect(page.locator(".lead .tags code").first).to_have_text(LONG_LINE)
    for width in (360, 390):
        page.set_viewport_size({"width": width, "height": 700})
        is_cut = "all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.textContent)"
        assert (
            page.locator(".tags, .tags code, .hint, .code, .scroll:has(.metrics, .matrix)").evaluate_all(is_cut) == []
        )
        sizes = "all => all.map(it => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a)"
        assert min(page.locator(".tree text").evaluate_all(sizes)) >= 8.3
        numerator, denominator = (part.bounding_box() for part in page.locator("mfrac > *").all()[:2])
        assert numerator["y"] < denominator["y"]
        assert_safe_and_narrow(page)


@pytest.mark.parametrize("lang", ["ja", "en"])
@pytest.mark.usefixtures("_with_trials")
def test_the_usual_report_fits_a_phone_and_its_two_trees_share_a_sheet(grade, page, lang):
    page.set_content(grade([*CORRECT, "print('正解率', (t.predict(X) == y).sum() / 15)"], lang=lang).to_html())
    is_cut = "all => all.filter(it => it.scrollWidth > it.clientWidth).length"
    assert [page.locator(".mend pre").count() > 0, page.locator(".scroll, .mend pre").evaluate_all(is_cut)] == [True, 0]
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})
    yours, theirs = (figure.bounding_box() for figure in page.locator(".trees figure").all())
    assert yours["y"] == theirs["y"]


def test_a_tree_that_is_wider_than_the_phone_opens_at_its_root(grade, page):
    page.set_viewport_size({"width": 300, "height": 700})
    page.set_content(grade(CORRECT).to_html())
    frame = page.locator(".scroll:has(> .tree)").first
    assert frame.evaluate("it => [it.scrollLeft > 0, window.scrollY]") == [True, 0]


def test_on_paper_nothing_is_clipped_split_or_endless(grade, page):
    page.set_content(grade(CROWDED).to_html())
    page.locator("#performance").evaluate("it => it.insertAdjacentHTML('beforebegin', '<div id=spacer></div>')")
    # Wherever the matrices start, one of these pushes them to the foot of a page.
    for push in range(0, 1000, 125):
        page.locator("#spacer").evaluate(f"it => it.style.height = '{push}px'")
        pdf = pypdfium2.PdfDocument(page.pdf(format="A4", margin=dict.fromkeys(("left", "right"), "1cm")))
        sheets = ["".join(sheet.get_textpage().get_text_bounded().split()) for sheet in pdf]
        for sheet in sheets:
            assert (
                len(
                    {
                        sheet.count(part)
                        for part in ("Confusionmatrix(", "ActuallyDied", "ActuallySurvived", "Recomputed")
                    }
                )
                == 1
            ), sheet
    everything = "".join(sheets)
    assert everything.count("Reference") == everything.count("Recomputed") == 2
    assert (everything.count("Ω"), "round2999" in everything) == (2, True)  # In the code, and in the last column.
    assert len(sheets) <= 9

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})
    overhangs = """all => all.filter(it => it.getBoundingClientRect().right
        > it.parentElement.closest('div').getBoundingClientRect().right + 1).map(it => it.textContent)"""
    assert page.locator("table, .tree, math").evaluate_all(overhangs) == []
    lines = "it => { const text = new Range(); text.selectNodeContents(it); return text.getClientRects().length }"
    assert {number.evaluate(lines) for number in page.locator(".rich td", has_text="123.456").all()} == {1}
    heading, value = (page.locator(".rich").get_by_text(text).first.bounding_box() for text in ("last", "Ω"))
    assert (value["x"], value["y"]) == pytest.approx((heading["x"], heading["y"] + heading["height"]), abs=1)
