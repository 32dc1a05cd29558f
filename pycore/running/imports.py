"""Bring a module to the worker when a program first imports it.

Modules travel in packs. The worker puts the interpreter's memory back after every run, so what
is costly to import, and any compiled extension, is imported between runs, where it lasts.
"""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from types import ModuleType

from pycore.running import magics
from pycore.running.patching import replaced
from pycore.running.protocol import Host

# These modules act when they are imported, so each run must import them again.
RUN_ON_IMPORT = {"this", "antigravity", "__hello__", "__phello__", "__main__"}


class OnDemand:
    """A finder that pauses the run for a module that has to be prepared first."""

    def __init__(self, packs: Mapping[str, str], host: Host) -> None:
        self.packs, self.host = packs, host
        self.run_only = set(RUN_ON_IMPORT)
        """Importing these may print or change settings, so only a run may do it."""
        self._prepared: set[str] = set()
        """What has been imported between runs, or tried: "module" or "module:name"."""
        self._is_preparing = False

    @contextmanager
    def installed(self) -> Iterator[None]:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)

    def prepare(self, imports: Iterable[str]) -> None:
        """Import between runs. Errors are ignored: the run will raise them on the reader's line."""
        sys.path_importer_cache.clear()  # Folders have new files in them.
        with replaced(self, "_is_preparing", True), self.installed():
            for name in imports:
                self._prepared.add(name)
                module, _, member = name.partition(":")
                if module.partition(".")[0] not in self.run_only:
                    with suppress(Exception), warnings.catch_warnings(action="ignore"):
                        __import__(module, fromlist=[member] if member else [])

    def require(self, imports: Iterable[str]) -> None:
        """Pause unless all of *imports* are ready."""
        if wanted := [name for name in imports if self._needs_preparing(name)]:
            import_packs = [pack_of(name.replace(":", "."), self.packs) for name in wanted]
            packs = [pack for pack in dict.fromkeys(import_packs) if pack]
            self.host.pause(
                {"need": "imports", "imports": wanted, "packs": packs, "importPacks": import_packs}
            )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        is_absent = spec is None and name in self.packs
        is_compiled = spec is not None and isinstance(spec.loader, ExtensionFileLoader)
        is_costly = (is_compiled or name == "matplotlib.pyplot") and not self._is_preparing
        pack = (is_absent or is_costly) and name not in self._prepared and pack_of(name, self.packs)
        if pack:
            self.host.pause({"need": "imports", "imports": [name], "packs": [pack]})
        return spec

    def _needs_preparing(self, name: str) -> bool:
        module, _, member = name.partition(":")
        top = module.partition(".")[0]
        if name in self._prepared or top in self.run_only:
            return False
        if module in sys.modules:
            return member not in ("", "*") and member not in vars(sys.modules[module])
        return top in self.packs or top in sys.stdlib_module_names or top == "pycore"


def pack_of(module: str, packs: Mapping[str, str]) -> str | None:
    """Return the pack that holds *module* or a package above it, unless the core does."""
    while module and module not in packs:
        module = module.rpartition(".")[0]
    return packs.get(module)


@lru_cache(maxsize=1000)
def certain_imports(source: str) -> tuple[str, ...]:
    """Return what *source* is sure to import. With those ready, its run need not pause."""
    try:
        with warnings.catch_warnings(action="ignore"):  # The run itself will give them.
            tree = ast.parse(magics.for_scanning(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()
    imports: list[str] = []
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            imports += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            imports += [f"{statement.module}:{alias.name}" for alias in statement.names]
    if "np." in source:
        nodes = ast.walk(tree)
        uses = [node.ctx for node in nodes if isinstance(node, ast.Name) and node.id == "np"]
        if uses and all(isinstance(use, ast.Load) for use in uses):
            imports.append("numpy:random" if "np.random" in source else "numpy")
    return tuple(imports)
