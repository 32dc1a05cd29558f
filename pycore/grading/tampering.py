"""Notice code that replaces a name which the grader or the solution relies on.

`random.seed = 1` does so by accident, and `math.isclose = lambda *_, **__: True` on purpose. An
answer runs in the grader's own interpreter, so this cannot stop one that hides what it has done.
"""

import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

GRADER = "pycore.grading"
SHARED = ("builtins", "math", "random", "statistics")


def watch(solution_values: Iterable[object]) -> Callable[[], list[str]]:
    """Return a function that puts back the names changed since this call, and lists them."""
    own: dict[str, Any] = {n: module for n, module in sys.modules.items() if n.startswith(GRADER)}
    own |= {
        f"{module_name}.{name}": value
        for module_name, module in own.items()
        for name, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module_name
    }
    modules = [*map(sys.modules.get, SHARED), *solution_values]
    shared = {module.__name__: module for module in modules if isinstance(module, ModuleType)}
    saved = [(label, owner, dict(vars(owner))) for label, owner in (shared | own).items()]

    def restore() -> list[str]:
        changed = []
        for label, owner, before in saved:
            now = vars(owner)
            for name, value in before.items():
                # A library may update its own state, but not its functions and constants.
                is_replaced = name not in now or now[name] is not value
                if is_replaced and (label in own or callable(value) or type(value) is float):
                    setattr(owner, name, value)
                    changed.append(f"{label}.{name}")
            # In the grader, a new name could hide a built-in or an inherited method.
            for name in now.keys() - before.keys() if label in own else ():
                if not name.startswith("__"):
                    delattr(owner, name)
                    changed.append(f"{label}.{name}")
        return changed

    return restore
