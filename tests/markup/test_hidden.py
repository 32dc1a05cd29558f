"""What a book hides is in no file of the site. Here the word QUOKKA stands for it."""

import gzip
import json
import re

import pytest
from support.courses import notebook, write_course

from likelab.course.notebooks.ipynb import without_removed
from likelab.errors import BuildError

EVERYWHERE = [
    "<!-- QUOKKA\n\nQUOKKA -->",
    "A <!-- QUOKKA --> word",
    "<div>\n<!-- QUOKKA\n\n- QUOKKA -->\n</div>",
    '<div style="display: none">\n\nQUOKKA\n\n- ![QUOKKA](quokka.png)\n\n</div>',
    "A <span hidden>*QUOKKA*</span> word",
    "> <div hidden>\n>\n> QUOKKA",
    "[^unused]: QUOKKA",
    '<div class="content-hidden">QUOKKA</div>',
]
MYST = [
    "% QUOKKA",
    "```{only} teacher\nQUOKKA[^s] ![](quokka.png)\n```\n\n[^s]: QUOKKA",
    "````{only} latex or not html\n```{code-cell}\nprint('QUOKKA')\n```\n````",
    "```{exercise} QUOKKA\n:hidden:\nQUOKKA\n```",
    "```{solution} x\nQUOKKA\n```",
    "```{solution-start} x\n```\n```{code-cell}\nprint('QUOKKA')\n```\n```{solution-end}\n```",
    "```{note}\n:class: hidden\nQUOKKA\n```",
    ":::{div} sd-d-none\nQUOKKA\n:::",
    "```{unheard-of}\n:tags: [remove-cell]\nQUOKKA\n```",
    "```{todo}\nQUOKKA\n```",
    "```{raw} latex\nQUOKKA\n```",
    '+++ {"tags": ["remove-cell"]}\n\nQUOKKA\n\n+++',
    "{.hidden}\nQUOKKA",
    "{.hidden}\n```{note}\nQUOKKA\n```",
    ":::{figure} p.png\n{.hidden}\nQUOKKA\n:::",
    "{.hidden}\n## QUOKKA\n\nQUOKKA\n\n### QUOKKA\n\n## Next",
    "A [QUOKKA]{.hidden} word",
    "```{glossary}\n% QUOKKA\nTerm <span hidden>QUOKKA</span>\n  Meaning\n```",
    "::::{grid}\n```{solution-start} x\n```\nQUOKKA\n```{solution-end}\n```\n::::",
    "```{eval-rst}\n.. only:: teacher\n\n   QUOKKA\n\n.. QUOKKA\n   QUOKKA\n\nWords\n```",
    "```{code-cell}\n:tags: [remove_cell]\n:caption: QUOKKA\nprint('QUOKKA')\n```",
    "```{code-cell}\n:class: hidden\nprint('QUOKKA')\n```",
    "```{code-cell}\n:tags: [remove-output]\nprint('AKKOUQ'[::-1])\n```",
    "```{code-cell}\n:tags: [remove-input]\nprint(1)  # QUOKKA\n```",
    "```{code-cell}\nprint('QUOKKA')\n:tags: [remove-cell]\n```",
    "```{code-block} python\n:tags: [remove-input]\nQUOKKA\n```",
    '+++ {"tags": ["remove-input"]}\n\nQUOKKA\n\n+++',
    "```{code-cell}\n### BEGIN SOLUTION\nprint('QUOKKA')\n### END SOLUTION\n```",
]
QUARTO = [
    "::: content-hidden\nQUOKKA ![](quokka.png)\n\n::: callout-note\nQUOKKA\n:::\nQUOKKA\n:::",
    "::: {.content-visible when-profile=teacher}\n```{python}\nprint('QUOKKA')\n```\n:::",
    '::: {.content-visible when-format="pdf"}\nQUOKKA\n:::',
    "::: {.content-hidden unless-meta=solutions}\nQUOKKA\n:::",
    "::: {.content-hidden when-profile=student}\nQUOKKA\n:::",
    '::: {style="display:none"}\nQUOKKA `{python} "QUOKKA"`\n:::',
    "::: notes\nQUOKKA\n:::",
    "## QUOKKA {#sec-QUOKKA .hidden}\n\nQUOKKA\n\n## Next",
    "::: panel-tabset\n## Task\n\n## QUOKKA {.content-hidden}\n\nQUOKKA\n:::",
    "A [QUOKKA]{.content-hidden} `QUOKKA`{.hidden} [QUOKKA](b.qmd){.hidden} word",
    "A ![QUOKKA](quokka.png){.content-visible when-format=pdf} word",
    "![A [QUOKKA]{.hidden}](p.png)",
    "A word <!-- QUOKKA\n\n## QUOKKA\n\n```{python}\nprint('QUOKKA')\n```\n--> more",
    "::: {layout-ncol=2}\n<div hidden>\n\nQUOKKA\n\n</div>\n:::",
    "```{=latex}\nQUOKKA\n```",
    "\\begin{solution}\nQUOKKA\n\nQUOKKA\n\\end{solution}",
    "```{.python .content-hidden}\nQUOKKA\n```",
    "```{python}\n#| include: false\n#| fig-cap: QUOKKA: not YAML\nprint('QUOKKA')\n```",
    "```{python}\n#| output: false\n#| fig-cap: QUOKKA\nprint('AKKOUQ'[::-1])\n```",
    "```{python}\n#| echo: false\nprint(1)  # QUOKKA\n```",
    "```{python}\n#| hide\nprint('QUOKKA')\n```",
    "```{python}\n# The answer\n#| include: false\nprint('QUOKKA')\n```",
    "```{python}\n#|echo:false\nprint(1)  # QUOKKA\n```",
    "::: .content-hidden\nQUOKKA\n:::",
    "::: {content-visible when-profile=teacher}\nQUOKKA\n:::",
    '<div class="content-visible" when-profile="teacher">\n\nQUOKKA\n\n</div>',
    "```{ojs}\n//| echo: false\nQUOKKA\n```",
]
SPARE = notebook("# Spare", ("# QUOKKA", "remove-cell"), ("'QUOKKA'", "remove-input"))


