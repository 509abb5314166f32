"""Each system's card: its worst finding, two examples, and one next step with its command."""

from collections.abc import Iterator
from functools import partial

from sumtrace.reporting.advice import Step, beside_balanced
from sumtrace.reporting.browsing import address
from sumtrace.reporting.outline import Finding, Remark, ShownCase
from sumtrace.reporting.parts import counted
from sumtrace.reporting.tables import Mood
from sumtrace.reporting.unmarking import unmarked
from sumtrace.types.generation import REPAIRED
from sumtrace.verbs.audit.decision.result import Action, Advice
from sumtrace.verbs.audit.page import commands
from sumtrace.verbs.audit.page.position import lossy_third
from sumtrace.verbs.audit.page.systems import ranked
from sumtrace.verbs.audit.result import Audit, SystemAudit

_OFTEN = 0.25  # of the documents, that a speaker must be shown to be left out of
_INSTRUCTED = "openai/", "python/"  # any other system may take no instructions, and no repair
_BADGES: dict[Action, tuple[str, Mood]] = {
    "ship": ("ship it", "good"),
    "add line": ("add a line to its prompt", "bad"),
    "repair": ("repair its drafts", "bad"),
    "balance": ("balance its input", "bad"),
    "swap": ("test the input's order", "unsure"),
    "drop": ("do not ship it", "bad"),
    "fix run": ("fix its run", "bad"),
    "look": ("look further", "unsure"),
}
_ROLES = {
    "(first to speak)": "the first speaker",
    "(last to join)": "the last speaker to join",
    "(says most)": "the speaker who says most",
    "(says least)": "the speaker who says least",
}


def cards(audit: Audit) -> list[Finding]:
    return [
        _card(audit, name, audit.advice[name]) for name in ranked(audit) if name in audit.advice
    ]


def note(audit: Audit) -> str:
    """Say which documents the examples come from."""
    if all(each.action == "ship" and not each.examples for each in audit.advice.values()):
        return ""
    if not audit.read:
        return "No document was read for meaning, so the examples go by their words alone."
    return f"The examples are from the {counted(audit.read, 'document')} read for meaning."


def _card(audit: Audit, name: str, advice: Advice) -> Finding:
    badge, mood = _BADGES[advice.action]
    if name == audit.winner and advice.action != "ship":
        badge, mood = f"ship it, and {badge}", "good"
    examples = [
        ShownCase(
            quote.id,
            address(name, doc=quote.id, show=f"quote-{number}"),
            "It dropped" if quote.sentence is None else "It wrote",
            unmarked(quote.text).text,
            unmarked(quote.against or "").text,
        )
        for number, quote in enumerate(advice.examples)
    ]
    remarks = list(speaker_left_out(name, audit.systems[name]))
    step = _step(audit, name, advice)
    return Finding(name, badge.capitalize(), mood, advice.finding, examples, remarks, step)


def _step(audit: Audit, name: str, advice: Advice) -> Step:
    system, command = audit.systems[name], ""
    words = advice.step.removesuffix(f' "{advice.prompt_line}"')  # it gets a box of its own
    repeat = partial(commands.with_systems, audit)
    link = (
        address(name, _filter(system, advice)) if advice.examples or advice.action != "ship" else ""
    )
    match advice.action:
        case "ship":
            command = commands.gate(audit, name)
        case "repair" if system.usage and (system.usage.spec or "").startswith(_INSTRUCTED):
            command = beside_balanced(name, system.usage, repeat, REPAIRED)
        case "balance":
            command = beside_balanced(name, system.usage, repeat)
        case "swap":
            command = commands.swap(audit, name)
            if not (system.usage and system.usage.flags):
                words += " This command writes the reordered inputs, for you to run it on."
        case "fix run" if any(skip.system == name for skip in audit.skipped):
            words += " This command lists the skipped ones, with reasons, in tables/skipped.csv."
            command, link = commands.skipped_rows(audit), address(name, "skipped")
    return Step(words, command, link, advice.prompt_line or "")


def _filter(system: SystemAudit, advice: Advice) -> str:
    """Name the list that holds the advice's examples."""
    if advice.examples and advice.examples[0].sentence is not None:
        return "errors"
    if advice.kind:
        return f"kind:{advice.kind}"
    third = lossy_third(system) if advice.action in ("balance", "swap") else None
    return f"missed-{third}" if third else "missed"


def speaker_left_out(name: str, system: SystemAudit) -> Iterator[Remark]:
    """Yield the speaker whom a system leaves out most, if that is shown to be often."""
    often = [
        share
        for share in system.shares
        if share.kind == "speaker" and (share.left_out_rate.low or 0) >= _OFTEN
    ]
    if often:
        share = max(often, key=lambda s: (s.left_out * s.documents, s.label not in _ROLES))
        yield Remark(
            "Left out",
            f"It says nothing of {_ROLES.get(share.label, share.label)} in {share.left_out:.0%} of "
            f"the {counted(share.documents, 'document')} with that speaker.",
            address(name, f"speaker:{share.label}"),
        )
