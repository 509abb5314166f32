"""What `trace` returns."""

from sumtrace.types.base import Result, Signature
from sumtrace.types.text import Sentence, SetAside
from sumtrace.types.traced import TracedSentence


class Trace(Result):
    """One summary traced to one source."""

    shown_by = "sumtrace.verbs.trace.page:trace_page"

    signature: Signature
    source: tuple[Sentence, ...]
    summary: tuple[TracedSentence, ...]
    position: float | None
    set_aside: tuple[SetAside, ...] = ()
    warnings: tuple[str, ...] = ()
