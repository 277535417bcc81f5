"""The lessons as a static site, built by Sphinx from their committed outputs. It needs no network."""

import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import nbformat

from svddlib import paths
from svddlib.tools import lessons, notebooks

SETTINGS = {
    "project": "The SVDD workbook",
    "html_title": "The SVDD workbook",
    "extensions": ["myst_nb"],
    "exclude_patterns": ["static"],
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "myst_enable_extensions": ["amsmath", "dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "myst_update_mathjax": False,
    "mathjax_path": "mathjax/MathJax.js",
    "mathjax2_config": {
        "jax": ["input/TeX", "output/SVG"],
        "extensions": ["tex2jax.js", "AssistiveMML.js"],
        "TeX": {"extensions": ["AMSmath.js", "AMSsymbols.js", "noErrors.js", "noUndefined.js"]},
        "SVG": {"font": "STIX-Web"},
        "tex2jax": {"ignoreClass": "content", "processClass": "math"},
        "showMathMenu": False,  # it offers renderers and fonts that are not in the folder
        "messageStyle": "none",
    },
    "html_theme": "furo",
    "html_static_path": ["static"],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # summaries are fetched, which a page opened from disk may not do
}

STYLE = """\
article details { margin: 1em 0; padding: .4em 1em; border-left: 3px solid var(--color-brand-primary); }
article summary { cursor: pointer; }
.cell_input pre, details pre { white-space: pre-wrap; }
@media (min-width: 94em) { .content { width: 58em; } }
.cell_output img { background: white; }
.cell_output .text_html { overflow-x: auto; }
"""

FRONT_PAGE = """\
# The SVDD workbook

Support Vector Data Description learns what is normal from normal examples alone, by wrapping them in the
smallest sphere that it can. These lessons derive the method, show how to choose its parameters, and put it to
work on real data.

This is the reading edition: each explorer appears as a picture of its first setting. To move the sliders and
have your answers checked, open the same lessons with `svdd lab`.

```{{toctree}}
:maxdepth: 1

{pages}
```
"""

# A code fence, a code span or a formula, which is kept as it is; or else a Markdown link.
_LINK = re.compile(r"(`+|\$+)[\s\S]*?\1|(?<!!)\[([^\[\]]+)\]\((?![a-z]+:)([^()#\s]*)(?:#([^()\s]*))?\)")


def export(out: Path, *, force: bool) -> None:
    """Write the site into `out`. With `force`, replace its files there and leave any others."""
    if out.is_file():
        raise ValueError(f"{out} is a file. Give a folder to --out.")
    if not force and out.is_dir() and any(out.iterdir()):
        raise ValueError(
            f"{out} is not empty. Choose another folder, or replace the book there with --force."
        )
    if not all(map(find_spec, ("sphinx", "myst_nb", "furo", "nbclassic"))):
        raise ValueError("The book needs Sphinx and three more packages: install svddlib's 'book' extra.")
    out.mkdir(parents=True, exist_ok=True)
    # Built inside `out`, so that each finished file arrives by a rename.
    with tempfile.TemporaryDirectory(prefix=".building-", dir=out) as work:
        source, site = Path(work, "source"), Path(work, "site")
        _write_source(source)
        sphinx = [sys.executable, "-P", "-m", "sphinx", "--quiet", "-d", str(Path(work, "cache"))]
        if subprocess.run([*sphinx, source, site], check=False).returncode:
            raise ValueError("Sphinx could not build the book; its message is above.")
        for entry in site.iterdir():
            shutil.rmtree(out / entry.name, ignore_errors=True)
            entry.replace(out / entry.name)


def _write_source(source: Path) -> None:
    (source / "static").mkdir(parents=True)
    # nbclassic is Jupyter's own package of MathJax with its fonts. It is not imported, only read.
    nbclassic = Path(find_spec("nbclassic").origin).parent  # type: ignore[union-attr, arg-type]
    unused = shutil.ignore_patterns("a11y", "localization", "HTML-CSS", "CommonHTML", "config", "*.md")
    shutil.copytree(nbclassic / "static/components/MathJax", source / "static/mathjax", ignore=unused)
    (source / "static/book.css").write_text(STYLE, encoding="utf-8")
    (source / "conf.py").write_text(f"globals().update({SETTINGS!r})", encoding="utf-8")

    pages = lessons.workbook_paths(paths.NOTEBOOKS)
    names = [path.name for path in pages]
    (source / "index.md").write_text(FRONT_PAGE.format(pages="\n".join(names)), encoding="utf-8")
    for path in pages:
        notebook = notebooks.clean(notebooks.read(path))
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = relink(cell.source, names)
            elif lessons.tagged(cell, "exercise"):
                cell.outputs = []  # "Not answered yet" means nothing on a page
        nbformat.write(notebook, source / path.name)


def relink(markdown: str, pages: list[str]) -> str:
    """Keep the links to `pages`, with anchors as Sphinx spells them. A link to any other file becomes text.

    >>> relink("[ν](02_kernels.ipynb#Exercise-1:-cost), [the data](../data/README.md)", ["02_kernels.ipynb"])
    '[ν](02_kernels.ipynb#exercise-1-cost), the data'
    """

    def replace(match: re.Match[str]) -> str:
        verbatim, text, file, anchor = match.groups()
        if verbatim:
            return match[0]
        if file and file not in pages:
            return text
        slug = "#" + re.sub(r"[^\w-]", "", unquote(anchor).lower()) if anchor else ""
        return f"[{text}]({file}{slug})"

    return _LINK.sub(replace, markdown)
