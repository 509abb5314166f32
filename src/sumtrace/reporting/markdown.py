"""A page's first screen as short Markdown, for a pull request or a CI job's summary."""

import re
from collections.abc import Iterator

from sumtrace.reporting.escaping import OWN_CODE, markdown, plain
from sumtrace.reporting.exports import markdown_grid
from sumtrace.reporting.outline import Finding, Page
from sumtrace.reporting.parts import SIGNATURE, USAGE
from sumtrace.reporting.tables import Table


def page_markdown(page: Page) -> str:
    """Return the caveats, the headline, the short tables and the next steps. It quotes no text."""
    return "\n\n".join(filter(None, _blocks(page))) + "\n"


def _blocks(page: Page) -> Iterator[str]:
    if notes := [*(caveat.sentence for caveat in page.caveats), *page.warnings]:
        yield "\n".join(["> **Read this first**", *(f"> - {_prose(note)}" for note in notes)])
    gist, reason = page.gist_and_reason
    yield from (f"### {_prose(gist)}", _prose(reason), _prose(page.lede))
    for part in page.overview:
        if isinstance(part, Table) and part:
            yield markdown_grid(part, glossed=True)
    for table in page.tables:
        if table.brief and table.name not in (SIGNATURE, USAGE):
            yield f"**{markdown(table.title)}**\n\n{markdown_grid(table)}"
    for finding in page.findings:
        yield from _finding(finding)


def _prose(text: str) -> str:
    """Escape `text`, but for our own code in it."""
    return re.sub(rf"\\`({OWN_CODE})\\`", r"`\1`", markdown(text))


def _finding(finding: Finding) -> Iterator[str]:
    step = f" *Next:* {_prose(finding.next_step)}" if finding.next_step else ""
    yield f"**{markdown(finding.name)}**: {_prose(finding.words)}{step}"
    # Indented, since a name in the command could close a fence.
    yield "\n".join(f"    {line}" for line in plain(finding.command).splitlines())
