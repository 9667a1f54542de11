"""Matplotlib figures as inline SVG, with their text left as text and their colours taken from the page's theme."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from markupsafe import Markup, escape
from matplotlib.figure import Figure

from bakeoff.reports.text import one_line

FONT_SIZE = 12
SERIES = tuple(f"series-{number}" for number in range(1, 9))
# Matplotlib takes only real colours, so each of the stylesheet's variables stands in as one that nothing else uses.
COLOURS = {
    name: f"#abcd{number:02x}"
    for number, name in enumerate(("ink", "muted", "line", "card", "accent", "depth", "bad", *SERIES))
}
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "bakeoff",
    "text.parse_math": False,  # or "$5 to $9" would be set as a formula
    "font.family": "DejaVu Sans",  # wider than the page's fonts, so what is measured in it fits in them
    "font.size": FONT_SIZE,
    "figure.dpi": 72,
    "figure.facecolor": "none",
    "axes.facecolor": "none",
    "axes.edgecolor": COLOURS["line"],
    "axes.labelcolor": COLOURS["muted"],
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": COLOURS["line"],
    "text.color": COLOURS["ink"],
    "xtick.labelcolor": COLOURS["muted"],
    "ytick.labelcolor": COLOURS["muted"],
    "xtick.bottom": False,
    "ytick.left": False,
    "legend.frameon": False,
}


@contextmanager
def themed_figure(width: int, height: int) -> Iterator[Figure]:
    """Sized in CSS pixels, and untouched by the user's own matplotlibrc."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser draws the glyphs
        yield Figure(figsize=(width / 72, height / 72))


def inline_svg(figure: Figure, description: str) -> Markup:
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg")
    drawing = buffer.getvalue().partition("</metadata>")[2]
    # Matplotlib escapes < in text, so this touches tags alone.
    drawing = re.sub(r"<[^>]+>\s*", lambda tag: _themed(tag[0]), drawing)
    width, height = figure.bbox.size
    label = escape(one_line(description))
    return Markup(f'<svg viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{label}">{drawing}')


def label_text(text: str, longest: int) -> str:
    """On one line, and cut in the middle, since long names tend to differ at their ends."""
    line = one_line(text)
    return line if len(line) <= longest else f"{line[: longest // 2 - 1]}…{line[-(longest // 2) :]}"


def _themed(tag: str) -> str:
    # Group ids would repeat from chart to chart, and a clip path in a hidden chart fails in the others.
    tag = re.sub(r'(?<=<g) id="[^"]*"| clip-path="[^"]*"', "", tag.rstrip())
    tag = re.sub(r"(\.\d\d)\d+", r"\1", " ".join(tag.split()))
    return re.sub(r"#abcd\w\w\b", lambda colour: _VARIABLES[colour[0]], tag)
