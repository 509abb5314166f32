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
from sumtrace.reporting.explorer import Explorer, explore_run, explore_trace
from sumtrace.reporting.outline import Figure
from sumtrace.reporting.pages.kinds import outline
from sumtrace.types.attribution import Trace
from sumtrace.types.audit import Audit
from sumtrace.types.base import Result
from sumtrace.types.report import Report
from sumtrace.types.version import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
_FRAME_PIXELS = 680, 320  # for a page with pictures or an explorer, and for any other


def run_html(run: Run) -> str:
    explorer = None
    if isinstance(run.result, Audit) and run.traced:
        explorer = explore_run(run, run.result.signature.seed)
    return result_html(run.result, explorer)


def result_html(result: Result, explorer: Explorer | None = None) -> str:
    if isinstance(result, Trace):
        explorer = explore_trace(result)
    script = (_TEMPLATES / "explorer.js").read_text(encoding="utf-8")
    return (
        _environment()
        .get_template("page.html")
        .render(
            page=outline(result),
            explorer=explorer,
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            version=VERSION,
        )
    )


def notebook_html(result: Result) -> str:
    """The frame keeps the page's styles and script apart from the notebook's."""
    written = isinstance(result, Report) and result.page.read_text(encoding="utf-8")
    page = written or result_html(result)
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
