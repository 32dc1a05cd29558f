"""Quarto, and the Markdown of Pandoc."""

import pytest
from support.constructs import QUARTO


@pytest.mark.parametrize(("typed", "text", "markup"), QUARTO)
def test_what_a_construct_shows(quarto, typed, text, markup):
    made = quarto(f"# A\n\n{typed}\n", **{"p.png": b"dots"})
    assert (made.text(), made.faults) == (text, [])
    assert markup in made.html["a"]


def test_references_within_and_between_chapters(quarto):
    a = "# A\n\n@fig-d, [-@fig-d], [Fig @fig-d], @eq-e, @sec-s, @sec-b, @exr-x, [it](b.qmd#part)"
    b = """
    # B {#sec-b}

    ## Part {#sec-s}

    ![Dots](p.png){#fig-d}

    $$ x $$ {#eq-e}

    ::: {#exr-x}
    Add.
    :::
    """
    made = quarto(a, b, **{"p.png": b""})
    assert made.links() == [
        *(("b.html#fig-d", words) for words in ("Figure 2.1", "2.1", "2.1")),
        ("b.html#eq-e", "Equation 2.1"),
        ("b.html#sec-s", "Section 2.1"),
        ("b.html#sec-b", "Chapter 2"),
        ("b.html#exr-x", "Exercise 2.1"),
        ("b.html#part", "it"),
    ]


def test_a_page_with_citations_gets_its_references(quarto):
    bib = "@book{ann, author={Ann Ash}, title={Means}, year=1999, publisher={Press}}"
    typed = "# A\n\n@ann [p. 3] says so [see -@ann]."
    made = quarto(typed, settings="bibliography: r.bib", **{"r.bib": bib})
    assert made.text().startswith("Ash (1999, p. 3) says so (see 1999 ). References Ash")


def test_text_from_other_files_and_settings(quarto):
    a = """\
    ---
    title: The *$t$* test of $\\mu$
    abstract: In **short**.
    term: Spring
    ---

    {{< include _part.qmd >}}

    {{< var who.name >}}, {{< meta term >}}
    """
    made = quarto(a, **{"_part.qmd": "```{python}\n1\n```", "_variables.yml": "who: {name: Us}"})
    assert made.text() == "In short . ⟦1⟧ Us, Spring"
    assert made.course.lessons[0].title == "The t test of μ"
