"""Cut IPython down to the modules that parse magics and format values.

The whole of it, with what it needs, is some megabytes and takes seconds to start. These modules
are shipped as they are, and pycore.notebook replaces the shell that they call.
"""

from pathlib import Path

from likelab.cache import cached_folder, digest, digest_files
from likelab.runtime.bytecode import unzip, zip_of

ALSO_SUPPLIES = {"ipywidgets", "myst-nb"}
"""Packages that a site never takes from elsewhere, since this wheel replaces them."""

KEPT = [
    "display",
    "core/__init__",
    "core/display",
    "core/display_functions",
    "core/getipython",
    "core/inputtransformer2",
    "core/release",
    "lib/__init__",
    "lib/display",
    "lib/pretty",
    "testing/__init__",
    "testing/skipdoctest",
    "utils/__init__",
    "utils/text",
    "utils/tokenutil",
]
_WIDGETS = "from pycore.notebook.widgets import *\nfrom pycore.notebook.widgets import __getattr__"
OURS = {
    "IPython/__init__.py": """
import IPython.display
from IPython.core.getipython import get_ipython
from IPython.core.release import version as __version__, version_info

# Older releases had these here, and notebooks import them so.
for name in IPython.core.display_functions.__all__:
    setattr(IPython.core.display, name, getattr(IPython.display, name))
display.set_matplotlib_formats = lambda *formats, **options: None
""",
    "IPython/core/interactiveshell.py": """
from pycore.notebook.shell import Shell as InteractiveShell
""",
    "ipywidgets/__init__.py": f"import ipywidgets.widgets\n{_WIDGETS}",
    "ipywidgets/widgets.py": _WIDGETS,
    "myst_nb.py": "from pycore.notebook.glue import glue",
}


def cut_down(wheel: Path) -> Path:
    """Return a wheel that has the kept modules of IPython's *wheel*, its licence, and ours."""

    def write(folder: Path) -> None:
        whole = unzip(wheel)
        files = {name: data for name, data in whole.items() if ".dist-info/" in name}
        files |= {f"IPython/{name}.py": whole[f"IPython/{name}.py"] for name in KEPT}
        files |= {name: source.encode() for name, source in OURS.items()}
        (folder / wheel.name).write_bytes(zip_of(files))

    key = digest(wheel.name, digest_files([Path(__file__)]))
    return cached_folder("wheels", key, write) / wheel.name
