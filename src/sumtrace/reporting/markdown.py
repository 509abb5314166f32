"""A page's first screen as short Markdown, for a pull request or a CI job's summary."""

import re
from collections.abc import Iterator

from sumtrace.reporting.advice import Step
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
            yield "\n".join(f"- **{_prose(k)}** {_prose(v)}" for k, v in part.terms.items())
            yield _prose(part.note)
    for table in page.tables:
        if table.brief and table.name not in (SIGNATURE, USAGE):
            yield f"**{markdown(table.title)}**\n\n{markdown_grid(table)}"
    for finding in page.findings:
        yield from _finding(finding)
    for section in page.sections:
        if section.findings:
            yield f"**{markdown(section.title)}**"
            yield "\n".join(
                f"- {markdown(each.name)}: {markdown(each.verdict)}." for each in section.findings
            )


def _prose(text: str) -> str:
    """Escape `text`, but for our own code in it."""
    return re.sub(rf"\\`({OWN_CODE})\\`", r"`\1`", markdown(text))


def _finding(finding: Finding) -> Iterator[str]:
    words = [f"**{markdown(finding.name)}: {markdown(finding.verdict)}.**", _prose(finding.words)]
    words += (_prose(remark.words) for remark in finding.remarks)
    if ids := dict.fromkeys(example.document for example in finding.examples):
        words.append(f"The report has examples from {markdown(' and '.join(ids))}.")
    yield " ".join(words)
    yield from _step(finding.step)


def _step(step: Step) -> Iterator[str]:
    yield step.words and f"*Next:* {_prose(step.words)}"
    for text in step.prompt_line, step.command:
        # Indented, since a name in the command could close a fence.
        yield "\n".join(f"    {line}" for line in plain(text).splitlines())
