"""MyST, with sphinx-design, sphinx-exercise and sphinx-proof."""

import pytest
from support.courses import notebook

BIB = """@book{ann, author={Ash, Ann and Birch, Bo}, title={On {M}eans}, year=1999, publisher={P}}
@article{unused, author={Cedar, Cy}, title={Spare}, year=2001, journal={J}}"""


@pytest.mark.parametrize(
    ("typed", "text", "markup"),
    [
        ("```{note}\nBe *calm*.\n```", "Note Be calm .", '"box note"'),
        (":::{warning} Mind the gap.\n:::", "Warning Mind the gap.", '"box warning"'),
        (":::{tip} A title\nBody.\n:::", "A title Body.", '<p class="title">A title'),
        (
            "```{admonition} Why\n:class: dropdown tip\nSo.\n```",
            "Why So.",
            '<details class="box tip',
        ),
        ("```{dropdown} More\n:open:\nSo.\n```", "More So.", 'open=""'),
        ("```{toggle}\nSo.\n```", "Details So.", "<summary"),
        ("```{margin} Aside\nSo.\n```", "Aside So.", '"box margin"'),
        (
            "::::{tab-set}\n:::{tab-item} A\n1\n:::\n:::{tab-item} B\n:selected:\n2\n:::\n::::",
            "A 1 B 2",
            'id="tabs-1-1" checked',
        ),
        (
            "::::{grid} 1 3\n:::{grid-item-card} T\nHead\n^^^\nBody\n+++\nFoot\n:::\n::::",
            "T Head Body Foot",
            "--columns: 3",
        ),
        (
            "```{figure} p.png\n---\nwidth: 50%\nalt: Dots\n---\nA *fit*.\n```",
            "Figure 1.1: A fit .",
            'alt="Dots" style="width: 50%"',
        ),
        ("```{figure} p.*\n:height:30px\n```", "", "max-height: 30px"),
        (
            ":::{figure}\n:label: f\n![Left](p.png)\n![Right](p.png)\n\nBoth.\n:::",
            "(a) Left (b) Right Figure 1.1: Both.",
            'id="f-b"',
        ),
        (
            "```{list-table} Sizes\n:header-rows: 1\n* - n\n  - sd\n* - 4\n  - 2\n```",
            "Table 1.1: Sizes n sd 4 2",
            "<th>sd</th></tr></thead>",
        ),
        ('```{csv-table}\n:header: a, b\n"1, 2", 3\n```', "a b 1, 2 3", "<td>1, 2</td>"),
        ("One[^n].\n\n[^n]: A *note*.", "One 1 . A note . ↑", '<li id="note-1">'),
        ("```{prf:theorem} Bayes\nTrue.\n```", "Theorem 1.1 (Bayes) True.", '"box statement"'),
        ("```{proof:lemma}\n:nonumber:\nTrue.\n```", "Lemma True.", '"box statement"'),
        ("```{prf:proof}\nClear.\n```", "Proof Clear.", '"box proof"'),
        ("```{epigraph}\nWords.\n\n-- Anon\n```", "Words. — Anon", "<blockquote>"),
        ("```{line-block}\none\ntwo\n```", "one two", "one<br />two"),
        ("Term\n: Meaning", "Term Meaning", "<dd>Meaning</dd>"),
        ("H{sub}`2`O {abbr}`SD (spread)`", "H 2 O SD", '<abbr title="spread">'),
        ("```{math}\na\n\nb\n```", r"«a \\ b»", "«"),
        ("```python\n1 / 0\n```", "1 / 0", '<pre class="listing"'),
        ("```{code-cell} ipython3\n:tags: [x]\n\n1 + 1\n```", "⟦1 + 1⟧", "⟦"),
        (
            "```{code-cell}\n---\nmystnb:\n  figure: {caption: Line, name: f}\n---\n2\n```",
            "⟦2⟧ Figure 1.1: Line",
            'id="f"',
        ),
        (
            "```{youtube} abcdefghijk\n```",
            "Video: youtu.be/abcdefghijk",
            'href="https://youtu.be/abcdefghijk"',
        ),
    ],
)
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
