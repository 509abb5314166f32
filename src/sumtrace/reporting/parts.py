"""The parts that every kind of page has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sumtrace.reporting.browsing import address
from sumtrace.reporting.outline import Finding, Section
from sumtrace.reporting.tables import COUNT, PERCENT, Label, Number, Rows, Table
from sumtrace.types.base import Estimate, Skipped
from sumtrace.types.generation import Usage

SIGNATURE, USAGE = "signature", "usage"  # the tables that say how a run was made
_REASONS_SHOWN = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def headline(findings: Sequence[Finding], found: str, absent: str) -> str:
    """`found` and `absent` finish "This system ...", with {s} where a verb takes one."""
    judged = [finding for finding in findings if finding.mood != "neutral"]
    moods = [finding.mood for finding in judged]
    if not judged:
        return "There is no system to judge"
    if "bad" not in moods and "unsure" in moods:
        return "There is no clear answer yet"
    mood, words = ("bad", found) if "bad" in moods else ("good", absent)
    count = sum(each == mood for each in moods)
    who = f"{count} of {len(judged)} systems"
    if count == len(judged):
        who = {1: judged[0].name, 2: "Both systems"}.get(count, f"All {count} systems")
    return f"{who} {words.replace('{s}', 's' if count == 1 else '', 1)}"


def certainty(estimate: Estimate, form: str, what: str, sample: str) -> str:
    """Put an estimate and its interval in a sentence."""
    value, low, high = (Number(x, form).text for x in (estimate.value, estimate.low, estimate.high))
    if not low:
        return f"{what} is {value}, but {sample} gives no interval."
    low = low.removesuffix(" points")
    return f"{what} is {value}, and with 95% confidence between {low} and {high} ({sample})."


def skipped_reasons(skipped: Sequence[Skipped]) -> Table:
    """Count the skipped rows by system and reason, commonest first."""
    reasons = Counter((skip.system, skip.reason) for skip in skipped)
    rows: Rows = tuple(
        {
            "system": system or "(all)",
            "skipped": Number(count, COUNT, link=address(system, "skipped") if system else ""),
            "reason": reason,
        }
        for (system, reason), count in reasons.most_common(_REASONS_SHOWN)
    )
    title = f"Skipped {len(skipped):,}"
    if len(reasons) > _REASONS_SHOWN:
        title += ", most of them for these reasons"
    note = "These add nothing to the figures that their reason bears on."
    return Table("skipped-reasons", title, rows, note, brief=True)


def about(
    settings: Iterable[tuple[str, object]],
    skipped: Sequence[Skipped] = (),
    usage: Mapping[str, Usage | None] | None = None,
) -> Section:
    usages = {name: used for name, used in (usage or {}).items() if used}
    left_out = Table(
        "skipped",
        "Each skipped row",
        tuple({"id": s.id, "system": s.system or "(all)", "reason": s.reason} for s in skipped),
        folded=True,
    )
    runs = Table(
        USAGE,
        "Systems that were run",
        tuple(
            {
                "system": name,
                "replies": Number(used.replies, COUNT),
                "calls": Number(used.calls if used.calls != used.replies else None, COUNT),
                "inputs cut": Number(
                    len(used.truncated), COUNT, link=address(name, "cut") if used.truncated else ""
                ),
                "replies cut": Number(used.unfinished, COUNT),
                "tokens in": Number(used.prompt_tokens, COUNT),
                "tokens out": Number(used.completion_tokens, COUNT),
            }
            for name, used in usages.items()
        ),
        folded=True,
        brief=any(
            used.prompt_tokens or (used.calls or 0) > used.replies for used in usages.values()
        ),
    )
    cuts = Table(
        "truncated",
        "Inputs that were cut",
        tuple(
            {
                "id": Label(id, address(name, doc=id)),
                "system": name,
                "kept": Number(cut.kept, PERCENT),
                "cause": cut.cause,
            }
            for name, used in usages.items()
            for id, cut in used.truncated.items()
        ),
        folded=True,
    )
    signature = Table(
        SIGNATURE,
        "Signature",
        tuple({"setting": k, "value": str(v)} for k, v in settings if v is not None),
        "How the figures were made. Compare two runs only where these agree.",
        brief=True,
    )
    return Section(
        "about", "About this run", [skipped_reasons(skipped), left_out, cuts, runs, signature]
    )
