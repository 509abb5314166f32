"""Documents and summaries, before and after they are split into sentences."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sumtrace.types.base import Record

Text = str | tuple[str, ...]  # a tuple is text that is already split into sentences

Repair = Literal["not needed", "revised", "draft kept", "failed"]

REFERENCE = "reference"  # the name that the human reference has among the systems
UNFINISHED = "unfinished"  # the ending of a logged reply that stopped at its token limit
CUT_BY_LOGGER = "the logger"  # the cause of a cut that the model itself did not see

_TYPESET = re.compile("[\ufb00-\ufb06\xad]")  # ligatures, and the soft hyphen


def plain_letters(text: str) -> str:
    """Return `text` with each ligature spelled out, and with no soft hyphens."""
    if text.isascii():
        return text
    return _TYPESET.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip("\xad"), text)


@dataclass(frozen=True, slots=True)
class Mark:
    """What a file format knows about its text from offset `start` until the next mark."""

    start: int
    page: int | None = None
    time: float | None = None  # seconds into the recording
    speaker: str | None = None
    section: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One row of a corpus."""

    id: str
    sources: tuple[Text, ...]
    reference: Text | None = None
    # A system that does not cover this row is absent. None or "" is an empty summary.
    summaries: Mapping[str, Text | None] = field(default_factory=dict)
    must_cover: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)  # the row's other scalar columns
    marks: tuple[Mark, ...] = ()  # offsets into the first source
    key_points: tuple[str, ...] = ()  # what a summary should say, in the user's own words
    source_ids: tuple[str, ...] = ()  # one for each source, where the caller named them
    # By system, for a logged call that did not end well: UNFINISHED, or why it has no summary.
    endings: Mapping[str, str] = field(default_factory=dict)
    kept: float = 1.0  # the share of the source that is here, where a logger cut the rest
    instructions: tuple[str, ...] = ()  # what was taken off its prompts to leave the source


class Sentence(Record):
    """One unit of attribution: `text` is `whole[start:end]`."""

    text: str
    start: int
    end: int
    part: int = 0  # which of a row's several sources it is in
    speaker: str | None = None
    section: str | None = None
    page: int | None = None
    time: float | None = None
    source_id: str | None = None  # its key, in a source that was given as {id: text}


@dataclass(frozen=True, slots=True)
class Source:
    """A document's sources, joined by blank lines and split.

    Attributes:
        text: The whole text, which the sentences' offsets count.
        sentences: In order.
        parts: How many sources were joined.
    """

    text: str
    sentences: tuple[Sentence, ...]
    parts: int = 1

    @property
    def texts(self) -> tuple[str, ...]:
        """The sentences as they are matched: in plain letters."""
        return tuple(plain_letters(sentence.text) for sentence in self.sentences)

    @property
    def has_text(self) -> bool:
        return any(sentence.text.strip() for sentence in self.sentences)


class SetAside(Record):
    """A stretch of a summary that makes no claim, such as a preamble or a table's header.

    A citation marker lies inside its sentence. Every other kind lies between sentences.
    """

    kind: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Summary:
    """A summary, split.

    Attributes:
        text: The whole reply, which the offsets count.
        sentences: Its claims, in order.
        set_aside: The stretches that make no claim.
        unusable: Why it has no sentences, such as a refusal or error text.
        plain: Each sentence without its markup and citation markers.
    """

    text: str
    sentences: tuple[Sentence, ...]
    set_aside: tuple[SetAside, ...] = ()
    unusable: str | None = None
    plain: tuple[str, ...] = ()

    @property
    def texts(self) -> tuple[str, ...]:
        """The sentences as they are matched and scored. Offsets count `Sentence.text` instead."""
        return self.plain or tuple(sentence.text for sentence in self.sentences)


class Truncation(Record):
    """A summarizer saw only part of its input.

    Attributes:
        cause: In plain words, such as "the model's 1,024-token window".
        kept: The share of the input that it saw.
    """

    cause: str
    kept: float


class Reply(Record):
    """What a summarizer gave for one source. Give its fields by name.

    Attributes:
        text: The summary, as one string or as sentences.
        selected: An extractive system's sentence indices.
        truncation: How its input was cut, if it was.
        unfinished: Whether it stopped at the token limit.
        calls: How many times the model or function was called for this one summary.
        repair: What `repaired/` did. After "draft kept" or "failed", the findings still stand.
    """

    text: Text
    selected: tuple[int, ...] | None = None
    truncation: Truncation | None = None
    unfinished: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    calls: int = 1
    repair: Repair | None = None

    @property
    def whole(self) -> str:
        """The text as one string, with a line for each sentence if it was given as those."""
        return self.text if isinstance(self.text, str) else "\n".join(self.text)


@dataclass(frozen=True, slots=True)
class Row:
    """A document with its summaries run and split: what attribution and quality both read."""

    document: Document
    source: Source
    summaries: Mapping[str, Summary]  # usable ones only; the reference is under REFERENCE
    replies: Mapping[str, Reply]  # of the systems that were run here, and of stored summaries
