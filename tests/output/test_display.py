"""display() and its kin, in real Pyodide, and the markup that the build stores for them."""

import re
from html import unescape
from urllib.parse import unquote

import pytest

IMPORTS = "from IPython.display import *\n"


@pytest.fixture
def output(python, stored):
    def run(code, **request):
        result = python.run(IMPORTS + code, **request)
        assert result.error is None
        return stored(*result.events)["html"]["output"]

    return run


def words(html):
    return unescape(re.sub(r"<[^>]*>", " ", html)).split()


def html(source, format="html"):
    return {"type": "rich", "format": format, "source": source}


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        ({"html": "'<b>h</b>'", "markdown": "'m'", "latex": "'$l$'"}, "<b>h</b>"),
        ({"html": "None", "markdown": "'**m**'", "png": "b''"}, "<strong>m</strong>"),
        ({"html": "1 / 0", "latex": "'$x^2$'"}, "<msup><mi>x</mi><mn>2</mn></msup>"),
        ({"svg": "'<svg><circle r=\"1\"/></svg>'", "png": "b''"}, '<circle r="1">'),
        ({"png": "('YWJj', dict(width=7))"}, 'base64,YWJj" alt="A picture" width="7"'),
        ({"jpeg": "b'abc'"}, "data:image/jpeg;base64,YWJj"),
        ({"mimebundle": "{'text/markdown': '*b*'}", "png": "b''"}, "<em>b</em>"),
        ({"mimebundle": "{'text/plain': 'plain', 'x/y': 1}"}, ">plain\n<"),
        ({"html": "None"}, ">A()\n<"),
        ({"html": "'<input type=checkbox><label>folded</label>'"}, ">A()\n<"),
    ],
)
def test_a_value_is_shown_in_its_best_form(output, methods, expected):
    lines = [f"    def _repr_{name}_(self, **_): return {body}" for name, body in methods.items()]
    code = "\n".join(["class A:", "    def __repr__(self): return 'A()'", *lines, "A()"])
    assert expected in unquote(output(code))


def test_a_class_and_an_object_that_claims_every_attribute_are_text(output):
    code = "class A:\n    def __getattr__(self, name): return {}[name]\ndisplay(HTML, A())"
    assert re.search("IPython.core.display.HTML.*\n.*__main__.A object", output(code))


def test_display_needs_no_import_even_in_a_module(python):
    code = "open('m.py', 'w').write('display(1)')\nimport m\ndisplay('a', [2])"
    assert python.run(code).text == "1\n'a'\n[2]\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('a'); display(HTML('b'), 3); print('d'); Markdown('e')", "a b 3 d e"),
        ("print('a'); clear_output(); print('b')", "b"),
        ("for i in range(3): print(i); clear_output(wait=True)", "2"),
        ("h = display('a', display_id=True); print('b'); h.update(HTML('c'))", "c b"),
        ("display({'text/html': 'a'}, raw=True); display_markdown('b', raw=True)", "a b"),
        ("from IPython.core.display import display, HTML; display(HTML('a'))", "a"),
        ("Markdown('$5 or $6, and `$x$`')", "$5 or $6, and $x$"),
        ("HTML('<style>b { color: red }</style>')", ""),
        (
            "YouTubeVideo('abc', start=5)",
            "Embedded page: https://www.youtube.com/watch?v=abc&start=5",
        ),
        ("Video('https://example.org/a.mp4')", "Video: https://example.org/a.mp4"),
        ("Image(url='https://example.org/a.png')", "Picture: https://example.org/a.png"),
    ],
)
def test_what_is_shown_and_in_what_order(output, code, expected):
    assert words(output(code)) == expected.split()


