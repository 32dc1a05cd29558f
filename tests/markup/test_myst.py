"""MyST, with sphinx-design, sphinx-exercise and sphinx-proof."""

import pytest
from support.constructs import MYST
from support.courses import notebook

BIB = """@book{ann, author={Ash, Ann and Birch, Bo}, title={On {M}eans}, year=1999, publisher={P}}
@article{unused, author={Cedar, Cy}, title={Spare}, year=2001, journal={J}}"""


@pytest.mark.parametrize(("typed", "text", "markup"), MYST)
def test_what_a_construct_shows(myst, typed, text, markup):
    made = myst(f"# A\n\n{typed}\n", **{"p.png": b"dots"})
    assert (made.text(), made.faults, made.course.notes) == (text, [], [])
    assert markup in made.html["a"]


def test_references_within_and_between_chapters(myst):
    a = """
    # A
    {numref}`f` {numref}`Fig. %s <f>` {ref}`f` {eq}`e` {ref}`s` {numref}`s` {doc}`b` [](b.md)
    {prf:ref}`t` {proof:ref}`t` [](#t) [{name}](#t) @f {term}`prior` {term}`priors <prior>`
    {eq}`own`

    $$ y $$ (own)
    """
    b = """
    # Second

    (s)=
    ## Part

    ```{figure} p.png
    :name: f
    Dots
    ```
    ```{math}
    :label: e
    x
    ```
    ```{prf:theorem} Bayes
    :label: t
    ```
    ```{glossary}
    Prior
      What came before.
    ```
    """
    made = myst(a, b, **{"p.png": b""})
    assert made.links() == [
        *(("b.html#f", words) for words in ("Figure 2.1", "Fig. 2.1", "Dots")),
        ("b.html#e", "(2.1)"),
        *(("b.html#s", words) for words in ("Part", "Section 2.1")),
        *[("b.html", "Second")] * 2,
        *[("b.html#t", "Theorem 2.1")] * 3,
        ("b.html#t", "Bayes"),
        ("b.html#f", "Figure 2.1"),
        *(("b.html#term-Prior", words) for words in ("prior", "priors")),
        ("#own", "(1.1)"),
    ]
    assert r"\tag{2.1}" in made.html["b"] and not made.faults


def test_a_solution_names_its_exercise_and_may_span_a_notebooks_cells(book):
    cells = notebook(
        "# A\n```{exercise} Sum\n:label: e\nAdd.\n```\n"
        "```{solution-start} e\n:class: dropdown\n```",
        "1 + 1",
        "# <!-- -->\n```{solution-end}\n```\nAfter.",
    )
    made = book({"a.ipynb": cells})
    assert made.text() == "Exercise 1.1 (Sum) Add. Solution to Exercise 1.1 ⟦1 + 1⟧ After."
    assert made.html["a"].endswith("</details><p>After.</p>")


def test_citations_lead_to_a_list_of_the_works_that_are_cited(myst):
    files = {"_config.yml": "bibtex_bibfiles: [r.bib]", "r.bib": BIB}
    made = myst("# A\n{cite}`ann` {cite:t}`ann` [@ann, p. 3]", "```{bibliography}\n```", **files)
    assert made.text() == (
        "( Ash and Birch, 1999 ) Ash and Birch (1999) ( Ash and Birch, 1999 , p. 3)"
    )
    assert {href for href, _ in made.links()} == {"b.html#cite-ann"}
    assert "On Means" in made.text("b") and "Spare" not in made.text("b")


def test_text_from_other_files_and_settings(myst):
    a = """
    # A
    {{ who }}

    ```{include} _part.md
    :start-after: BEGIN
    ```
    ```{literalinclude} m.py
    :pyobject: f
    ```
    ```{include} _cells.ipynb
    ```
    """
    files = {
        "_config.yml": "parse: {myst_substitutions: {who: '**Us**'}}",
        "_part.md": "Before\nBEGIN\nAfter",
        "m.py": "x = 1\ndef f(): pass\ny = 2\n",
        "_cells.ipynb": notebook("# Cells", "3", ("# No", "remove-cell")),
    }
    assert myst(a, **files).text() == "Us After def f (): pass Cells ⟦3⟧"


@pytest.mark.parametrize(
    ("typed", "told", "text"),
    [
        ("{ref}`gone`", "Nothing in the book has the label gone.", "gone"),
        ("[words](gone.md)", "The link to gone.md leads to no lesson.", "words"),
        ("![Dots](gone.png)", "There is no file gone.png.", "Missing picture: Dots"),
        ("{cite}`gone`", "No work or label has the key gone.", "gone"),
        ("```{include} gone.md\n```", "There is no file gone.md to include.", ""),
        ("```{include} ../x.md\n```", "../x.md is hidden or outside the book, so is left out.", ""),
        ("```{include} a.md\n```", "a.md includes itself.", "A"),
    ],
)
def test_what_leads_nowhere_is_told_and_left_as_text(myst, typed, told, text):
    made = myst(f"# A\n\n{typed}\n")
    assert (made.faults, made.text(), made.links()) == ([told], text, [])


def test_an_unknown_directive_shows_its_content_and_is_listed_once(myst):
    typed = "# T\n```{quiz} First\n:points: 2\nSome *words*.\n```"
    made = myst(typed, typed)
    assert made.text() == "First Some words ."
    assert "".join(made.course.notes).count("{quiz}") == 1


def test_markdown_below_a_line_that_is_one_inline_tag_is_read(myst):
    book = myst('<!--INFO-->\n<br clear="all">\nFrom [the *next* chapter](b.md).')
    assert book.links() == [("b.html", "the next chapter")]
