"""One system of a run, ready to summarize."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from sumtrace.backends.jobs import unquoted
from sumtrace.errors import DocumentError
from sumtrace.summarizers.balancing.summaries import summarize_in_pieces
from sumtrace.summarizers.calls import Answer, Caller, OnDone
from sumtrace.summarizers.specs import Blueprint
from sumtrace.types.generation import BALANCED, REPAIRED
from sumtrace.types.text import Source


@dataclass
class Runner:
    """A summarizer, plain or wrapped, with its cache. It pickles as its fields.

    Attributes:
        keep_text: If False, no reply is stored and no failure quotes any text.
        flags: Of a command that runs this system again.
    """

    blueprint: Blueprint
    wrapper: str  # BALANCED, REPAIRED or ""
    cache: bool
    keep_text: bool
    flags: tuple[str, ...] = ()
    entailment: str | None = None

    def __post_init__(self) -> None:
        self._caller = Caller(self.blueprint, self.cache and self.keep_text)
        self._repairer = None
        if self.wrapper == REPAIRED:
            from sumtrace.summarizers.repairing import Repairer  # it brings in all of tracing

            self._repairer = Repairer(self._caller, self.blueprint, self.entailment, self.cache)

    def __reduce__(self) -> tuple[type["Runner"], tuple[object, ...]]:
        return Runner, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def spec(self) -> str | None:
        """The SPEC, or None for a function or an object."""
        spec = self.blueprint.spec
        return self.wrapper + spec if isinstance(spec, str) else None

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
        if self._repairer:
            answers = self._repairer.run(sources, language, on_done)
        elif self.wrapper == BALANCED:
            answers = summarize_in_pieces(self._caller, sources, language, on_done)
        else:
            answers = self._caller.call(sources, on_done)
        if self.keep_text:
            return answers
        return [unquoted(each) if isinstance(each, DocumentError) else each for each in answers]
