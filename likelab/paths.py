"""Where the builder's own files are, in a checkout and in an installation."""

from pathlib import Path

import pycore

_PACKAGE = Path(__file__).resolve().parent
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent / "site"
PYCORE = Path(pycore.__file__).resolve().parent
