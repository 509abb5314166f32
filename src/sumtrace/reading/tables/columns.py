"""Which column of a corpus holds what."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.datasets.presets import PRESETS, preset_named
from sumtrace.reading.tables.cells import unpacked
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.paths import find_path, opened_row, search
from sumtrace.reading.tables.records import Located
from sumtrace.types.reading import Reading

# The usual names for each role, the likeliest first.
_IDS = ("id", "document_id", "doc_id", "article_id", "custom_id")
DOCUMENTS = (
    *("document_sentences", "documents", "document", "article", "dialogue", "report"),
    *("transcript", "source_text", "text", "content", "body", "input", "source"),
    *("conversation", "messages"),
)
REFERENCES = (
    *("reference", "reference_summary", "reference_sentences", "human_summary", "gold_summary"),
    *("gold", "highlights", "abstract", "target", "ground_truth", "ref"),
)
_SYSTEMS = ("system", "model", "system_name", "model_name", "summarizer")
SUMMARIES = ("summary", "summary_text", "summary_sentence", "summary_sentences")
OUTPUTS = (
    *("prediction", "generated_summary", "model_summary", "system_summary", "output"),
    *("model_output", "candidate", "generated", "response"),
)
_NAMED_SUMMARY = re.compile(r"summar(?:y|ies)[\s_.:-]+(.+)|(.+?)[\s_.-]+summary", re.IGNORECASE)
# Text that describes a row, and is nobody's summary of it.
_NOT_SUMMARIES = re.compile(
    r"(?:.*_)?(?:title|headline|query|question|prompt|instruction|topic|subject|note|comment"
    r"|description|author|url|category|tag|keyword|section|name|label|reason|feedback|remark)s?"
)
_FEWEST_WORDS = 4  # in a column that is taken for summaries by its content


@dataclass(frozen=True)
class Columns:
    id: str | None
    documents: tuple[str, ...]
    reference: str | None
    system: str | None  # set where there is a row for each system
    summaries: Mapping[str, str]  # column to system name
    bundle: str | None  # holds an object of system name to summary
    must_cover: str | None
    key_points: str | None
    guessed: tuple[str, ...] = ()  # of the summaries, those taken for such by their content alone

    @property
    def roles(self) -> dict[str, str]:
        """What each column that has a role was read as."""
        roles = [
            (self.id, "the id"),
            *((column, "the source") for column in self.documents),
            (self.reference, "the human reference"),
            (self.system, "the system's name"),
            *((column, "a system's summary") for column in self.summaries),
            (self.bundle, "each system's summary"),
            (self.must_cover, "passages to cover"),
            (self.key_points, "key points"),
        ]
        return {column: role for column, role in roles if column}

    def described(self) -> str:
        return ", ".join(f"{column} as {role}" for column, role in self.roles.items())


def expected_names(reading: Reading) -> set[str]:
    """Return the plain names that a header is likely to hold."""
    usual = (*_IDS, *DOCUMENTS, *REFERENCES, *_SYSTEMS, *OUTPUTS, *SUMMARIES, "summaries")
    flagged = [part for name in _flagged(reading) for part in (name, name.partition(".")[0])]
    return {*usual, "prompt", "request", "inputs", *map(plain_name, flagged)}


def with_paths(
    head: list[Located], rest: Iterator[Located], reading: Reading
) -> tuple[list[Located], Iterator[Located]]:
    """Return the rows with a column for each flag that is a path. A real column's name wins."""
    real = {plain_name(name) for _, row in head for name in row}
    wanted = [name for name in _flagged(reading) if plain_name(name) not in real]
    opened = [opened_row(row) for _, row in head] if wanted else []
    paths = {name: path for name in wanted if (path := find_path(name, opened))}

    def widened(located: Located) -> Located:
        where, row = located
        nested = opened_row(row)
        return where, row | {name: search(path, nested) for name, path in paths.items()}

    return (list(map(widened, head)), map(widened, rest)) if paths else (head, rest)


