"""What a notebook expects of Jupyter: magics, shell commands, IPython's shell and widgets.

A site has a few of IPython's own modules, which do the parsing and the formatting.
"""


class UsageError(Exception):
    """A magic or a shell command is unknown, or is wrongly written."""

    __module__ = "builtins"  # A report gives its bare name, as IPython's does.
