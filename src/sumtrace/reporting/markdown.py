"""A page's first screen as short Markdown, for a pull request or a CI job's summary."""

from collections.abc import Iterator

from sumtrace.reporting.escaping import markdown, plain
from sumtrace.reporting.exports import markdown_grid
from sumtrace.reporting.outline import Finding, Page
from sumtrace.reporting.parts import SIGNATURE, USAGE
from sumtrace.reporting.tables import Table


def page_markdown(page: Page) -> str:
    """Return the caveats, the headline, the short tables and the next steps. It quotes no text."""
    return "\n\n".join(filter(None, _blocks(page))) + "\n"


def _blocks(page: Page) -> Iterator[str]:
    if notes := [*(caveat.sentence for caveat in page.caveats), *page.warnings]:
        yield "\n".join(["> **Read this first**", *(f"> - {markdown(note)}" for note in notes)])
    yield f"### {markdown(page.headline)}"
    yield markdown(page.lede)
    for part in page.overview:
        if isinstance(part, Table) and part:
            yield markdown_grid(part, glossed=True)
    for table in page.tables:
        if table.brief and table.name not in (SIGNATURE, USAGE):
            yield f"**{markdown(table.title)}**\n\n{markdown_grid(table)}"
    for finding in page.findings:
        yield from _finding(finding)


def _finding(finding: Finding) -> Iterator[str]:
    step = f" *Next:* {markdown(finding.next_step)}" if finding.next_step else ""
    yield f"**{markdown(finding.name)}**: {markdown(finding.words)}{step}"
    # Indented, since a name in the command could close a fence.
    yield "\n".join(f"    {line}" for line in plain(finding.command).splitlines())
