"""The next step for one system of an order experiment."""

from functools import partial

from sumtrace.reporting import commands
from sumtrace.reporting.advice import KEEP_IT_SO, TRY_BALANCED, Step, lift_the_limit
from sumtrace.reporting.parts import counted
from sumtrace.types.base import Flags, Invocation
from sumtrace.verbs.swap.result import Swap


def next_step(swap: Swap, name: str, unit: str) -> Step:
    """Return what to do about the system `name`."""
    system = swap.systems[name]
    if step := lift_the_limit(name, system.usage, partial(with_systems, swap)):
        return step
    if system.verdict == "equivalent":
        limit = commands.limit_met(swap.design.margin, system.order_effect, system.middle_effect)
        return Step(KEEP_IT_SO, commands.gate(swap, name, {"--max-order-effect": (limit,)}))
    if system.groups_needed:
        words = f"Add about {counted(system.groups_needed - system.groups, unit)}"
        flags = system.usage and commands.system_flags(system.usage.flags)
        whole = commands.repeated("swap", swap).without("--limit")
        return Step(f"{words}, and run it again.", str(whole.running(flags)) if flags else "")
    if system.verdict == "inconclusive":
        return Step("Look at what was left out, and at each slot's share.")
    if system.balanced_command:
        return Step(f"{TRY_BALANCED} is fair.", system.balanced_command)
    return Step("Summarize each piece alone and merge the results, or try another prompt or model.")


def with_systems(swap: Invocation, systems: Flags, suffix: str) -> str:
    """Return the command that repeats a swap with these `systems`. It saves nothing."""
    return str(commands.repeated("swap", swap).running(systems))
