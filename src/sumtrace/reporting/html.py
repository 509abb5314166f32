"""A result as one HTML file that needs nothing else, and as a notebook's output."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sumtrace.files.runs import Run
from sumtrace.reporting.escaping import plain
from sumtrace.reporting.explorer import Explorer, explore_document, explore_run
from sumtrace.reporting.outline import Figure, outline
from sumtrace.types.base import Result
from sumtrace.types.version import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
_FRAME_PIXELS = 680, 320  # for a page with pictures or an explorer, and for any other


def run_html(run: Run) -> str:
    return result_html(run.result, explore_run(run, run.seed) if run.traced else None)


def result_html(result: Result, explorer: Explorer | None = None) -> str:
    page = outline(result)
    if page.document:
        explorer = explore_document(page.document)
    script = (_TEMPLATES / "explorer.js").read_text(encoding="utf-8")
    return (
        _environment()
        .get_template("page.html")
        .render(
            page=page,
            explorer=explorer,
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            version=VERSION,
        )
    )


def notebook_html(result: Result) -> str:
    return framed(result_html(result))


def framed(page: str) -> str:
    """Put `page` in a frame, which keeps its styles and script apart from a notebook's."""
    height = _FRAME_PIXELS[0] if "<svg" in page or 'id="explorer"' in page else _FRAME_PIXELS[1]
    # Without this base, a link within the page would load the notebook's own address.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        f'<div style="height:{height}px;resize:vertical;overflow:hidden">'
        '<iframe title="sumtrace" sandbox="allow-scripts" style="width:100%;height:100%;border:0" '
        f'srcdoc="{escape(page)}"></iframe></div>'
    )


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
    environment.filters |= {"panels": _panels, "prose": _prose}
    environment.tests["figure"] = lambda part: isinstance(part, Figure)
    return environment


def _panels(figure: Figure) -> list[tuple[str, Markup]]:
    from sumtrace.reporting.drawing import inline_svg  # a traced summary has no figure to wait for

    return [
        (p.title, Markup(svg)) for p, svg in zip(figure.panels, inline_svg(figure), strict=True)
    ]


def _prose(text: str) -> Markup:
    """Our own commands and flags, which messages put in backticks, are set as code."""
    escaped = str(escape(plain(text)))
    return Markup(re.sub(r"`((?:sumtrace|--)[\w .-]*)`", r"<code>\1</code>", escaped))
