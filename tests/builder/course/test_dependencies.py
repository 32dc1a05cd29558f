"""Which packages a course gets without listing them."""

import pytest
from support.courses import notebook, write_course

from likelab.course.files.dependencies import declared_in, imports_of
from likelab.course.load import load_course
from likelab.runtime.packages import providers

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("code", "files", "expected"),
    [
        ("import os, numpy as np, sklearn.svm\nfrom PIL import Image", {}, "pillow scikit-learn"),
        ("def f():\n    import sympy", {}, "sympy"),
        ("%pylab inline", {}, "matplotlib"),
        ("import utils", {"utils.py": "import scipy"}, "scipy"),
        ("import sympy", {"sympy.py": ""}, ""),
        ("import pandas\n# import scipy\n'from rich to poor'", {}, "pandas"),
        ("import pandas\ntable.style", {}, "jinja2 pandas"),
        ("import IPython.display, ipywidgets", {}, ""),
        ("import seaborn", {"requirements.txt": "seaborn==0.7"}, "seaborn==0.13.2"),
        ("%pip install my_tool\nimport my_tool", {}, ""),
        ("import my_tool", {"requirements.txt": "-e .\nMy-Tool>=2  # Ours.\nunused"}, "My-Tool>=2"),
        ("import a, b", {"environment.yml": "dependencies: [a, {pip: [b]}]"}, "b"),
        ("import a", {"pyproject.toml": "[project]\ndependencies = ['a[x]']"}, "a[x]"),
        ("import a", {"requirements.txt": "a @ https://a.test/a.whl"}, ""),
    ],
)
def test_an_import_brings_a_package_only_if_that_is_beyond_doubt(tmp_path, code, files, expected):
    course = load_course(write_course(tmp_path, files | {"a.ipynb": notebook(code)}))
    assert providers(imports_of(course), declared_in(course)) == expected.split()


def test_a_folder_of_a_repository_has_what_the_repository_declares(tmp_path):
    files = {"requirements.txt": "my-tool", "lessons/a.ipynb": notebook("import my_tool")}
    course = load_course(write_course(tmp_path, files) / "lessons")
    assert "my-tool" not in declared_in(course)
    (tmp_path / ".git").mkdir()
    assert "my-tool" in declared_in(course)
