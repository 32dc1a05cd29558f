"""Bundle the TypeScript and CSS of site/app."""

import json
import shutil
from collections.abc import Callable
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
    address: str = "app/"
    """Where a site has the files of `public`."""
    translations: str = ""
    """The path of a script that holds every message, for Node, if this is a translation."""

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

    def translated(self, key: str, script: Callable[[Callable[[str], bool]], str]) -> "Bundle":
        """Return a copy in which each script starts with the messages that it uses.

        *script* returns JavaScript for the source files that pass a test, and *key* names it.
        """
        if not key:
            return self

        def make(folder: Path) -> None:
            skipped = shutil.ignore_patterns("builder")
            shutil.copytree(self.folder, folder, ignore=skipped, dirs_exist_ok=True)
            for name, sources in json.loads((folder / "sources.json").read_bytes()).items():
                messages = script(sources.__contains__).encode()
                (folder / name).write_bytes(messages + (folder / name).read_bytes())
            whole = script(lambda source: source.startswith("site/app/"))
            (folder / "translations.js").write_bytes(whole.encode())

        folder = cached_folder("bundle", digest(self.version, key, script(lambda _: True)), make)
        # The scripts keep their names, which are hashes, so their folder's name has to change.
        return Bundle(folder, f"app/{folder.name[:8]}/", str(folder / "translations.js"))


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
