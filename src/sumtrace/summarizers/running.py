"""One system of a run, ready to summarize."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sumtrace.backends.jobs import unquoted
from sumtrace.errors import DocumentError
from sumtrace.summarizers.balancing.summaries import summarize_in_pieces
from sumtrace.summarizers.calls import Answer, Caller, OnDone
from sumtrace.summarizers.specs import Blueprint
from sumtrace.types.generation import BALANCED
from sumtrace.types.text import Source


@dataclass
class Runner:
    """A summarizer, plain or balanced, with its cache. It pickles as its fields.

    Attributes:
        keep_text: If False, no reply is stored and no failure quotes any text.
        flags: Of a command that runs this system again.
    """

    blueprint: Blueprint
    balanced: bool
    cache: bool
    keep_text: bool
    flags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._caller = Caller(self.blueprint, self.cache and self.keep_text)

    def __reduce__(self) -> tuple[type["Runner"], tuple[object, ...]]:
        return Runner, (self.blueprint, self.balanced, self.cache, self.keep_text, self.flags)

    @property
    def spec(self) -> str | None:
        """The SPEC, or None for a function or an object."""
        spec = self.blueprint.spec
        return (BALANCED if self.balanced else "") + spec if isinstance(spec, str) else None

    @property
    def concurrency(self) -> int:
        """Calls at once. `run` needs several times this many sources to keep a server busy."""
        return self._caller.concurrency

    def again(self) -> "Runner":
        """Return the same system, asked afresh rather than answered with its earlier replies."""
        return replace(self, blueprint=replace(self.blueprint, draw=self.blueprint.draw + 1))

    def run(
        self, sources: Sequence[Source], on_done: OnDone = None, language: str = "en"
    ) -> list[Answer]:
        """Return a reply or a failure for each source, in order."""
        if self.balanced:
            answers = summarize_in_pieces(self._caller, sources, language, on_done)
        else:
            answers = self._caller.call(sources, on_done)
        if self.keep_text:
            return answers
        return [unquoted(each) if isinstance(each, DocumentError) else each for each in answers]
