"""The next step for one system of an order experiment."""

from sumtrace.reporting.commands import command, limit_met
from sumtrace.reporting.parts import counted
from sumtrace.verbs.swap.result import Swap


def next_step(swap: Swap, name: str, unit: str) -> tuple[str, str]:
    """Return what to do about the system `name`, and the command for it if there is one."""
    system = swap.systems[name]
    usage = system.usage
    balanced = system.balanced_command or ""
    if usage and usage.truncated:
        words = "Remove the cut first: give the system a longer window, or summarize in parts."
        return words, balanced
    if usage and usage.unfinished:
        return "Let its replies finish: raise `--max-tokens`, and run it again.", ""
    if system.verdict == "equivalent":
        limit = limit_met(swap.design.margin, system.order_effect, system.middle_effect)
        check = command("check", swap.out or "RUN", "--system", name, "--max-order-effect", limit)
        return "Keep it so with this check in CI.", check
    if system.groups_needed:
        more = counted(system.groups_needed - system.groups, unit)
        return f"Add about {more}, and run it again.", _once_more(swap, name)
    if system.verdict == "inconclusive":
        return "Look at what was left out, and at each slot's share.", ""
    if balanced:
        return "See whether its `balanced/` form, which reads each piece alone, is fair.", balanced
    return "Summarize each piece alone and merge the results, or try another prompt or model.", ""


def _once_more(swap: Swap, name: str) -> str:
    """Return the command of this swap for one system, on the whole corpus."""
    usage, design = swap.systems[name].usage, swap.design
    if not usage or not usage.flags:
        return ""
    pieces = [] if design.pieces == "documents" else [f"--{design.pieces}"]
    corpus = [
        swap.corpus_path or "CORPUS",
        *swap.reading_flags,
        *["--no-text"] * (not swap.keep_text),
    ]
    return command("swap", *corpus, *usage.flags, *pieces, "--slots", str(design.slots))