@pytest.mark.parametrize(
    "source",
    [
        r"$\displaystyle \left[\begin{matrix}1 & x\\y & 2\end{matrix}\right]$",
        r"\begin{eqnarray} a &=& b \\ c &=& \mbox{d} \end{eqnarray}",
        "$$\na_i * b_j\n- c_k * d\n$$",
        r"so \(a < b\) and \[ \frac{1}{2} \]",
    ],
)
@pytest.mark.parametrize("format", ["latex", "markdown"])
def test_formulas_are_typeset(stored, source, format):
    shown = stored(html(source, format))["html"]["output"]
    assert 'class="katex"' in shown and "var(--bad)" not in shown
    assert not re.search(r"[$\\]", re.sub(r"(?s)<annotation.*?</annotation>", "", shown))


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ('<p id="theme" class="cell" data-cell="x" onclick="f()">a</p>', "<p>a</p>"),
        ("<script>f()</script><style>body { color: red }</style><i>a</i>", "<i>a</i>"),
        ('<form action="/"><input name="a"><button>Run</button>a</form>', "a"),
        ('<base href="/x"><meta http-equiv="refresh" content="0"><link href="a.css">a', "a"),
        ('<b style="position:fixed; z-index:9; width:1em">a</b>', '<b style="width:1em;">a</b>'),
        (r'<b style="background:url(a.png); border:u\72l(b); font:var(--c)">a</b>', "<b>a</b>"),
        (
            "<style>@import 'a.css'; .x { width: 1em }</style><b class=x>a</b>",
            '<b style="width:1em;">a</b>',
        ),
        ('<img src="a.png" srcset="b.png">', "<span>Picture not shown: a.png</span>"),
        ("</div></div><li>a<td>b", "ab"),
        ("<script>draw()</script><div></div>", None),
    ],
)
def test_only_what_shows_something_is_kept(stored, source, kept):
    shown = stored(html(source))["html"]["output"]
    assert f'<div class="rich"><div>{kept}</div>' in shown if kept else "does not run" in shown


@pytest.mark.parametrize(
    "address", ["javascript:f()", "progress.html", "#main", "data:text/html,a"]
)
def test_a_link_leads_only_to_a_web_address(stored, address):
    events = html(f'<a href="{address}">a</a>'), html(f"[a]({address})", "markdown")
    events += (
        html(rf"$\href{{{address}}}{{a}}$", "latex"),
        html('<a href="https://example.org/">b'),
    )
    shown = stored(*events)["html"]["output"]
    assert re.findall('href="(.*?)"', shown) == ["https://example.org/"]
    assert 'rel="noopener noreferrer"' in shown


def test_a_flood_of_values_is_stopped(python):
    assert "5,000 values" in python.run(IMPORTS + "while True: display(HTML('a'))").error["text"]


def test_in_a_notebook_values_print_as_in_ipython(python):
    code = "display(int, {'b', 'a'}, ['x' * 40] * 2)"
    expected = f"int\n{{'a', 'b'}}\n['{'x' * 40}',\n '{'x' * 40}']\n"
    assert python.run(code, isNotebook=True).text == expected
    assert python.run("int").text == "<class 'int'>\n"


def test_glue_keeps_text_and_figures_for_the_prose(python, stored):
    code = """from myst_nb import glue
glue("word", "hello", display=False); glue("n", 2.5)
figure(); plot([1, 2]); glue("line", gcf(), display=False); close()"""
    run = python.run(code)
    glued = stored(*run.events)["glued"]
    assert (run.text, run.of("figure")) == ("2.5\n", [])
    assert (glued["word"], glued["n"]["text"]) == ({"text": "hello", "html": ""}, "2.5")
    assert glued["line"]["html"].startswith("<figure")


ANIMATION = """import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
from IPython.display import HTML
fig, ax = plt.subplots(figsize=(1, 1))
line, = ax.plot([0, 1], [0, 3])
anim = FuncAnimation(fig, lambda i: line.set_ydata([0, i]), frames=3, interval=50)
"""


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "anim",
        "plt.show()",
        "plt.close(); HTML(anim.to_jshtml())",
        "HTML(anim.to_html5_video())",
    ],
)
def test_an_animation_plays_once_however_it_is_shown(full_python, ending):
    [event] = full_python.run(ANIMATION + ending).events
    assert (event["type"], event["interval"], len(set(event["frames"]))) == ("animation", 50, 3)


def test_a_closed_figure_is_shown_again_when_asked_for(full_python):
    code = "import matplotlib.pyplot as plt\nfig, ax = plt.subplots(figsize=(1, 1))\n"
    assert len(full_python.run(code + "fig").of("image")) == 1
    assert len(full_python.run(code + "plt.show(); display(fig); fig").of("image")) == 3
