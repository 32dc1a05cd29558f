"""Formulas in labels, in a real browser."""

import io
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from likelab.tools import node_modules

pytestmark = pytest.mark.slow

SAID = {
    r"\frac{1}{2n}": "1/(2n)",
    r"\frac{1}{2}n": "(1/2)n",
    r"2\frac{a+b}{c}": "2((a+b)/c)",
    r"\frac{\frac{a}{b}}{c}": "(a/b)/c",
    r"\frac{a}{b}^2": "(a/b)²",
    r"e^{ab}": "e^(ab)",
    r"e^ab": "e^a b",
    r"e^{x^2}": "e^(x²)",
    r"{x^2}^3 + \sqrt{x^2} + (a+b)^2 + \frac{x^2}{\sqrt n}": "(x²)³+√(x²)+(a+b)²+x²/√n",
    r"x_{10}^{-1}": "x₁₀⁻¹",
    r"\sigma^2/\sqrt{n}": "σ²/√n",
    r"\sqrt{2}\pi": "√2 π",
    r"\sqrt{2\pi}": "√(2π)",
    r"\sqrt[3]{x}": "x^(1/3)",
    r"\hat\theta_{\mathrm{ML}}": "θ̂_(ML)",
    r"\overline{xy} \neq \bar x \bar y": "bar(xy)≠x̄ȳ",
    r"\log p(x \mid \theta)": "log p(x∣θ)",
    r"\binom{n}{k}": "(n choose k)",
    r"\log_{10} x + \sin^2(y)": "log₁₀ x+sin²(y)",
    r"90^\circ": "90°",
    r"\sum_{i=1}^n \mathbf{x}_i \in \mathbb{R}": "∑ᵢ₌₁ⁿxᵢ∈R",
    r"\left[\dfrac{\partial \ell}{\partial \beta}\right]": "[(∂ℓ)/(∂β)]",
    r"\displaystyle\lim_{n \to \infty} \widetilde{abc}": "lim_(n→∞) tilde(abc)",
    r"\begin{pmatrix} 1 & 22 \\ 333 & 4 \end{pmatrix}": "(1, 22; 333, 4)",
}


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1000, "height": 700})
    yield page
    page.close()


def ink(screen, element):
    """Which pixels of an element are dark, within the box that holds them all."""
    top = round(element["top"])
    dark = screen[top : top + round(element["height"])] < 0.6
    rows, columns = np.nonzero(dark)
    return dark[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def near(dark, reach=3):
    padded = np.pad(dark, reach)
    return np.lib.stride_tricks.sliding_window_view(padded, (2 * reach + 1,) * 2).any(axis=(2, 3))


def test_a_formula_looks_as_katex_sets_it_and_is_said_with_its_brackets(page, stage, record):
    shutil.copytree(node_modules() / "katex/dist", stage.folder / "katex", dirs_exist_ok=True)
    stored = stage.render([record(f"gca(); suptitle(r'${tex}$')")[0] for tex in SAID])
    look = """<style>.figure .figure-title, p { font: 50px/160px serif; margin: 0 }
        .figure-grid, .figure-foot { display: none }</style>"""
    katex = "<link rel=stylesheet href=katex/katex.css><script src=katex/katex.js></script>"
    stage.load(page, look + katex + "".join(stored) + "<p></p>" * len(SAID))
    page.evaluate(
        """async formulas => {
            document.querySelectorAll("main > p").forEach((p, i) => katex.render(formulas[i], p))
            for (const set of document.querySelectorAll(".katex")) set.style.fontSize = "1.18em"
            document.body.offsetWidth
            await document.fonts.ready
        }""",
        list(SAID),
    )
    labels = page.locator(".figure-formula").evaluate_all("all => all.map(f => f.ariaLabel)")
    assert labels == list(SAID.values())
    screen = imread(io.BytesIO(page.screenshot(full_page=True)))[..., 0]
    places = "all => all.map(node => node.getBoundingClientRect().toJSON())"
    boxes = [page.locator(part).evaluate_all(places) for part in (".figure-title", "main > p")]
    for tex, *pair in zip(SAID, *boxes, strict=True):
        ours, theirs = (ink(screen, element) for element in pair)
        assert ours.shape == pytest.approx(theirs.shape, abs=4), tex
        height, width = np.minimum(ours.shape, theirs.shape)
        ours, theirs = ours[:height, :width], theirs[:height, :width]
        assert (ours & ~near(theirs)).sum() + (theirs & ~near(ours)).sum() < 0.02 * ours.sum(), tex


@pytest.mark.parametrize("live", [True, False])
def test_every_label_is_typeset_and_the_rest_is_in_words(page, stage, record, live):
    specs = record(
        r"s = 'a $e^{ab}$ b'; scatter([s], [1], c=[1], label=s, xlabel=s, ylabel=s, title=s); "
        r"suptitle(s); legend(title=s); colorbar(label=s); text(0, 1, s)"
    )
    stage.load(page, "<figure></figure>" if live else stage.render(specs)[0])
    if live:
        stage.show(page, specs)
        page.locator(".figure-frame").hover()
        assert page.locator(".figure-tip b").text_content() == "a e^(ab) b"
    assert page.locator(".figure-formula").count() == 9
    assert page.locator("[data-mark=points]").get_attribute("data-label") == "a e^(ab) b"
    assert "Plot of a e^(ab) b against" in page.locator(".figure-summary").text_content()
    assert not {"\x01", "\x02", "\x03"} & set(page.locator("figure").inner_html())


def test_a_formula_that_cannot_be_read_says_why_and_stays_text(page, stage, record):
    stage.load(page, "<figure></figure>")
    stage.show(page, record(r"title(r'$\thetta <img>$'); xlabel(r'$\href{x}{y} \text{<img>}$')"))
    said = page.locator(".figure-heading").text_content()
    assert said == r"$\thetta <img>$ (cannot be typeset: Undefined control sequence: \thetta)"
    assert page.locator("figure img, figure a").count() == 0


def test_downloads_hold_the_formulas(page, stage, record):
    def download(kind):
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Download {kind}").click()
        return Path(saved.value.path()).read_bytes()

    page.emulate_media(color_scheme="dark")
    stage.load(page, "<figure></figure>")
    stage.show(page, record(r"plot([], label=r'$\frac{1}{2n}$'); xlabel('$e^{ab}$'); axis('off')"))
    assert download("CSV").decode("utf-8-sig").startswith("series,e^(ab),y")
    svg = ElementTree.fromstring(download("SVG"))
    assert not svg.findall(".//{*}text") + svg.findall(".//{*}foreignObject")
    bottom = imread(io.BytesIO(download("PNG")))[-150:, :, :3]
    assert (bottom.max(axis=2) < 0.5).sum() > 150
