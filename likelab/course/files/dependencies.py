"""Find which packages a course's code needs, and which its author has declared for a desktop."""

import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from likelab.course.files.scan import Scan
from likelab.course.model import Course

LAZY_IMPORTS = {
    r"\.style\b|\.to_latex\(": {"pandas": ["jinja2"]},
    r"\.(plot|plotting|hist|boxplot|background_gradient)\b": {"pandas": ["matplotlib"]},
    r"\b(kde|density|spearman|kendall|interpolate|win_type)\b": {"pandas": ["scipy"]},
    r"\bread_html\b": {"pandas": ["lxml", "bs4", "html5lib"]},
    r"_xml\(": {"pandas": ["lxml"]},
    r"\.xls\b": {"pandas": ["xlrd"]},
    r"_(parquet|feather|orc)\(": {"pandas": ["pyarrow"]},
    r"\.to_markdown\(": {"pandas": ["tabulate"]},
    r"\.to_xarray\(": {"pandas": ["xarray"]},
    r"plot|Display|\bdraw|dendrogram": {
        name: ["matplotlib"] for name in ("networkx", "sklearn", "statsmodels", "sympy", "xarray")
    },
    r"\bdendrogram\b|_plot_2d\b": {"scipy": ["matplotlib"]},
    r"pandas|as_frame|fetch_openml": {"networkx": ["pandas"], "sklearn": ["pandas"]},
    r"load_sample_image|fetch_lfw": {"sklearn": ["PIL"]},
    r"": {"networkx": ["scipy"]},
}
"""What a package imports only when it is used in some way, by a pattern for that use."""


def imports_of(course: Course) -> set[str]:
    """Return the top-level modules, beyond the standard library, that the course may import."""
    scan = Scan(course.folder, course.config, course.pages)
    code, imports = "\n".join(scan.code), set(scan.imports)
    users = imports | ({"pandas"} if imports & {"seaborn", "statsmodels"} else set())
    for use, lazy in LAZY_IMPORTS.items():
        if users & lazy.keys() and re.search(use, code):
            imports.update(name for user in users & lazy.keys() for name in lazy[user])
    return imports - sys.stdlib_module_names


def declared_in(course: Course) -> list[str]:
    """Return what a course, or its repository, tells pip to install. Some are not requirements."""
    above = course.folder.resolve().parents
    repository = [folder for folder in (course.folder, *above) if (folder / ".git").exists()][:1]
    tops = dict.fromkeys([course.book.folder, course.folder, *repository])
    folders = [top / name for top in tops for name in ("", "binder", ".binder")]
    return [line for folder in folders for line in _declared(folder)]


def _declared(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("requirements*.txt")):
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        yield from (re.sub(r"(^|\s)(#|--|\\).*", "", line) for line in lines)
    # These files are not ours, so one that is not as expected is passed over.
    with suppress(OSError, ValueError, LookupError, TypeError):
        project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        yield from map(str, project["dependencies"])
    for path in sorted(folder.glob("environment.y*ml")):
        import yaml

        with suppress(yaml.YAMLError, LookupError, TypeError):
            for entry in yaml.safe_load(path.read_bytes())["dependencies"]:
                # The other entries are conda's names, which pip's index may give to others.
                yield from map(str, entry["pip"]) if isinstance(entry, dict) else ()
