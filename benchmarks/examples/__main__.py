"""Run libraries' docstring examples, and the moments of SciPy's distributions, in a cell.

Each is compared with a desktop that has the same versions. One that differs is run on the desktop
again, in case it varies there too, and on plain Pyodide with the same wheels unpatched.
"""

import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from benchmarks.command import parser_for
from benchmarks.examples.observe import Outcome, agree
from benchmarks.table import markdown
from likelab.builder import open_builder
from likelab.cache import cached_folder, digest, digest_files
from likelab.errors import BuildError
from likelab.runtime.packages import Package, resolve
from likelab.runtime.python import Python

HERE = Path(__file__).parent
OBSERVE = (HERE / "observe.py").read_text(encoding="utf-8")
PACKAGES = ["matplotlib", "pandas", "scikit-learn", "scipy"]
SCIPY = """stats special sparse optimize integrate linalg interpolate signal ndimage spatial
spatial.distance cluster.hierarchy"""
SUBJECTS = ["numpy", *(f"scipy.{name}" for name in SCIPY.split()), "pandas", "sklearn", "moments"]
BATCH = 100
SECONDS = 900
"""How long a batch may take before it counts as endless."""
VERDICTS = SAME, VARIES, AS_PLAIN, BOTH_FAIL, OTHER_VALUE, FAILS = (
    "as on the desktop",
    "varies on the desktop",
    "differs, as on plain Pyodide",
    "fails, as on plain Pyodide",
    "differs from both",
    "fails here only",
)

Examples = dict[str, Any]
"""Each example's statements and what the desktop gave for them, by name."""
Differences = dict[str, dict[str, Outcome]]


def on_desktop(python: str, *arguments: str, examples: Examples | None = None) -> Any:
    with TemporaryDirectory() as folder:
        done = subprocess.run(
            [python, "-Wignore", HERE / "desktop.py", *arguments],
            input=json.dumps(examples).encode(),
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            check=True,
        )
    return json.loads(done.stdout.splitlines()[-1])


def cached(make: Callable[[], Any], *key: object) -> Any:
    """Return what *make* gives, from the cache if it has been made under *key* before."""

    def fill(folder: Path) -> None:
        (folder / "json").write_text(json.dumps(make()), encoding="utf-8")

    return json.loads((cached_folder("examples", digest(*key), fill) / "json").read_bytes())


def program(examples: Examples) -> str:
    """Return a program that leaves the examples' differences in `found`, as JSON."""
    code = "\n".join(statement for statements, _ in examples.values() for statement in statements)
    # With its imports at the top, a cell is not started again for each compiled module.
    imports = set(re.findall(r"(?m)^(?:from|import) ((?:scipy|sklearn)\.\w+|scipy(?= ))", code))
    imports |= {"json", "numpy.fft", "numpy.random", *["pandas"] * ("pd." in code)}
    return (
        f"import {', '.join(sorted(imports))}\n{OBSERVE}\n"
        f"examples = json.loads({json.dumps(examples)!r})\n"
        "found = json.dumps({name: differences(*example) for name, example in examples.items()})\n"
    )


def in_halves(run: Callable[[Examples], str | None], examples: Examples) -> Differences:
    """Run examples together, or where that stops the interpreter, half of them at a time."""
    if not examples:
        return {}
    if found := run(examples):
        return dict(json.loads(found))
    if len(examples) == 1:
        return {name: {"0": "Stopped the interpreter, or never ended"} for name in examples}
    items = list(examples.items())
    half = len(items) // 2
    return in_halves(run, dict(items[:half])) | in_halves(run, dict(items[half:]))


def in_cell(python: Python, examples: Examples) -> str | None:
    result = python.run(program(examples) + "print('', found, sep='\\n')")
    return result.text.splitlines()[-1] if result.status == "done" else None


