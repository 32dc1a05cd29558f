"""Bundle the TypeScript and CSS of site/app."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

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


def bundle(site: Path = SITE) -> Bundle:
    tools = node_modules().parent
    sources = [*site.glob("*.mjs"), site / "tsconfig.json", *(site / "app").rglob("*.*")]

    def make(folder: Path) -> None:
        # Paths go into esbuild's hashes. From beside the packages they are the same everywhere.
        with step("Bundling the page's code"), TemporaryDirectory(dir=tools) as copy:
            for source in sources:
                target = copy / source.relative_to(site)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
            call([NODE, Path(copy, "bundle.mjs"), folder], "The code in site/app does not bundle.")

    return Bundle(cached_folder("bundle", digest(tools.name, digest_files(sources)), make))
