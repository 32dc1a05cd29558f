"""Start a course."""

import re
import shutil
from pathlib import Path

from likelab.course.files.paths import is_empty_or_missing
from likelab.errors import BuildError
from likelab.paths import SITE


def new_course(folder: Path, *, full: bool) -> None:
    """Make *folder* a small working course or, with *full*, a copy of Likelab's own."""
    if not is_empty_or_missing(folder):
        raise BuildError(f"{folder} already exists and is not empty.\n  Choose a new name.")
    shutil.copytree(
        SITE / ("course" if full else "starter"),
        folder,
        dirs_exist_ok=True,
        copy_function=shutil.copyfile,
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    workflows = folder / ".github" / "workflows"
    workflows.mkdir(parents=True)
    workflow = (SITE / "templates" / "pages.yml").read_text(encoding="utf-8")
    (workflows / "pages.yml").write_text(workflow, encoding="utf-8")
    (folder / ".gitignore").write_text("dist/\n", encoding="utf-8")

    # Readers' work is saved under the id, so each course needs its own.
    name = "-".join(re.findall(r"\w+", folder.resolve().name.lower()))
    config = folder / "course.toml"
    settings = re.sub(r'(?m)^id = ".*"', f'id = "{name}"', config.read_text(encoding="utf-8"))
    config.write_text(settings, encoding="utf-8")
