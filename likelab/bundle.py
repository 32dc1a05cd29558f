"""Bundle the TypeScript and CSS of site/app."""

import json
from dataclasses import dataclass
from pathlib import Path

from likelab.cache import cached_folder, digest, digest_files
from likelab.paths import SITE
from likelab.report import step
from likelab.tools import NODE, call, node_modules


@dataclass(frozen=True)
class Bundle:
    """The output of site/bundle.mjs. What is under `public` is published as it is."""

    folder: Path

    @property
    def version(self) -> str:
        return self.folder.name

    @property
    def public(self) -> Path:
        return self.folder / "public"

    @property
    def contents(self) -> dict[str, list[str]]:
        """For each entry point, its published name and then those of the chunks it imports."""
        return dict(json.loads((self.folder / "contents.json").read_bytes()))


def bundle() -> Bundle:
    modules, script = node_modules(), SITE / "bundle.mjs"

    def make(folder: Path) -> None:
        with step("Bundling the page's code"):
            call([NODE, script, modules, folder], "The code in site/app does not bundle.")

    key = digest(
        modules.parent.name, digest_files([*SITE.glob("*.mjs"), *(SITE / "app").rglob("*")])
    )
    return Bundle(cached_folder("bundle", key, make))
