"""The kernel in real Pyodide: isolation, and imports on demand."""

import pytest

from likelab.builder import open_builder


@pytest.mark.parametrize(
    ("meddling", "probe"),
    [
        ("leak = 1", "'leak' in globals()"),
        ("import math; math.pi = 3", "import math; math.pi"),
        ("import sys, io; sys.stdout = io.StringIO()", "print(1)"),
        ("import sys; sys.stdout.close()", "print(1)"),
        ("import os; os.close(1)", "print(1)"),
        ("import builtins; builtins.len = None", "len('ab')"),
        ("import json; json.dumps = json.load = None", "plot([1, 2]); 1"),
        ("import random; random.seed(5)", "import random; random.random()"),
        ("import random; random.Random.gauss = None", "import random; random.Random(1).gauss()"),
        ("np.set_printoptions(precision=1); np.seterr('raise')", "np.ones(2) / 3, np.geterr()"),
        ("np.random.seed(5)", "np.random.rand()"),
        ("import decimal; decimal.getcontext().prec = 2", "import decimal; decimal.Decimal(1) / 3"),
        ("import sys; sys.setrecursionlimit(60)", "import sys; sys.getrecursionlimit()"),
        ("import os; os.mkdir('a'); os.chdir('a')", "import os; os.getcwd(), os.listdir()"),
        ("open('/tmp/a', 'w')", "import os; os.listdir('/tmp')"),
        (
            "import os, string; os.remove(string.__file__)",
            "import os, string; os.path.exists(string.__file__)",
        ),
        ("import sys; sys.modules.clear()", "import fractions; fractions.Fraction(2, 4)"),
    ],
)
def test_no_run_leaks_into_the_next(python, meddling, probe):
    before = python.run(probe)
    python.run(meddling)
    assert before.status == "done" and before.text
    assert python.run(probe).text == before.text


def test_the_whole_standard_library_imports_as_in_stock_pyodide(python, tmp_path):
    survey = """
import importlib, pkgutil, sys, warnings
warnings.simplefilter("ignore")
good = []
for name in sorted(sys.stdlib_module_names - {"this", "antigravity"}):
    try:
        importlib.import_module(name)
        good.append(name)
    except Exception:
        pass
"""
    with python.node() as node:
        source = survey + "open('good.txt', 'w').write(' '.join(good))"
        node.call("script", {"source": source, "folder": str(tmp_path)})
    stock = (tmp_path / "good.txt").read_text().split()
    assert len(stock) > 200
    assert python.run(survey + "print(*good)").text.split() == stock


def test_a_late_import_does_not_repeat_output_or_draws(python):
    code = (
        "import random\nprint(random.random())\ndef f():\n    import numpy.fft\nf()\nprint('end')"
    )
    lines = python.run(code).text.split()
    assert lines == [python.run("import random; random.random()").text.strip(), "end"]


def test_a_module_that_prints_does_so_in_every_run(python):
    assert all("Zen of Python" in python.run("import this").text for _ in range(2))


def test_asyncio_runs(python):
    code = "import asyncio\nasync def f():\n    return await asyncio.sleep(0, 3)\nasyncio.run(f())"
    assert python.run(code).text == "3\n"


def test_real_packages_work_together_and_leak_nothing(full_python):
    code = """
import matplotlib.pyplot as plt, pandas as pd, scipy.stats
frame = pd.DataFrame({"x": scipy.stats.norm.ppf([0.025, 0.5])})
print(frame.x.round(2).tolist(), plt.rcParams["lines.linewidth"], plt.get_fignums())
plt.rcParams["lines.linewidth"] = 9
frame.plot()
"""
    for _ in range(2):
        run = full_python.run(code)
        assert (run.text, len(run.of("image")), run.of("note")) == ("[-1.96, 0.0] 1.5 []\n", 1, [])


def test_shared_memory_is_emptied_too(python):
    python.run("open('/dev/shm/a', 'w')")
    assert python.run("import os; os.listdir('/dev/shm')").text == "[]\n"


def test_a_build_runs_no_command_on_the_teachers_machine(python, tmp_path):
    run = python.run(f"import os; os.system('touch {(tmp_path / 'made').as_posix()}')")
    assert run.status == "done"
    assert list(tmp_path.iterdir()) == []


def test_pythons_own_symbols_are_there_before_any_extension_loads(builder):
    builder.python.close()
    builder.python.use(builder.runtime([]), {})
    code = "import ctypes; ctypes.pythonapi.Py_IsInitialized()"
    assert builder.python.run(code).text == "1\n"


@pytest.mark.slow
def test_scikit_learn_fits_without_a_word_about_threads(mirror):
    code = "from sklearn.cluster import KMeans\nKMeans(2).fit([[0], [2], [9]]).inertia_"
    with open_builder(str(mirror)) as builder:
        builder.python.use(builder.runtime(["scikit-learn"]), {})
        assert builder.python.run(code).text == "2.0\n"


def test_a_warning_about_the_code_is_given_once(python):
    assert python.run("import re; '\\d'").text.count("SyntaxWarning") == 1


def test_an_answer_cannot_read_the_solution_from_the_request(python):
    rubric = {"solution": "def f(): return 7", "checks": "agrees(f, given())"}
    rubric |= {"checks_line": 1, "mistakes": []}
    theft = "import json\nexec(json.load(open('/likelab/request.json'))['rubric']['solution'])"
    run = python.run(theft, rubric=rubric)
    assert not run.of("verdict") and run.error["exception"] == "JSONDecodeError"
    [verdict] = python.run(rubric["solution"] + "\nexit()", rubric=rubric).of("verdict")
    assert verdict["passed"]
