"""The forms in which a value can be shown, by MIME type, as IPython defines them."""

from typing import Any

Bundle = dict[str, Any]
"""The forms of a value, or facts about those forms, by MIME type."""

# In JupyterLab's order of preference.
METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/javascript": "_repr_javascript_",
}
