"""Figures through matplotlib: SVG for the page, and files for a paper."""

import io
import logging
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rcParams, style
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D

from sumtrace.reporting.charts import COLOURS, Panel, shortened
from sumtrace.reporting.outline import Chart
from sumtrace.store.atomic import replacing

log = logging.getLogger(__name__)

# In inches.
_RIGHT, _BOTTOM, _TOP, _TITLE, _KEY = 0.2, 0.28, 0.07, 0.32, 0.35
_COLUMNS = 3
_NO_GLYPH = "Glyph .* missing from font"
# Group ids, which would repeat in every panel, the font, XML namespaces and new tabs.
_LEFT_TO_THE_PAGE = re.compile(
    r'(?<=^<g) id="[^"]*"|font-family: [^;"]*;?| xmlns:?\w*="[^"]*"| target="_blank"'
)
_STYLE = {
    "font.size": 8.5,
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "text.color": COLOURS["ink"],
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "lines.linewidth": 1.5,
    "axes.facecolor": "none",
    "axes.edgecolor": COLOURS["rule"],
    "axes.axisbelow": True,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": COLOURS["rule"],
    "grid.linewidth": 0.5,
    "xtick.color": COLOURS["rule"],
    "xtick.labelcolor": COLOURS["muted"],
    "ytick.labelcolor": COLOURS["muted"],
    "ytick.major.size": 0,
}


def inline_svg(figure: Chart, linked: Callable[[str], bool]) -> list[str]:
    """Return each panel as an element that takes its colours and font from the page.

    A number leads to its examples in that page, where `linked` says that there are some.
    """
    drawn = []
    with _styled(figure.name), warnings.catch_warnings():
        warnings.filterwarnings("ignore", _NO_GLYPH)  # the browser draws the letters
        for number, panel in enumerate(figure.panels):
            rcParams["svg.hashsalt"] = f"{figure.name}{number}"  # no id repeats in the page
            with io.StringIO() as svg:
                canvas = Canvas((panel.width, panel.height), frameon=False)
                _place(canvas, panel, figure.span(panel), 0, 0, linked)
                canvas.savefig(svg, format="svg")
                drawn.append(_themed(svg.getvalue()))
    return drawn


def write_figure(figure: Chart, path: Path) -> None:
    """In the format that the path's suffix names. The caption is left to the paper."""
    columns = min(len(figure.panels), 2 if len(figure.panels) == 4 else _COLUMNS)
    rows = -(-len(figure.panels) // columns)
    width = max(panel.width for panel in figure.panels)
    row_height = _TITLE + max(panel.height for panel in figure.panels)
    height = rows * row_height + (_KEY if figure.key else 0)
    with _styled(figure.name), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH)
        canvas = Canvas((columns * width, height))
        for number, panel in enumerate(figure.panels):
            x, top = number % columns * width, height - number // columns * row_height - _TITLE
            _place(canvas, panel, figure.span(panel), x, top - panel.height)
            across, up = (x + panel.left) / canvas.get_figwidth(), (top + 0.05) / height
            canvas.text(across, up, shortened(panel.title), weight="bold")
        if figure.key:
            labels = [shortened(label) for label in figure.key.values()]
            lines = [_swatch(tone) for tone in figure.key]
            canvas.legend(lines, labels, loc="lower center", ncols=len(lines), frameon=False)
        with replacing(path) as scratch:
            canvas.savefig(scratch, dpi=200)
    if path.suffix != ".svg" and any(re.match(_NO_GLYPH, str(w.message)) for w in caught):
        log.warning("%s: the font lacks some letters of a name. An SVG file keeps them.", path)


@contextmanager
def _styled(salt: str) -> Iterator[None]:
    """The user's own matplotlib settings neither count nor change. `salt` makes ids repeatable."""
    with style.context(["default", _STYLE | {"svg.hashsalt": salt}]):
        yield


def _place(
    canvas: Canvas,
    panel: Panel,
    span: tuple[float, float],
    x: float,
    y: float,
    linked: Callable[[str], bool] | None = None,
) -> None:
    width, height = canvas.get_size_inches()
    box = (
        (x + panel.left) / width,
        (y + _BOTTOM) / height,
        (panel.width - panel.left - _RIGHT) / width,
        (panel.height - _BOTTOM - _TOP) / height,
    )
    axes = canvas.add_axes(box)
    panel.draw(axes, span)
    for text in axes.texts:
        if not (linked and linked(text.get_url() or "")):
            text.set_url(None)


def _swatch(tone: str) -> Line2D:
    solid = tone in ("main", "band")
    width = 8 if tone == "band" else 1.5
    return Line2D([], [], color=COLOURS[tone], linestyle="-" if solid else "--", linewidth=width)


def _themed(svg: str) -> str:
    def themed(tag: re.Match[str]) -> str:
        text = _LEFT_TO_THE_PAGE.sub("", tag[0]).replace("xlink:href", "href")
        for name, colour in COLOURS.items():
            text = text.replace(colour, f"var(--{name})")
        return text

    svg = re.sub(r"(?s)<metadata>.*?</metadata>|<style.*?</style>", "", svg[svg.index("<svg") :])
    return re.sub(r"<[^>]*>", themed, svg)  # users' text is escaped, so it is never inside a tag
