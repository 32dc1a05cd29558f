"""TeX as people write it."""

import re

import pytest
from support.courses import notebook, write_course


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"So \(x_1\) and \\(y\\) and \[ z \]", "So «x_1» and «y» and «z»"),
        (r"It costs \\$40, or \$50, for $n$", "It costs $40, or $50, for «n»"),
        ("From $5 to $6", "From $5 to $6"),
        (r"3$\times$3 \[1\]", r"3«\times»3 [1]"),
        ("$a_1 * b_2 * c$ `$x$`", "«a_1 * b_2 * c» $x$"),
        ("So $$a\n- b\n$$ holds", "So «a - b» holds"),
        (r"$\text{if $x$}$", r"«\text{if $x$}»"),
        ("| p | q |\n|-|-|\n| $P(A|B)$ | $|x|$ |", "p q «P(A|B)» «|x|»"),
        ("| p | q |\n|-|-|\n| $5 | $6 |", "p q $5 $6"),
        ("| p || q |\n|---||---|\n| $x$ || 1 |", "p q «x» 1"),
        ("<details>\n\nOpen[^n]\n\n[^n]: $x$", "Open 1 «x» ↑"),
        ("<center>$x$</center>", "«x»"),
    ],
)
def test_where_formulas_are(book, typed, text):
    assert book({"a.ipynb": notebook(f"# A\n\n{typed}")}).text() == text


def test_labelled_lines_are_numbered_as_latex_does(book):
    typed = r"""# A
\begin{align} a \label{one} \\ b \nonumber \\ c \\ d \label{three} \end{align}

See \eqref{three}, $\ref{one}$ and $x = \eqref{one}$."""
    made = book({"a.ipynb": notebook(typed)})
    assert re.findall(r"(\w)\s+\\tag\{(\d)", made.html["a"]) == [("a", "1"), ("c", "2"), ("d", "3")]
    assert made.links() == [("#three", "(3)"), ("#one", "1")]
    assert r"«x = \text{(1)}»" in made.html["a"]


def test_katex_sets_what_mathjax_would(builder, tmp_path, capsys):
    formulas = [
        r"$\E{X} \argmin_x \R \half$",
        r"\begin{eqnarray} a &=& b \label{e} \\ &\le& c \end{eqnarray}",
        r"\begin{multline*} a \\ b \end{multline*}",
        r"$\mbox{per_cent %} \mathbbm{1} \\# x_\hat{y}$",
        r"$$ a &= b \\ &= c $$",
        r"$\begin{align} a &= b \end{align}$",
    ]
    macros = r"""# A
$\newcommand{\E}[1]{\mathbb{E}[#1]} \DeclareMathOperator*{\argmin}{least} \newcommand{\R}{Q}$
$$\def\half{\frac12}$$"""
    cells = notebook(macros, "1", *(f"# B\n\n{formula}" for formula in [*formulas, r"$\oops$"]))
    page = builder.build(write_course(tmp_path, {"a.ipynb": cells})).files["a.html"].decode()
    assert page.count('class="katex"') == len(formulas)
    assert ">least<" in page and "<mi>Q</mi>" in page
    assert re.findall('<code class="tex">(.*?)<', page) == [r"\oops"]
    assert capsys.readouterr().out.count("not valid TeX") == 1


def test_the_prose_quotes_what_cells_work_out(builder, tmp_path, capsys):
    a = """
    # A
    ```{code-cell}
    import numpy as np
    from IPython.display import Markdown
    from myst_nb import glue
    n = 2
    glue("third", np.float64(1 / 3), display=False)
    ```
    Twice is {eval}`n * 2`.
    ```{code-cell}
    :label: shown
    n = 5
    print("five")
    ```
    Then {eval}`np.int64(n * 2)`. It is {eval}`Markdown("*odd*")`.
    """
    b = "# B\nAbout {glue:text}`third:.2f`. {glue}`lost`\n```{embed} #shown\n```"
    site = builder.build(write_course(tmp_path, {"a.md": a, "b.md": b})).files
    assert b"Twice is 4." in site["a.html"] and b"Then 10." in site["a.html"]
    assert b"It is <em>odd</em>." in site["a.html"]
    assert b"About 0.33." in site["b.html"] and b"five" in site["b.html"]
    assert "No cell gives a value for lost." in capsys.readouterr().out
