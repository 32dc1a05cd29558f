"""The programs of the two teaching documents, unchanged, with and without the optional packages."""

import pytest

# For each program that draws: words that its figure must show, and the kinds of mark in it.
FIGURES = {
    2: (["θ", "log-likelihood of 7 out of 10"], "line"),
    9: (["day", "probability", "sun", "cloud", "rain"], "line"),
    16: (["80"], "contour"),
    17: (["0.5"], "contour"),
    18: (["x", "y", "12"], "points"),
    19: (["100"], "line"),
}


@pytest.mark.parametrize("number", range(1, 20))
@pytest.mark.parametrize("build", ["playground", "full_playground"])
def test_program(shared, browser, request, build, number):
    cell = request.getfixturevalue(build)
    (program,) = (shared / "conformance").glob(f"{number:02}_*.py")
    assert cell.run(program.read_text("utf-8")) == program.with_suffix(".out").read_text("utf-8")
    assert cell.figures.count() == (number in FIGURES)
    if number in FIGURES:
        words, mark = FIGURES[number]
        assert all(word in cell.figures.text_content() for word in words)
        assert cell.figures.locator(f'[data-mark="{mark}"]').count() > 0
    stood_in = build == "playground" and number == 17
    assert ("no SciPy" in cell.root.locator(".notes").text_content()) == stood_in
