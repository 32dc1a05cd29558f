"""Whatever this program imports, beyond the core, goes into the library pack."""

import importlib
from pathlib import Path

import pycore.running.rich
from pycore.tables import read_table

root = Path(pycore.__file__).parent
for file in root.rglob("*.pyc"):
    parts = file.relative_to(root.parent).with_suffix("").parts
    if not {"desktop", "mutation", "notebook", "running"}.intersection(parts):
        importlib.import_module(".".join(parts).removesuffix(".__init__"))
for name in ("bisect", "cmath", "copy", "decimal", "fractions", "heapq", "statistics", "string"):
    importlib.import_module(name)
Path("table.csv").write_text("a,b\n1,2\n")
print(read_table("table.csv"))
