"""Notebooks, read as lessons and written for download."""

import base64
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support.courses import write_course

from likelab.course.load import load_course
from likelab.errors import BuildError
from likelab.pages.notebooks import notebook_of


def read(folder, *cells, **metadata):
    notebook = json.dumps(new_notebook(cells=list(cells), metadata=metadata))
    return load_course(write_course(folder, {"n.ipynb": notebook})).lessons[0]


def downloaded(lesson):
    """Return the last cell of a lesson's notebook, with each image's bytes for its name."""
    notebook = nbformat.reads(notebook_of(lesson).decode(), 4)
    nbformat.validate(notebook)
    cell = notebook.cells[-1]
    source = cell.source
    for name, forms in cell.get("attachments", {}).items():
        [(kind, data)] = forms.items()
        source = source.replace(f"attachment:{name}", f"{kind}:{base64.b64decode(data).decode()}")
    return source


def test_a_notebook_in_another_language_is_refused(tmp_path):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    with pytest.raises(BuildError, match="This notebook is in R"):
        read(tmp_path, new_code_cell("x <- 1"), kernelspec=kernel)


def test_an_attached_image_is_in_the_download(tmp_path):
    attachments = {"my plot.png": {"image/png": base64.b64encode(b"PIXELS").decode()}}
    cell = new_markdown_cell("![Fit](attachment:my plot.png)", attachments=attachments)
    assert downloaded(read(tmp_path, cell)) == "![Fit](image/png:PIXELS)"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('![a](<p q.JPG> "Title")', "![a](image/jpeg:PIXELS)"),
        ("![a][p]\n\n[p]: p%20q.JPG", "![a](image/jpeg:PIXELS)"),
        ('<img src="p q.JPG" width=9>', '<img src="image/jpeg:PIXELS" width=9>'),
        ("[![a](p%20q.JPG)](b.md)", "![a](image/jpeg:PIXELS)"),
        ("See [*b*](b.md), [it](#a) and `[it](#a)`.", "See *b*, it and `[it](#a)`."),
        ("> [two\n> lines](b.md)", "> two\n> lines"),
        ('<a href="b.md">b</a>', "<a>b</a>"),
        ("[far][x]\n\n[x]: https://example.org/", "[far](<https://example.org/>)"),
    ],
)
def test_a_download_needs_nothing_beside_it(tmp_path, text, written):
    write_course(tmp_path, {"a.md": f"# A\n\n{text}\n", "b.md": "", "p q.JPG": "PIXELS"})
    assert downloaded(load_course(tmp_path).lessons[0]) == written


def test_a_cell_that_is_indented_as_a_whole_runs_as_in_jupyter(tmp_path):
    [example] = read(tmp_path, new_code_cell(" if True:\n     x = 1")).examples
    assert example.code == "if True:\n    x = 1"