def graded():
    """Return a teacher's notebook for nbgrader, with the outputs of a run."""
    read = json.loads(
        notebook(
            "# T",
            "def f(x):\n    ### BEGIN SOLUTION\n    return 'QUOKKA'\n    ### END SOLUTION",
            "assert f(1)\n### BEGIN HIDDEN TESTS\nassert f(2) == 'QUOKKA'\n### END HIDDEN TESTS",
            "# Why?\n=== BEGIN MARK SCHEME ===\nQUOKKA\n=== END MARK SCHEME ===",
            "# QUOKKA",
            "y = 'QUOKKA'",
            "print(y)",
            "z = 1\n### BEGIN SOLUTION\nz = 'QUOKKA'",
            "# KEPT",
            "6 * 7",
        )
    )
    for cell in read["cells"][4:6]:
        cell["metadata"]["nbgrader"] = {"solution": True}
    read["cells"][6]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "QUOKKA"}]
    return json.dumps(read)


def chapters(snippets, suffix):
    """Give each snippet a chapter, with prose and a cell after it that must survive."""
    cell = "{python}" if suffix == "qmd" else "{code-cell}"
    return {
        f"c{n}.{suffix}": f"# Title\n\n{typed}\n\nKEPT\n\n```{cell}\n6 * 7\n```\n"
        for n, typed in enumerate(EVERYWHERE + snippets)
    }


def myst_book():
    toc = "format: jb-book\nroot: c0\nchapters: [glob: c*]"
    files = {"_toc.yml": toc, "_config.yml": "sphinx: {config: {hide_solutions: true}}"}
    return chapters(MYST, "md") | files


def quarto_book():
    project = "project: {type: website}\nprofile: {default: student}\nformat: revealjs"
    return chapters(QUARTO, "qmd") | {"_quarto.yml": project}


