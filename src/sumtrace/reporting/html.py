"""A result as one HTML file that needs nothing else, and as a notebook's output."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sumtrace.reporting.browsing import LABELLING
from sumtrace.reporting.escaping import OWN_CODE, plain
from sumtrace.reporting.explorer import Explorer, explore_document, explore_run
from sumtrace.reporting.outline import Chart, Page, outline
from sumtrace.reporting.tables import Number
from sumtrace.store.runs import Run
from sumtrace.types.base import Result
from sumtrace.types.version import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
_FRAME_PIXELS = 680, 320  # for a page with pictures or an explorer, and for any other
# The scripts share one scope, and each may call on those before it as it loads.
_EXPLORER_SCRIPTS = "documents search address list source summaries points strips linking explorer"


def run_html(run: Run) -> str:
    """Return the page of a saved run, with an explorer if it has documents."""
    page = outline(run.result)
    if run.traced and page.browsing:
        return _page_html(page, explore_run(run, page.browsing, run.seed))
    return _page_html(page, None)


def result_html(result: Result) -> str:
    """Return the page of a result that is not saved."""
    page = outline(result)
    return _page_html(page, explore_document(page.document) if page.document else None)


def notebook_html(result: Result) -> str:
    return framed(result_html(result))


def framed(page: str) -> str:
    """Put `page` in a frame, which keeps its styles and script apart from a notebook's."""
    height = _FRAME_PIXELS[0] if "<svg" in page or 'id="explorer"' in page else _FRAME_PIXELS[1]
    # Without this base, a link within the page would load the notebook's own address.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        f'<div style="height:{height}px;resize:vertical;overflow:hidden">'
        '<iframe title="sumtrace" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:100%;border:0" srcdoc="{escape(page)}"></iframe></div>'
    )


def _page_html(page: Page, explorer: Explorer | None) -> str:
    scripts, styles = ["elements", "page"], ["page", "findings", "figures", "tables"]
    if explorer:
        scripts += _EXPLORER_SCRIPTS.split()
        styles += ["explorer", "texts"]
        if explorer.label_sample:
            scripts += ["answers", "labelling"]
            styles += ["labelling"]
    start = "startAddress();" if explorer else ""
    script = f'"use strict";\n{{\n{_joined("scripts", scripts, "js")}{start}\n}}'
    return (
        _environment()
        .get_template("page.html")
        .render(
            page=page,
            explorer=explorer,
            linked=explorer.answers if explorer else lambda link: False,
            labelling=LABELLING,
            style=Markup(_joined("styles", [*styles, "print"], "css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            version=VERSION,
        )
    )


def _joined(folder: str, names: list[str], suffix: str) -> str:
    paths = (_TEMPLATES / folder / f"{name}.{suffix}" for name in names)
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: plain(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"panels": _panels, "prose": _prose, "unbroken": _unbroken}
    environment.tests["figure"] = lambda part: isinstance(part, Chart)
    environment.tests["numeric"] = lambda cell: isinstance(cell, Number)
    return environment


def _panels(figure: Chart, linked: Callable[[str], bool]) -> list[tuple[str, Markup]]:
    from sumtrace.reporting.drawing import inline_svg  # a traced summary has no figure to wait for

    drawn = inline_svg(figure, linked)
    return [(panel.title, Markup(svg)) for panel, svg in zip(figure.panels, drawn, strict=True)]


def _unbroken(command: str) -> Markup:
    """Keep each word of a command on one line: a browser would break it at a hyphen."""
    return Markup(re.sub(r"\S+", r"<span>\g<0></span>", str(escape(plain(command)))))


def _prose(text: str) -> Markup:
    """Set our own commands and flags, which messages put in backticks, as code."""
    escaped = str(escape(plain(text)))
    return Markup(re.sub(f"`({OWN_CODE})`", r"<code>\1</code>", escaped))
