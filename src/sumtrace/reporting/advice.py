"""A system's next step, and the steps that an audit and a swap have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from sumtrace.reporting.commands import system_flags
from sumtrace.types.base import Flags
from sumtrace.types.generation import BALANCED, Usage
from sumtrace.types.text import CUT_BY_LOGGER

KEEP_IT_SO = "Keep it so with this check in CI."
TRY_BALANCED = "See whether its `balanced/` form, which reads each piece alone,"
_ROOMY = 1000  # tokens, for a system that was given no limit of its own

# Gives the command that repeats a run with these systems, and saves it under this suffix.
Repeat = Callable[[Flags, str], str]


@dataclass(frozen=True)
class Step:
    words: str = ""
    command: str = ""
    link: str = ""  # the address of what the words speak of
    prompt_line: str = ""  # to copy into the prompt


def lift_the_limit(name: str, usage: Usage | None, repeat: Repeat, link: str = "") -> Step | None:
    """Advise on a system whose input or replies were cut. `link` leads to the cut inputs."""
    if usage and any(cut.cause == CUT_BY_LOGGER for cut in usage.truncated.values()):
        words = "Log whole prompts first: in LiteLLM, raise MAX_STRING_LENGTH_PROMPT_IN_DB."
        return Step(words, link=link)
    if usage and usage.truncated:
        words = "Remove the cut first: give the system a longer window, or summarize in parts."
        return Step(words, beside_balanced(name, usage, repeat), link)
    if usage and usage.unfinished:
        words = "Let its replies finish: raise its token limit, and run it again."
        return Step(words, _with_longer_replies(usage, repeat))
    return None


def beside_balanced(name: str, usage: Usage | None, repeat: Repeat, wrapper: str = BALANCED) -> str:
    """Return the command that runs a system beside its `balanced/` or other form, if one can."""
    flags = system_flags((usage and usage.balanced_flags(name, wrapper)) or ())
    return repeat(flags, wrapper.rstrip("/")) if flags else ""


def _with_longer_replies(usage: Usage, repeat: Repeat) -> str:
    flags = system_flags(usage.flags)
    if not flags or "--systems" in flags:  # the limit is then in the user's code or file
        return ""
    given = flags.get("--max-tokens")
    used = (usage.completion_tokens or 0) // usage.replies
    limit = 2 * int(given[0]) if given else max(_ROOMY, 2 * used)
    return repeat(flags | {"--max-tokens": (str(limit),)}, "longer")
