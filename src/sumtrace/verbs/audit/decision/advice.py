"""One system's worst finding, and the fix that suits it."""

from collections.abc import Collection

from sumtrace.coverage.kinds.facts import plural
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED
from sumtrace.types.base import Estimate
from sumtrace.types.generation import BALANCED, REPAIRED
from sumtrace.verbs.audit.decision.result import Advice, Match
from sumtrace.verbs.audit.decision.rules import is_copy
from sumtrace.verbs.audit.result import SystemAudit

_FEW_ERRORS = 0.05  # of summaries; an error rate is a finding once it is shown to be above this
_NEARLY_ALL = 0.9
_MANY_ERRORS = 0.2  # an estimate from which nothing is shipped unread
_EXAMPLES = 2
GIVE_POINTS = "add a key_points column, or have an LLM list them with --key-points openai/MODEL"
_GATE = "Ship it, and hold it there with `sumtrace check`."
_REPAIR = "repaired/ shows it what is wrong and asks again, at one more call for each such summary"


def advise(
    name: str,
    system: SystemAudit,
    wins: bool,
    defeat: Match | None,
    alone: bool,
    spared: Collection[str],
) -> Advice:
    """Find the worst thing that is shown. `defeat` is a match that it lost to one of the best.

    It may drop the kinds of fact that are `spared`.
    """
    spec = (system.usage and system.usage.spec) or name
    if value_of(system.skipped_rate) > MOST_SKIPPED:
        step = "Find out why those are missing, and audit again."
        return Advice(action="fix run", finding=lacks(name, system), step=step)
    if untrue := _errors(name, system):
        examples = system.errors.examples[:_EXAMPLES] if system.errors else ()
        if defeat or spec.startswith(REPAIRED):
            step = (
                f"Drop it for {defeat.winner}." if defeat else "Repair did not mend it, so drop it."
            )
            return Advice(action="drop", finding=untrue, step=step, examples=examples)
        return Advice(
            action="repair", finding=untrue, step=f"Repair it: {_REPAIR}.", examples=examples
        )
    if is_copy(system.source_share, system.new_words):
        finding = f"{name} repeats its source nearly whole, which is no summary."
        return Advice(action="drop", finding=finding, step="Drop it, or ask for less.")
    details = system.key_points
    by_position = (
        details
        and details.weakest_third
        and (details.position_within_kinds or not system.kinds)
        and not spec.startswith(BALANCED)
    )
    if wins and may_err(name, system):
        return _sound(name, system, wins, alone)
    kind = next((each for each in system.dropped if each not in spared), None)  # the most important
    if kind and not by_position:
        found, kept = system.kind_details[kind], system.kinds[kind]
        add = f'add this line to its prompt, at no cost in calls: "{found.prompt_line}"'
        return Advice(
            action="ship" if wins else "add line",
            finding=f"{name} keeps {kept.value:.0%} of {plural(kind)}{_interval(kept)}.",
            step=f"{_GATE} If you need those, {add}" if wins else f"To keep them, {add}",
            kind=kind,
            prompt_line=found.prompt_line,
            examples=found.examples[:_EXAMPLES],
        )
    if defeat:
        return Advice(action="drop", finding=defeat.reason, step=f"Drop it for {defeat.winner}.")
    if by_position and details and not wins:
        step = (
            "Test whether order is the cause with `sumtrace swap`. If it is, balanced/ takes it "
            "out, for about 5 to 12 calls a summary."
        )
        finding = f"{name} loses most in the {details.weakest_third} third of a source."
        return Advice(action="swap", finding=finding, step=step)
    return _sound(name, system, wins, alone)


def _sound(name: str, system: SystemAudit, wins: bool, alone: bool) -> Advice:
    """Advise on a system against which nothing is shown, which is not to say that it is good."""
    if doubt := may_err(name, system):
        step = "Read the sentences that were flagged before you ship it."
        examples = system.errors.examples[:_EXAMPLES] if system.errors else ()
        return Advice(action="look", finding=doubt, step=step, examples=examples)
    covers = f"covers {system.coverage.value:.0%} of the key points" if system.coverage else ""
    true = "is not shown to make errors" if system.error_rate else "was not read for errors"
    finding = f"{name} {' and '.join(filter(None, [covers, true]))}."
    if wins or (alone and covers and system.error_rate and system.documents >= FEWEST_UNITS):
        return Advice(action="ship", finding=finding, step=_GATE)
    if system.documents < FEWEST_UNITS:
        step = f"Audit at least {FEWEST_UNITS} documents: {system.documents} show too little."
    elif not covers:
        step = f"To learn what it drops, {GIVE_POINTS}."
    elif value_of(system.coverage) >= _NEARLY_ALL:
        step = "It misses little, so weigh it against the others by what each costs."
    else:
        step = "Read what it missed in the report, to see whether you can do without that."
    return Advice(action="look", finding=finding, step=step)


def _errors(name: str, system: SystemAudit) -> str | None:
    if (rate := system.error_rate) and system.errors:
        if (rate.low or 0) > _FEW_ERRORS:
            said = "say something that the source does not back"
            return f"{_about(rate)} of the summaries by {name} {said}{_interval(rate)}."
        return None
    for share, what in (
        (system.unsupported_rate, "have no source"),
        (system.unmatched_rate, "have a figure or a name that the source lacks"),
    ):
        if value_of(share) > MOST_UNSUPPORTED:
            return f"{value_of(share):.0%} of the sentences by {name} {what}."
    return None


def may_err(name: str, system: SystemAudit) -> str | None:
    """Word an error rate that is high, whether or not it is shown to be."""
    if not (rate := system.error_rate) or rate.value < _MANY_ERRORS:
        return None
    return f"{_about(rate)} of the summaries by {name} may have an error{_interval(rate)}."


def lacks(name: str, system: SystemAudit) -> str:
    total = system.summaries or system.documents
    if 2 * system.absent > total - system.documents:
        return f"{name} lacks {system.absent:,} of the {total:,} documents that another system has."
    return (
        f"{name} has no usable summary of {total - system.documents:,} of its {total:,} documents."
    )


def value_of(estimate: Estimate | None) -> float:
    return estimate.value if estimate else 0


def _about(share: Estimate) -> str:
    return "All or nearly all" if round(share.value, 2) == 1 else f"About {share.value:.0%}"


def _interval(share: Estimate) -> str:
    return "" if share.low is None else f" (between {share.low:.0%} and {share.high:.0%})"
