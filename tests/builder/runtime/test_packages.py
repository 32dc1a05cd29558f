"""Where packages come from. Mirrors here are made by the tests."""

import hashlib
import json
import uuid

import pytest
from support.courses import write_course
from support.host import Host

from likelab import download
from likelab.builder import open_builder
from likelab.errors import BuildError
from likelab.pages.notices import notices
from likelab.runtime import distribution, packages
from likelab.runtime.bytecode import zip_of
from likelab.runtime.install import NO_PLOTLY, needed_files
from pycore.running.display import shown

pytestmark = pytest.mark.slow


def make_mirror(folder, abi="2026_0", damage=b""):
    """A mirror whose "sympy" is one line. It is unlike any that an earlier run has cached."""
    wheel = zip_of({"sympy/__init__.py": f"WHO = 'the mirror'  # {uuid.uuid4()}".encode()})
    entry = {"file_name": "p.whl", "depends": ["numpy"], "install_dir": "site"}
    entry["sha256"] = hashlib.sha256(wheel).hexdigest()
    lock = {"info": {"abi_version": abi}, "packages": {"sympy": entry}}
    return write_course(folder, {"p.whl": wheel + damage, "pyodide-lock.json": json.dumps(lock)})


def test_a_mirror_can_be_a_url(tmp_path):
    host = Host({"/m/": make_mirror(tmp_path / "mirror")})
    files = {"a.md": "```python\nimport sympy\nsympy.WHO\n```", "course.toml": "packages=['SymPy']"}
    with open_builder(host.url) as builder:
        assert b"the mirror" in builder.build(write_course(tmp_path / "c", files)).files["a.html"]
    host.close()


@pytest.mark.parametrize(
    ("options", "wanted", "told"),
    [
        ({"damage": b"!"}, "sympy", "does not match its hash"),
        ({"abi": "2025_0"}, "sympy", "ABI 2025_0"),
        ({}, "scipy", "has no scipy"),
    ],
)
def test_a_bad_mirror_is_refused(tmp_path, options, wanted, told):
    with pytest.raises(BuildError, match=told):
        packages.resolve([wanted], str(make_mirror(tmp_path, **options)))


@pytest.fixture
def download_site(tmp_path, monkeypatch):
    """Stands for Pyodide's own site, with a compiled package that no earlier run has cached."""
    host = Host({"/": make_mirror(tmp_path / "site")})
    entry = json.loads((tmp_path / "site/pyodide-lock.json").read_text())["packages"]["sympy"]
    monkeypatch.setitem(distribution.official(), "statsmodels", entry | {"imports": ["sympy"]})
    monkeypatch.setattr(distribution, "CDN", host.url)
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    yield host
    host.close()


def test_a_request_that_fails_is_tried_again(download_site):
    answers = [(503, "text/plain", b""), (200, "text/html", b"<p>Sign in")]
    download_site.intercept = lambda path: answers and answers.pop()
    assert "statsmodels" in packages.resolve(["statsmodels"], None)
    assert download_site.requests == ["/p.whl"] * 3


@pytest.mark.parametrize(("listed", "imported"), [(["statsmodels"], []), ([], ["statsmodels"])])
def test_a_package_that_keeps_failing_stops_a_build_but_not_a_preview(
    download_site, capsys, listed, imported
):
    download_site.intercept = lambda path: (502, "text/plain", b"")
    with pytest.raises(BuildError, match=r"(?s)p\.whl.*502.*--mirror none"):
        packages.resolve(listed, None, imported)
    assert packages.resolve(listed, None, imported, strict=False) == packages.pinned()
    assert "502" in capsys.readouterr().out


def test_without_the_download_site_the_build_says_what_it_left_out(download_site, capsys):
    download_site.close()
    with pytest.raises(BuildError, match="refused"):
        packages.resolve(["statsmodels"], None)
    for listed, imported, strict in [(["statsmodels"], [], False), ([], ["statsmodels"], True)]:
        assert packages.resolve(listed, None, imported, strict=strict) == packages.pinned()
        assert "without statsmodels" in (told := capsys.readouterr().out) and "--mirror" in told


@pytest.fixture
def index(builder, tmp_path, monkeypatch):
    """Gives a function that adds a wheel to pip's only index. Each @ in it is a new prefix."""
    prefix = f"likelab_test_{uuid.uuid4().hex[:8]}_"
    builder.runtime([])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def add(name, code="", *lines, version="1"):
        about = "\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *lines])
        files = {
            f"{name}.py": code,
            f"{name}-{version}.dist-info/METADATA": about,
            f"{name}-{version}.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
        }
        files = {k.replace("@", prefix): v.replace("@", prefix).encode() for k, v in files.items()}
        name = name.replace("@", prefix)
        write_course(tmp_path, {f"{name}-{version}-py3-none-any.whl": zip_of(files)})
        return name

    return add


