"""Programs from the reference material, each with what it prints on a desktop."""

import re

import pytest


def cases(path):
    for case in re.split(r"(?m)^#: ", path.read_text("utf-8"))[1:]:
        title, _, code = case.partition("\n")
        yield title, code, "".join(re.findall(r"(?m)^#> (.*\n)", code))


@pytest.mark.parametrize(
    ("build", "name"),
    [
        ("full_python", "with-packages.txt"),
        ("full_python", "without-packages.txt"),
        ("python", "without-packages.txt"),
    ],
)
@pytest.mark.slow
def test_cases_print_what_a_desktop_does(request, shared, build, name):
    pyodide = request.getfixturevalue(build)
    expected, printed = {}, {}
    for title, code, output in cases(shared / "cases" / name):
        result = pyodide.run(code)
        expected[title], printed[title] = output, result.error or result.text
    assert expected
    assert printed == expected
