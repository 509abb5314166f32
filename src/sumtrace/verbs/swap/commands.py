"""The command that repeats a swap with a system's `balanced/` form beside it."""

import shlex

from sumtrace.summarizers.flags import changed_flags, reading_flags, typed_path
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.verbs.swap.result import SystemSwap
from sumtrace.verbs.swap.settings import Design


def swap_command(
    corpus: object,
    design: Design,
    method: Method,
    reading: Reading,
    limit: int | None,
    seed: int,
    keep_text: bool,
) -> tuple[str, ...]:
    """Return the words of this swap's command, without its systems."""
    return (
        *("sumtrace", "swap", typed_path(corpus) or "CORPUS"),
        *([] if design.pieces == "documents" else [f"--{design.pieces}"]),
        *changed_flags(design, {"pieces": None}),
        *changed_flags(method, {"name": "--method"}),
        *reading_flags(reading),
        *(("--limit", str(limit)) if limit else ()),
        *(("--seed", str(seed)) if seed else ()),
        *([] if keep_text else ["--no-text"]),
    )


def with_balanced(name: str, system: SystemSwap, command: tuple[str, ...]) -> SystemSwap:
    """Add `balanced_command` to a system that may have a bias, and that a command can run."""
    flags = system.usage and system.usage.balanced_flags(name)
    if not flags or system.verdict == "equivalent":
        return system
    return system.model_copy(update={"balanced_command": shlex.join((*command, *flags))})