def test_a_pure_python_wheel_comes_by_name_with_what_it_needs(builder, tmp_path, index):
    index("@b", "WHO = 'the wheel'", 'Requires-Dist: absent; sys_platform == "linux"')
    name = index("@a", "from @b import WHO", "Requires-Dist: @b", "License: Beerware")
    lesson = f"```python\nimport {name} as a\na.WHO\n```"
    course = write_course(tmp_path / "c", {"a.md": lesson, "course.toml": f"packages=['{name}']"})
    files = builder.build(course).files
    assert b"the wheel" in files["a.html"] and b"Beerware" in files["third-party-notices.txt"]
    with pytest.raises(BuildError, match="no wheel of no-such"):
        packages.resolve(["no-such"], "none")


def test_what_a_package_requires_and_never_imports_waits_until_it_is_used(builder, index):
    used, tool = index("@used"), index("@tool", "WHO = 'the tool'")
    name = index("@a", "import @used", "Requires-Dist: @used", "Requires-Dist: @tool")
    runtime = builder.runtime([name])
    packs = runtime.packs_for(f"import {name}")
    assert packages.canonical(used) in packs and packages.canonical(tool) not in packs
    builder.python.use(runtime, {})
    assert (
        builder.python.run(f"import {name}\nprint(__import__('{tool}').WHO)").text == "the tool\n"
    )


def test_what_importing_a_package_does_happens_in_that_run_and_no_other(builder, index):
    name = index("@a", "import numpy\nnumpy.set_printoptions(precision=2)\nprint('Welcome')")
    builder.python.use(builder.runtime([name]), {})
    show = "print(np.ones(1) / 3)"
    codes = [f"import {name}\n{show}", show] * 2
    with builder.python.node():
        texts = [builder.python.run(code).text for code in codes]
    assert texts == ["Welcome\n[0.33]\n", "[0.33333333]\n"] * 2


def added(*arguments):
    found = packages.resolve(*arguments).keys() - packages.pinned().keys()
    return sorted(name.rpartition("-")[2] for name in found)


def test_extras_are_followed_all_the_way(index):
    def extra(need):
        return "Provides-Extra: more", f'Requires-Dist: {need}; extra == "more"'

    name, _, _ = index("@a", "", *extra("@b[more]")), index("@b", "", *extra("@c")), index("@c")
    assert added([name], "none") == ["a"]
    assert added([name, f"{name}[More]"], "none") == ["a", "b", "c"]
    with pytest.raises(BuildError, match="Did you mean more"):
        added([f"{name}[mroe]"], "none")


def test_what_the_mirror_lacks_comes_from_pip_in_pyodides_version(tmp_path, index, monkeypatch):
    name = packages.canonical(index("@a", version="1.5"))
    index("@a", version="2")
    entry = {"file_name": "a-1.5-py3-none-any.whl", "version": "1.5", "imports": []}
    monkeypatch.setitem(distribution.official(), name, entry)
    found = packages.resolve([], str(make_mirror(tmp_path / "mirror")), [name])
    assert packages.metadata(found[name].wheel)["Version"] == "1.5"


def test_an_imported_package_does_without_only_what_it_can(index, capsys):
    able = index("@able", "def plot():\n    import scipy", "Requires-Dist: scipy")
    unable = index("@unable", "import scipy", "Requires-Dist: scipy")
    assert added([], "none", [able, unable]) == ["able"]
    assert "unable: it needs scipy" in capsys.readouterr().out


def test_a_wheel_keeps_the_stubs_and_tests_that_it_reads():
    wheel = dict.fromkeys(["p/__init__.pyi", "p/a.py", "p/a.pyi", "p/tests/run.py"], b"")
    wheel |= {
        "p/__init__.py": b"lazy.attach_stub(__name__, __file__)",
        "p-1.data/purelib/q.py": b"",
    }
    assert sorted(needed_files(wheel)) == ["p/__init__.py", "p/__init__.pyi", "p/a.py", "q.py"]
    assert "p/tests/run.py" in needed_files(wheel | {"p/a.py": b"from .tests.run import test"})


def test_the_notices_cover_what_is_bundled_within_others(builder, mirror):
    found = packages.resolve(["matplotlib"], str(mirror))
    text = notices(builder.bundle, found).decode("utf-8-sig")
    for part in ("LICENSE_DEJAVU", "Bitstream", "KaTeX_Main", "Igalia", "Rich Felker", "expat"):
        assert part in text
    assert "Licensed under MIT." not in text and "packaging/licenses/" not in text


def test_plotlys_show_gives_a_note_in_place_of_an_error():
    module, events = {}, []
    exec(b"def show(figure): raise ValueError('Needs nbformat')" + NO_PLOTLY, module)
    with shown(events.append):
        module["show"](object(), renderer="png")
    assert events == [{"type": "note", "text": "Plotly's figures cannot be drawn here."}]
