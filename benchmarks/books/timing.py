"""Time a book of 100 chapters, cold and after one edit, beside Jupyter Book.

    python -m benchmarks.books.timing JUPYTER_BOOK [--mirror DIR] [--chapters 100]

JUPYTER_BOOK is the command of Jupyter Book 1, in an environment that has NumPy and matplotlib.
Both tools first build one other chapter, so that neither is timed while it sets itself up.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.table import duration, markdown

HEAD = """---
jupytext: {text_representation: {format_name: myst}}
kernelspec: {name: python3, display_name: Python 3}
---
# Chapter NUMBER

```{code-cell}
:tags: [remove-cell]
import numpy as np
rng = np.random.default_rng(NUMBER)
```
"""
SECTION = r"""
## Samples of SIZE

The mean $\bar x$ of SIZE draws lies near $\mu$, and its standard error is

$$ \frac{\sigma}{\sqrt{SIZE}} = \sqrt{\frac{1}{n^2} \sum_{i=1}^n \operatorname{Var} x_i}. $$

```{note}
A larger sample narrows the spread of the mean, and leaves that of the draws as it was.
```

```{code-cell}
means = rng.normal(size=(1000, SIZE)).mean(axis=1)
print(f"STAMP {means.std():.3f}")
```
"""
FIGURE = "\n```{code-cell}\nimport matplotlib.pyplot as plt\nplt.hist(means, bins=30);\n```\n"


def write_book(folder: Path, chapters: int) -> None:
    """Write a book that no cache has seen. A chapter has nine cells, and every fifth a figure."""
    folder.mkdir()
    text = HEAD + "".join(SECTION.replace("SIZE", str(2**power)) for power in range(1, 9))
    text = text.replace("STAMP", secrets.token_hex(4))
    for number in range(chapters):
        figure = "" if number % 5 else FIGURE
        (folder / f"c{number}.md").write_text(text.replace("NUMBER", str(number)) + figure)
    (folder / "index.md").write_text("# A book\n")
    (folder / "_toc.yml").write_text("{format: jb-book, root: index, chapters: [{glob: c*}]}\n")
    (folder / "_config.yml").write_text("execute: {execute_notebooks: cache, timeout: -1}\n")


def timed(command: list[str], folder: Path) -> list[str]:
    """Return the CPU time of a command with all that it starts, and its time on the clock."""
    before, started = os.times(), perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return [duration(cpu), duration(perf_counter() - started)]


def measure(command: list[str], chapters: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        first, book = Path(scratch, "first"), Path(scratch, "book")
        write_book(first, 1)
        timed(command, first)
        write_book(book, chapters)
        cold = timed(command, book)
        edited = book / f"c{chapters // 2}.md"
        edited.write_text(edited.read_text().replace("(1000, 2)", "(2000, 2)"))
        return cold + timed(command, book)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jupyter_book")
    parser.add_argument("--mirror", help="as for likelab build")
    parser.add_argument("--chapters", type=int, default=100)
    options = parser.parse_args()
    mirror = [f"--mirror={options.mirror}"] if options.mirror else []
    commands = {
        "Likelab": [sys.executable, "-m", "likelab", "build", *mirror],
        "Jupyter Book": [options.jupyter_book, "build", "--quiet", "."],
    }
    rows = [[name, *measure(command, options.chapters)] for name, command in commands.items()]
    print(markdown(["tool", "cold, CPU", "cold, clock", "one edit, CPU", "one edit, clock"], rows))


if __name__ == "__main__":
    main()
