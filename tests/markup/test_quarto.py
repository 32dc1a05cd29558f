"""Quarto, and the Markdown of Pandoc."""

import pytest

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"
MULTILINE = """\
-----------------
 Name   What it
        is
------- ---------
 Mean   The usual
        average

 Mode   The peak
-----------------
"""
GRID = "+-----+-----+\n| a   | b   |\n+=====+=====+\n| - 1 | 2   |\n| - 3 |     |\n+-----+-----+"


@pytest.mark.parametrize(
    ("typed", "text", "markup"),
    [
        ("::: callout-note\nSo.\n:::", "Note So.", '"box note"'),
        (
            "::: {.callout-tip collapse=true}\n## Why\nSo.\n:::",
            "Why So.",
            '<details class="box tip',
        ),
        ("::: panel-tabset\n## A\n1\n\n## B\n2\n:::", "A 1 B 2", '<label for="tabs-1-1">B'),
        ("::: {.column-margin}\nSo.\n:::", "So.", '"box margin"'),
        ("Here [aside]{.aside}", "Here aside", '<span class="margin">'),
        ("![A *fit*](p.png){#fig-a width=50%}", "Figure 1.1: A fit", "width: 50%"),
        (
            "::: {#fig-a layout-ncol=2}\n![L](p.png){#fig-l}\n\n![R](p.png){#fig-r}\n\nBoth\n:::",
            "(a) L (b) R Figure 1.1: Both",
            "--columns: 2",
        ),
        (TABLE + "\n: Sizes {#tbl-a}", "Table 1.1: Sizes a b 1 2", 'id="tbl-a"'),
        (TABLE + ": Sizes {#tbl-a}", "Table 1.1: Sizes a b 1 2", 'id="tbl-a"'),
        ("Table: Sizes\n\n" + TABLE, "Sizes a b 1 2", "<figcaption"),
        ("| a | b |\n|--|--|--|\n| 1 | 2 |", "a b 1 2", "<td>2</td></tr>"),
        ("  n  sd\n---  ----\n 10  2 cm\n 20  1", "n sd 10 2 cm 20 1", "<td>2 cm</td></tr>"),
        ("---  ---\n1    2\n3    4\n---  ---", "1 2 3 4", "<table><tbody><tr><td>1</td>"),
        (MULTILINE, "Name What it is Mean The usual average Mode The peak", "<td>The peak</td>"),
        (GRID, "a b 1 3 2", "<li>3</li></ul></td>"),
        ("::: list-table\n- - a\n  - b\n- - 1\n  - 2\n:::", "a b 1 2", "<th>b</th>"),
        ("a. One\nb. Two", "One Two", '<ol type="a" start="1"><li>One</li><li>Two</li></ol>'),
        ("(iv) One\n\n(v) Two\n\nEnd", "One Two End", '<ol type="i" start="4">'),
        ("1. One\n   a) In\n   b) Also\n2. Two", "One In Also Two", "Also</li></ol></li><li>Two"),
        ("(@) One\n(@) Two\n\nThen\n\n(@) Three", "One Two Then Three", 'start="3"'),
        ("R. A. Fisher wrote\na. lot", "R. A. Fisher wrote a. lot", "<p>R."),
        ("| one\n| two", "one two", "one<br />two"),
        ("One^[A *note*.]", "One 1 A note . ↑", '<li id="note-1">'),
        ("::: {#thm-a}\n## Bayes\nTrue.\n:::", "Theorem 1.1 (Bayes) True.", '"box statement"'),
        ("::: proof\nClear.\n:::", "Proof Clear.", '"box proof"'),
        ("x^2^ H~2~O 1--2", "x 2 H 2 O 1–2", "<sub>2</sub>"),
        ("```{=html}\n<b>So</b>\n```", "So", "<b>So</b>"),
        ("```python\n1 / 0\n```", "1 / 0", '<pre class="listing"'),
        ("```{python}\n#| label: fig-a\n#| fig-cap: Line\n2\n```", "⟦2⟧ Figure 1.1: Line", "fig-a"),
        ("```{python}\n#| label: tbl-a\n#| tbl-cap: Rows\n2\n```", "Table 1.1: Rows ⟦2⟧", "tbl-a"),
        (
            "{{< video https://www.youtube.com/embed/abcdefghijk title=Talk >}}",
            "Video: Talk",
            'href="https://www.youtube.com/watch?v=abcdefghijk"',
        ),
        ("Ask @someone.", "Ask @someone.", "<p>"),
    ],
)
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
