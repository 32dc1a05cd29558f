"""What a book hides is in no file of the site. Here the word QUOKKA stands for it."""

import gzip
import json
import re

import pytest
from support.courses import notebook, write_course

EVERYWHERE = [
    "<!-- QUOKKA\n\nQUOKKA -->",
    "A <!-- QUOKKA --> word",
    "<div>\n<!-- QUOKKA\n\n- QUOKKA -->\n</div>",
    '<div style="display: none">\n\nQUOKKA\n\n- ![QUOKKA](quokka.png)\n\n</div>',
    "A <span hidden>*QUOKKA*</span> word",
    "> <div hidden>\n>\n> QUOKKA",
    "[^unused]: QUOKKA",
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
    "```{ojs}\n//| echo: false\nQUOKKA\n```",
]
SPARE = notebook("# Spare", ("# QUOKKA", "remove-cell"), ("'QUOKKA'", "remove-input"))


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
