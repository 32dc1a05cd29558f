"""Write the part of the reference for the names that a cell has without an import."""

import inspect
from collections.abc import Iterator

from likelab.course.generated.messages import escaped, heading
from pycore import prelude
from pycore.language import gettext
from pycore.plotting import pyplot

EXAMPLES = {
    "slider": 'n = slider("flips", 1, 50, value=10)\nprint("chance of no heads:", 0.5**n)',
    "choice": 'rule = choice("rule", [min, max, sum])\nprint(rule([3, 1, 4]))',
    "drag_points": (
        'xs, ys = drag_points("data", [1, 4, 8], [2, 7, 3], xlim=(0, 10), ylim=(0, 10))\n'
        'axhline(sum(ys) / len(ys), color="C1", label="mean");'
    ),
    "draw_guess": (
        "ns = range(1, 21)\n"
        'draw_guess("chance of a six", ns, [1 - (5 / 6) ** n for n in ns], ylim=(0, 1))\n'
        'xlabel("rolls of a die");'
    ),
    "read_table": (
        'with open("lamps.csv", "w") as file:\n'
        '    file.write("lamp,hours\\nA,120\\nB,\\nC,410\\n")\n\n'
        'table = read_table("lamps.csv")\n'
        'print(table["hours"])'
    ),
    "plot": (
        "xs = [i / 10 for i in range(31)]\n"
        'plot(xs, [x**2 for x in xs], label="square", xlabel="x", ylabel="y")\n'
        'plot([0, 3], [0, 9], "--", label="chord")'
    ),
    "scatter": 'scatter([1, 2, 3, 4], [2, 1, 4, 3], s=60, xlabel="x", ylabel="y")',
    "hist": 'hist([1, 2, 2, 3, 3, 3, 4], bins=[0.5, 1.5, 2.5, 3.5, 4.5], ylabel="count")',
    "boxplot": 'boxplot([[3, 4, 4, 5, 6, 12], [5, 7, 8, 8, 9]], tick_labels=["a", "b"])',
    "bar": 'bar(["sun", "cloud", "rain"], [6, 4, 3], ylabel="days")',
}
"""These come first, in this order."""


def prelude_reference() -> Iterator[str]:
    """Yield blocks of Markdown."""
    names = list(dict.fromkeys([*EXAMPLES, *sorted(prelude.__all__)]))
    yield heading(2, gettext("Controls and tables"), "controls-and-tables")
    yield escaped(gettext("These need no import. Nor does NumPy, which is `np`."))
    yield from (b for name in names if name not in (*pyplot.__all__, "np") for b in _entry(name))
    yield heading(2, gettext("Figures"), "figures")
    about = gettext(
        "These need no import, and take matplotlib's names and arguments. The calls of one run "
        "share a figure, until `figure()` or `show()`. A call that draws also takes `label=`, "
        "`alpha=`, `xlabel=`, `ylabel=` and `title=`."
    )
    yield escaped(about)
    yield from (block for name in names if name in pyplot.__all__ for block in _entry(name))


def _entry(name: str) -> Iterator[str]:
    function = getattr(prelude, name)
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    yield f"### `{name}`"
    yield f"`{name}{bare}`"
    yield (inspect.getdoc(function) or "").partition(">>>")[0]
    if name in EXAMPLES:
        yield f"```python id=builtin-{name}\n{EXAMPLES[name]}\n```"
