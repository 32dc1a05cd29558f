"""Where packages come from. Mirrors here are made by the tests."""

import hashlib
import json
import uuid

import pytest
from support.courses import write_course
from support.host import Host

from likelab.builder import open_builder
from likelab.errors import BuildError
from likelab.runtime import distribution, packages
from likelab.runtime.bytecode import zip_of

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


def test_without_the_download_site_the_build_says_what_it_left_out(tmp_path, monkeypatch, capsys):
    host = Host({"/": tmp_path})
    host.close()
    monkeypatch.setattr(distribution, "CDN", host.url)
    assert packages.resolve(["statsmodels"], None, strict=False) == packages.pinned()
    assert "without statsmodels" in (told := capsys.readouterr().out) and "--mirror" in told


def test_a_pure_python_wheel_comes_by_name_with_what_it_needs(builder, tmp_path, monkeypatch):
    prefix = f"likelab_test_{uuid.uuid4().hex[:8]}"
    for name, code, needs in [
        (f"{prefix}_a", f"from {prefix}_b import WHO", f"Requires-Dist: {prefix}_b\n"),
        (f"{prefix}_b", "WHO = 'the wheel'", 'Requires-Dist: absent; sys_platform == "linux"\n'),
    ]:
        about = f"Name: {name}\nVersion: 1\n{needs}"
        files = {
            f"{name}.py": code,
            f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\n{about}",
            f"{name}-1.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
        }
        wheel = zip_of({path: text.encode() for path, text in files.items()})
        write_course(tmp_path, {f"{name}-1-py3-none-any.whl": wheel})
    builder.runtime([])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    lesson = f"```python\nimport {prefix}_a as a\na.WHO\n```"
    course = write_course(
        tmp_path / "c", {"a.md": lesson, "course.toml": f"packages=['{prefix}_a']"}
    )
    assert b"the wheel" in builder.build(course).files["a.html"]
    with pytest.raises(BuildError, match="no wheel of no-such"):
        packages.resolve(["no-such"], "none")
