"""Each construct of MyST and Quarto: as it is typed, as it reads, and a part of its HTML."""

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


MYST = [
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
    ("1--2 --- not --help", "1–2 — not --help", "<p>"),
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
]
QUARTO = [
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
]