def on_plain_pyodide(python: Python, packages: list[Package], examples: Examples) -> str | None:
    def unpack(folder: Path) -> None:
        for package in packages:
            with ZipFile(package.wheel) as wheel:
                wheel.extractall(folder)

    def run() -> str | None:
        folder = cached_folder("unpacked", wheels, unpack)
        start = "import os, sys\nsys.path.append('/host')\nsys.dont_write_bytecode = False\n"
        end = "with open('/host/found', 'w') as file:\n    file.write(found)"
        source = f"{start}os.chdir('/tmp')\n{program(examples)}{end}"
        with python.node() as node:
            try:
                node.call("script", {"source": source, "folder": str(folder)}, SECONDS)
            except (BuildError, TimeoutError):
                return None
        return (folder / "found").read_text(encoding="utf-8")

    wheels = digest([package.version for package in packages])
    found: str | None = cached(run, wheels, program(examples))
    return found


def verdict(ours: dict[str, Outcome], plain: dict[str, Outcome], desktop: dict[str, Any]) -> str:
    """Judge an example by its worst statement, given each side's differences from the desktop."""

    def of(at: str, outcome: Outcome) -> str:
        if isinstance(outcome, str):
            return BOTH_FAIL if isinstance(plain.get(at), str) else FAILS
        if at in desktop:
            return VARIES
        return AS_PLAIN if at in plain and agree(outcome, plain[at]) else OTHER_VALUE

    return max([SAME, *(of(at, outcome) for at, outcome in ours.items())], key=VERDICTS.index)


def report(name: str, example: Any, ours: dict[str, Outcome]) -> Iterator[str]:
    """Yield the first statement of an example that differs, and the first that fails."""
    failures = [at for at, outcome in ours.items() if isinstance(outcome, str)]
    for at in sorted({next(iter(ours)), *failures[:1]}, key=int):
        statement, due, got = example[0][int(at)], example[1][int(at)] or [], ours[at]
        pairs = [(x, y) for x, y in zip(got, due, strict=False) if not agree([x], [y])]
        yield f"  {name}: {statement.strip()[:90]!r} {got if isinstance(got, str) else pairs[:3]}"


def main() -> None:
    parser = parser_for(__doc__, SUBJECTS)
    parser.add_argument("--desktop", required=True, help="a Python with the site's versions")
    parser.add_argument("--mirror", help="a folder or URL with Pyodide's packages")
    options = parser.parse_args()
    recipe = options.desktop, digest_files([HERE / "desktop.py", HERE / "observe.py"])
    packages = list(resolve(PACKAGES, options.mirror).values())
    rows = []
    with open_builder(options.mirror) as builder:
        python = builder.python
        python.time_limit = SECONDS
        python.use(builder.runtime(PACKAGES), {})
        for subject in options.only:
            found = cached(partial(on_desktop, options.desktop, subject), recipe, subject)
            quick = [(name, example) for name, example in found.items() if example[1]]
            ours: Differences = {}
            for at in range(0, len(quick), BATCH):
                ours |= in_halves(partial(in_cell, python), dict(quick[at : at + BATCH]))
            odd = {name: example for name, example in quick if ours[name]}
            again = on_desktop(options.desktop, examples=odd)
            plain = in_halves(partial(on_plain_pyodide, python, packages), odd)
            verdicts = {name: verdict(ours[name], plain[name], again[name]) for name in odd}
            for title in VERDICTS[1:]:
                print(f"{subject}: {title}")
                for name in (name for name in odd if verdicts[name] == title):
                    print(*report(name, odd[name], ours[name]), sep="\n", flush=True)
            counts = Counter(verdicts.values()) + Counter({SAME: len(quick) - len(odd)})
            sizes = [len(found) - len(quick), len(quick), *(counts[title] for title in VERDICTS)]
            rows.append([subject, *map(str, sizes)])
            print(*rows[-1], sep=" | ", flush=True)
    print(markdown(["subject", "too slow to try", "tried", *VERDICTS], rows))


if __name__ == "__main__":
    main()
