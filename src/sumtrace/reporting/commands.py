"""The one builder of the commands that a page offers. Each keeps the settings of its run.

Capitals stand in for what a run does not hold, such as the corpus that was passed in Python.
"""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sumtrace.summarizers.flags import as_words
from sumtrace.types.base import Estimate, Flags, Invocation


@dataclass(frozen=True)
class Command:
    """A sumtrace command. As text, it is quoted so that a shell takes each word as it is."""

    words: Sequence[str]  # the verb, and what is never replaced
    flags: Flags = field(default_factory=dict)

    def __str__(self) -> str:
        out_last = dict(sorted(self.flags.items(), key=lambda flag: flag[0] == "--out"))
        return shlex.join(["sumtrace", *self.words, *as_words(out_last)])

    def setting(self, flag: str, *values: object) -> "Command":
        """Give `flag` these values, and no others. With none, it is a switch."""
        return replace(self, flags=self.without(flag).flags | {flag: tuple(map(str, values))})

    def without(self, *flags: str) -> "Command":
        return replace(self, flags={k: v for k, v in self.flags.items() if k not in flags})

    def running(self, systems: Flags) -> "Command":
        """Add the flags that `system_flags` gave."""
        return replace(self, flags=self.flags | systems)


def system_flags(*systems: Sequence[str]) -> Flags | None:
    """Join the `Usage.flags` of several systems, or return None if no one command runs them all.

    That is so when they were given different prompts or servers in Python.
    """
    pairs = [list(zip(words[::2], words[1::2], strict=True)) for words in systems if words]
    settings = {tuple(p for p in each if p[0] not in ("--system", "--systems")) for each in pairs}
    if len(settings) > 1:
        return None
    joined: Flags = {}
    for flag, value in dict.fromkeys(pair for each in pairs for pair in each):
        joined[flag] = (*joined.get(flag, ()), value)
    return joined


def from_corpus(verb: str, run: Invocation) -> Command:
    """Read the run's corpus with `verb`, and with the settings that every verb takes."""
    private: Flags = {} if run.keep_text else {"--no-text": ()}
    return Command([verb, run.corpus_path or "CORPUS", *run.reading_flags], private | run.run_flags)


def repeated(verb: str, run: Invocation) -> Command:
    """Repeat the run, which `verb` made, with all its settings and none of its systems."""
    command = from_corpus(verb, run)
    return replace(command, flags=command.flags | run.verb_flags)


def folder(run: Invocation, suffix: str = "") -> str:
    """Name the run's folder or, with a `suffix`, a new one beside it."""
    return "-".join(filter(None, [(run.out or "RUN").rstrip("/\\"), suffix]))


def gate(run: Invocation, system: str, limits: Flags) -> str:
    """Return the `check` that holds one system to `limits`, which are by flag."""
    return str(Command(["check", folder(run)], {"--system": (system,)} | limits))


def limit_met(margin: float, *estimates: Estimate | None) -> str:
    """Return the least round limit for `check`, from `margin` up, that holds these intervals."""
    reach = max(abs(end or 0) for each in estimates if each for end in (each.low, each.high))
    return f"{max(margin, math.ceil(100 * reach) / 100):g}"