def notebooks():
    after = ("# KEPT", "6 * 7")
    files = {f"c{n}.ipynb": notebook(f"# T\n\n{t}", *after) for n, t in enumerate(EVERYWHERE)}
    return files | {
        "c-tags.ipynb": notebook(
            "# T", ("# QUOKKA", "remove-cell"), ("'QUOKKA'", "hidden"), *after
        ),
        "c-link.ipynb": notebook("# T\n[Get it](more/spare.ipynb)", *after),
        "c-run.ipynb": notebook("# T", "%run _used.ipynb", *after),
        "c-graded.ipynb": graded(),
        "c-offer.ipynb": notebook("# T\n[Get it](more/graded.ipynb)", *after),
        "more/graded.ipynb": graded(),
        "more/spare.ipynb": SPARE,
        "_used.ipynb": notebook(("# QUOKKA", "remove-cell"), "x = 1"),
    }


@pytest.mark.parametrize("make", [myst_book, quarto_book, notebooks])
def test_nothing_hidden_is_in_any_file(builder, tmp_path, make):
    files = make() | {"p.png": b"dots", "quokka.png": b"QUOKKA"}
    site = builder.build(write_course(tmp_path, files)).files
    plain = {name: gzip.decompress(d) if d[:2] == b"\x1f\x8b" else d for name, d in site.items()}
    own = {n: d for n, d in plain.items() if re.search(r"\.(html|ipynb|png|json|pf_\w+)$", n)}
    assert [name for name, data in own.items() if b"quokka" in data.lower()] == []
    assert [name for name, data in plain.items() if b"QUOKKA" in data] == []
    for name in (name.partition(".")[0] for name in files if name.startswith("c")):
        assert b"KEPT" in site[f"{name}.html"] and b">42\n" in site[f"{name}.html"], name
    assert any(b"KEPT" in data for name, data in own.items() if name.startswith("pagefind/"))
    downloads = [json.loads(data) for name, data in own.items() if name.endswith("lesson.ipynb")]
    assert downloads and all("KEPT" in str(each) for each in downloads)


def test_a_hidden_block_keeps_its_macros_and_what_later_cells_need(quarto):
    a = """
    ::: hidden
    $$ \\newcommand{\\E}{E} x = 42 $$

    ```{python}
    n = 3
    ```
    ```{python}
    #| tags: [skip-execution]
    n = 1 / 0
    ```
    :::

    ```{python}
    n
    ```
    """
    assert quarto(a).text() == r"«\newcommand{\E}{E}»⟦n = 3⟧⟦n⟧"


def test_what_shows_on_a_wide_screen_is_not_hidden(quarto):
    assert quarto("::: {.d-none .d-md-block}\nWide\n:::").text() == "Wide"


def test_nbgraders_solutions_become_blanks_and_cells_below_them_may_fail(book):
    read = book({"a.ipynb": graded()})
    blank = "# YOUR CODE HERE\nraise NotImplementedError()"
    assert [example.code for example in read.course.lessons[0].examples] == [
        "def f(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
        *("assert f(1)", blank, "print(y)", f"z = 1\n{blank}", "6 * 7"),
    ]
    assert "Why? YOUR ANSWER HERE" in read.text()


