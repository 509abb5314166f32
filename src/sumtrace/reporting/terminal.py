"""A page as plain text for a terminal: the same findings and tables, fitted to its width."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid

from sumtrace.reporting.advice import Step
from sumtrace.reporting.escaping import one_line, plain
from sumtrace.reporting.outline import Finding, Notice, Page, ShownCase
from sumtrace.reporting.parts import SIGNATURE
from sumtrace.reporting.tables import Number, Table

_GAP = 2  # between two columns
_LONGEST_QUOTE = 150  # characters
_LONGEST_NAME = 30  # a longer cell of text may wrap, to keep the numbers beside it


def page_text(page: Page, width: int, details: bool = False) -> str:
    """Return the short answer, or with `details` every table too.

    The page's warnings are left out, since the verb logged each as it arose.
    """
    return "\n\n".join(filter(None, _blocks(page, width, details)))


def _blocks(page: Page, width: int, details: bool) -> Iterator[str]:
    yield "\n".join(_caveat(caveat, width) for caveat in page.caveats)
    yield "\n".join(wrapped(text, width) for text in (page.headline, page.lede) if text)
    overview = [part for part in page.overview if isinstance(part, Table) and part]
    for table in overview:
        yield table_text(table if details else _without_intervals(table), width, details)
        yield "\n".join(wrapped(f"{k} {v}", width, hanging="  ") for k, v in table.terms.items())
    yield "\n".join(wrapped(aside, width) for aside in page.asides)
    yield _findings(page.findings, width)
    for section in (*page.sections, *page.details):
        if section.findings and (details or not page.findings):
            yield "\n".join(wrapped(text, width) for text in (section.title, section.lede) if text)
            yield _findings(section.findings, width)
            yield "\n".join(_step(section.step, width))
        elif section.findings:
            verdicts = (f"{each.name}: {each.verdict}." for each in section.findings)
            lines = (wrapped(each, width, "  ") for each in verdicts)
            yield "\n".join([wrapped(section.title, width), *lines])
        tables = [part for part in section.parts if isinstance(part, Table) and part]
        shown = [table for table in tables if details or table.brief]
        if shown and section.named_in_terminal:
            yield wrapped(f"== {section.title} ==", width)
        for table in shown:
            yield table_text(table, width, details)


def _without_intervals(table: Table) -> Table:
    """Return the first screen's table narrow enough for one block."""
    rows = tuple(
        {k: replace(v, ends=None) if isinstance(v, Number) else v for k, v in row.items()}
        for row in table.rows
    )
    return replace(table, rows=rows)


def _caveat(caveat: Notice, width: int) -> str:
    return "\n".join([wrapped(caveat.sentence, width, "! "), *_to_copy(caveat.command)])


def _findings(findings: Sequence[Finding], width: int) -> str:
    spacing = "\n\n" if any(each.step.words or each.remarks for each in findings) else "\n"
    return spacing.join("\n".join(_finding(finding, width)) for finding in findings)


def _finding(finding: Finding, width: int) -> Iterator[str]:
    yield wrapped(f"{finding.name}: {finding.verdict}. {finding.words}", width, hanging="  ")
    yield from (wrapped(_example(each), width, "  - ") for each in finding.examples if each.text)
    yield from (wrapped(remark.words, width, "  ") for remark in finding.remarks)
    yield from _step(finding.step, width)


def _example(example: ShownCase) -> str:
    text, against = (
        each if len(each) <= _LONGEST_QUOTE else f"{each[:_LONGEST_QUOTE].rstrip()}…"
        for each in (example.text, example.against)
    )
    return (
        f'{example.label} "{text}" (id {example.document}).'
        + f' The source says "{against}"' * bool(against)
    )


def _step(step: Step, width: int) -> Iterator[str]:
    if step.words:
        yield wrapped(f"Next: {step.words}", width, "  ")
    yield from (*_to_copy(step.prompt_line), *_to_copy(step.command))


def _to_copy(text: str) -> list[str]:
    """It is never wrapped."""
    return [f"    {line}" for line in plain(text).splitlines()]


def table_text(table: Table, width: int, with_note: bool = True) -> str:
    """Return `table` in as few blocks as fit `width`. Each repeats the columns that name a row."""
    if table.name == SIGNATURE:
        pairs = (f"{row['setting']}:{row['value']}" for row in table.rows)
        return one_line(f"{table.title}: {'|'.join(pairs)}")
    cells = {name: [one_line(str(row[name])) for row in table.rows] for name in table.columns}
    widths = {name: _width(name, cells[name], numeric) for name, numeric in table.columns.items()}
    grids = [_grid(table, cells, names, width) for names in _fitted(table, widths, width)]
    note = wrapped(table.note, width) if with_note else ""
    return "\n".join(filter(None, [wrapped(table.title, width), "\n\n".join(grids), note]))


def _width(heading: str, cells: Sequence[str], numeric: bool) -> int:
    """Return the least room for a column whose heading may wrap, though no number does."""
    widest = max(map(cell_len, [*cells, *heading.split()]))
    return _GAP + (widest if numeric else min(widest, _LONGEST_NAME))


def _fitted(table: Table, widths: dict[str, int], width: int) -> Iterator[list[str]]:
    names = list(widths)
    rows = table.rows
    # The fewest leading columns that tell the rows apart.
    leading = next(
        (
            count
            for count in range(1, min(len(names), 4))
            if len({tuple(str(row[name]) for name in names[:count]) for row in rows}) == len(rows)
        ),
        1,
    )
    block = names[:leading]
    for name in names[leading:]:
        if len(block) > leading and sum(widths[each] for each in (*block, name)) - _GAP > width:
            yield block
            block = names[:leading]
        block.append(name)
    yield block


def _grid(table: Table, cells: dict[str, list[str]], names: Sequence[str], width: int) -> str:
    whole = {name: max(map(cell_len, [name, *cells[name]])) for name in names}
    has_room = sum(whole.values()) + _GAP * len(names) <= width

    def column(name: str) -> Column:
        if isinstance(table.rows[0][name], Number):
            room = whole[name] if has_room else _width(name, cells[name], True) - _GAP
            return Column(one_line(name), justify="right", width=room)
        return Column(one_line(name), overflow="fold")

    grid = Grid(*map(column, names), box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    grid.pad_edge = False
    for row in zip(*(cells[name] for name in names), strict=True):
        grid.add_row(*row)
    console = Console(width=width, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def wrapped(text: str, width: int, lead: str = "", hanging: str | None = None) -> str:
    """Return `text` as a paragraph. Its lines begin with `lead`, or later ones with `hanging`."""
    return textwrap.fill(
        one_line(text),
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead) if hanging is None else hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