def find_columns(
    rows: Sequence[Mapping[str, Any]], reading: Reading, where: str, *, needs_source: bool = True
) -> Columns:
    """Return the roles of the columns of `rows`, the first of which is at `where`."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    listed = ", ".join(name[:40] for name in names[:20]) or "none"

    def named(name: str) -> str:
        matches = (
            [name] if name in names else [n for n in names if plain_name(n) == plain_name(name)]
        )
        if not matches:
            raise InputError(f"{where}: there is no column {name!r}. The columns are: {listed}.")
        return matches[0]

    taken = set(map(named, _flagged(reading)))

    def find(flag: str | None, usual: Iterable[str]) -> str | None:
        if flag:
            return named(flag)
        free = (n for wanted in usual for n in names if plain_name(n) == wanted and n not in taken)
        found = next(free, None)
        taken.update([found] if found else [])
        return found

    preset = PRESETS[key] if (key := _preset(reading)) else None
    documents = tuple(map(named, reading.document_columns))
    if not documents:
        document = find(None, (preset.document, *DOCUMENTS) if preset else DOCUMENTS)
        if document is None and needs_source:
            raise InputError(
                f"{where}: there is no column 'document'. The columns are: {listed}. "
                "Name the one that holds the source with --document-column."
            )
        documents = (document,) if document else ()
    identity = find(reading.id_column, _IDS)
    reference = find(
        reading.reference_column, (preset.reference, *REFERENCES) if preset else REFERENCES
    )
    must_cover = find(None, ["must_cover"])
    key_points = find(reading.key_points_column, ["key_points", "keypoints"])
    bundle = None if reading.summary_columns else find(None, ["summaries"])
    summaries = {column: column for column in map(named, reading.summary_columns)}
    guessed: dict[str, str] = {}
    if not summaries:
        free = [name for name in names if name not in taken]
        summaries, guessed = _summary_columns(free, rows)
        guessed = {} if bundle or preset or reading.summary_files else guessed
        summaries |= guessed
        # Beside a column that can only be a model's, a bare `summary` is what it is scored against.
        if not reference and any(plain_name(column) in OUTPUTS for column in summaries):
            reference = find(None, ["summary"])
            summaries.pop(reference or "", None)
    taken.update(summaries)
    system = find(reading.system_column, _SYSTEMS if len(summaries) == 1 else ())
    if system and len(summaries) != 1:
        raise InputError(
            f"{where}: with a row for each system, exactly one column holds the summary. "
            f"Name it with --summary-column. The columns are: {listed}."
        )
    return Columns(
        identity,
        documents,
        reference,
        system,
        summaries,
        bundle,
        must_cover,
        key_points,
        tuple(guessed),
    )


def named_summaries(rows: Sequence[Mapping[str, Any]]) -> set[str]:
    """Return the columns whose names say that they hold summaries."""
    return set(_summary_columns(list({name for row in rows for name in row}), rows)[0])


def _preset(reading: Reading) -> str | None:
    key = preset_named(reading.preset) if reading.preset else None
    if reading.preset and not key:
        raise InputError(f"There is no preset {reading.preset!r}. Use one of {', '.join(PRESETS)}.")
    return key


def _flagged(reading: Reading) -> list[str]:
    single = (
        reading.id_column,
        reading.reference_column,
        reading.system_column,
        reading.key_points_column,
    )
    return [*filter(None, single), *reading.document_columns, *reading.summary_columns]


def _summary_columns(
    names: Sequence[str], rows: Sequence[Mapping[str, Any]]
) -> tuple[dict[str, str], dict[str, str]]:
    """Return the columns that are named as summaries, and any others that hold prose."""
    by_name: dict[str, str] = {}
    by_content: dict[str, str] = {}
    for name in names:
        plain = plain_name(name)
        cells = [cell for row in rows if (cell := unpacked(row.get(name))) not in (None, "")]
        prose = 2 * sum(map(_is_prose, cells)) >= len(cells)
        if plain in (*SUMMARIES, *OUTPUTS):
            by_name[name] = name
        elif plain in DOCUMENTS or _NOT_SUMMARIES.fullmatch(plain):
            continue
        elif (found := _NAMED_SUMMARY.fullmatch(name.strip())) and prose:
            system = found[1] or found[2]
            by_name[name] = name if system in by_name.values() else system
        elif prose and cells:
            by_content[name] = name
    has_rows_by_system = len(by_name) == 1 and any(plain_name(name) in _SYSTEMS for name in names)
    return by_name, {} if has_rows_by_system else by_content


def _is_prose(cell: Any) -> bool:
    if isinstance(cell, list | tuple):
        return any(isinstance(item, str) and _is_prose(item) for item in cell)
    return isinstance(cell, str) and (len(cell.split()) >= _FEWEST_WORDS or "。" in cell)