def for_otter():
    """Return a teacher's notebook for Otter Assign."""
    solution = (
        "def f(x):\n    y, z = x, 'QUOKKA' # SOLUTION\n    print(x == 'QUOKKA') #SOLUTION\n"
        "    w = 'QUOKKA' # SOLUTION NO PROMPT\n    # SOLUTION\n    return y"
    )
    cells = [
        ("raw", "# ASSIGNMENT CONFIG\ngenerate: {token: QUOKKA}"),
        ("code", "# IGNORE\nprint('QUOKKA')"),
        ("raw", "# BEGIN QUESTION\nname: q1"),
        ("markdown", "Why?"),
        ("raw", "# BEGIN SOLUTION"),
        ("markdown", "QUOKKA"),
        ("code", solution),
        ("raw", "# END SOLUTION"),
        ("markdown", "```otter\n# begin tests\n```"),
        ("code", "# HIDDEN\nf(1) == 'QUOKKA'"),
        ("markdown", "```otter\n# end tests\n```"),
        ("raw", "# END QUESTION"),
        ("code", "6 * 7"),
    ]
    read = json.loads(notebook(*(source for _, source in cells)))
    for cell, (kind, _) in zip(read["cells"], cells, strict=True):
        cell["cell_type"] = kind
    read["cells"][6]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "QUOKKA"}]
    return json.dumps(read)


def test_otters_solutions_become_blanks_and_its_tests_are_left_out(book):
    read = book({"a.ipynb": for_otter()})
    assert [example.code for example in read.course.lessons[0].examples] == [
        "def f(x):\n    y, z = ...\n    ...\n\n    # SOLUTION\n    return y",
        "6 * 7",
    ]
    assert "Why?" in read.text() and "QUOKKA" not in read.text()


def test_a_download_of_a_notebook_for_otter_is_the_students_version():
    published = without_removed(for_otter().encode(), keep_code=True)
    assert b"QUOKKA" not in published and len(json.loads(published)["cells"]) == 3


def test_a_notebook_that_nbgrader_has_released_keeps_its_scaffolding(book):
    code = "def f(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    read = json.loads(notebook("import math", code, "f(1)"))
    read["cells"][1]["metadata"]["nbgrader"] = {"solution": True, "checksum": "0"}
    examples = book({"a.ipynb": json.dumps(read)}).course.lessons[0].examples
    assert examples[1].code == code
    assert [example.raises for example in examples] == [False, True, True]


@pytest.mark.parametrize(
    ("name", "typed", "mark"),
    [
        ("myst", "The answer\n{.hidden}", "{.hidden}"),
        ("myst", "## The answer {.hidden}", "{.hidden}"),
        ("myst", "```{note}\nThe answer\n\n:hidden:\n```", ":hidden:"),
        ("myst", "```{note}\nThe answer\n:class: tip hidden\n```", ":class: tip hidden"),
        ("myst", "::: {.content-hidden}\nThe answer\n:::", "{content-hidden}"),
        ("myst", "```python\n:tags: [remove-cell]\nanswer\n```", ":tags: [remove-cell]"),
        ("myst", "### BEGIN SOLUTION\nThe answer\n### END SOLUTION", "BEGIN SOLUTION"),
        ("myst", "```{code-cell}\n# BEGN SOLUTION\n1\n# END SOLUTION\n```", "END SOLUTION"),
        ("quarto", "The answer {.content-hidden}", "{.content-hidden}"),
        ("quarto", "::: {.content-hidden} The answer\n:::", "::: {.content-hidden}"),
        ("quarto", "```{only} teacher\nThe answer\n```", "{only}"),
        ("quarto", "```python\n#| include: false\nanswer\n```", "#| include: false"),
        ("book", "::: {.hidden}\nThe answer\n:::", "::: {.hidden}"),
        ("book", "```python\n### BEGIN SOLUTION\n1\n```", "### BEGIN SOLUTION"),
    ],
)
def test_a_mark_that_would_hide_nothing_stops_the_build(request, name, typed, mark):
    typed = f"# A\n\n{typed}\n"
    with pytest.raises(BuildError, match=rf"a\.q?md:\d: {re.escape(mark)}"):
        request.getfixturevalue(name)({"a.md": typed} if name == "book" else typed)


def test_words_about_hiding_are_not_marks(quarto):
    a = """
    Write `{.hidden}` for {layer.hidden}.

    ::: {.callout-note title="A hidden layer" #hidden-one}
    Seen
    :::

    ```text
    #| include: false
    ```
    """
    assert re.search("{.hidden}.*{layer.hidden}.*Seen.*include: false", quarto(a).text())
