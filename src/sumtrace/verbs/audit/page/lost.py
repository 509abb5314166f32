"""The tables of what summaries lose: key points, required passages, speakers and sections."""

from sumtrace.reporting.browsing import address
from sumtrace.reporting.tables import COUNT, P_VALUE, PERCENT, POINTS, Number, Rows, Table
from sumtrace.types.points import THIRDS
from sumtrace.verbs.audit.page.figures import missed_by_third
from sumtrace.verbs.audit.page.systems import kinds, profiles, ranked
from sumtrace.verbs.audit.result import Audit, Share


def coverage(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "points": Number(each.points, COUNT),
            "missed": Number(each.missed, COUNT, link=address(name, "missed")),
            "contradicted": Number(each.contradicted or None, COUNT),
            "coverage": Number.of(system.coverage, PERCENT),
            "behind the first": Number.of(each.behind_best, POINTS),
            "p": Number(each.behind_best.p if each.behind_best else None, P_VALUE),
            "end minus start": Number.of(each.trend, POINTS),
            "middle minus ends": Number.of(each.middle_gap, POINTS),
        }
        for name, system in ranked(audit).items()
        if (each := system.key_points)
    )
    note = (
        "A skipped summary misses all its points. Systems are compared on the documents that both "
        "cover, and places within one document. Brackets hold 95% intervals."
    )
    return Table("coverage", "Coverage", rows, note)


def by_kind(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "kind": kind,
            "documents": Number(each.documents, COUNT),
            "facts": Number(each.points, COUNT),
            "dropped": Number(each.missed, COUNT, link=address(name, f"kind:{kind}")),
            "kept": Number.of(system.kinds.get(kind), PERCENT),
            "line for the prompt": each.prompt_line if kind in system.dropped else "",
        }
        for name, system in ranked(audit).items()
        for kind in kinds(audit)
        if (each := system.kind_details.get(kind))
    )
    return Table("kinds", "Each kind of fact", rows)


def losses(audit: Audit) -> Table:
    columns = [f"{third} third" for third in THIRDS]
    rows: Rows = tuple(
        {"system": name, **dict(zip(columns, shares, strict=True))}
        for name, system in ranked(audit).items()
        if any(shares := missed_by_third(name, system))
    )
    return Table("losses", "Key points missed, by where they are in the source", rows)


def must_cover(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "passages": Number(each.passages, COUNT),
            "missed": Number.of(each.missed, PERCENT),
            **{
                f"in the {third} third": Number.of(missed, PERCENT)
                for third, missed in zip(THIRDS, each.missed_by_third, strict=True)
            },
        }
        for name, profile in profiles(audit).items()
        if (each := profile.must_cover)
    )
    note = "How often a summary draws nothing from a passage that it has to cover."
    return Table("must-cover", "Required passages", rows, note)


def shares(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "kind": each.kind,
            "label": each.label,
            "documents": Number(each.documents, COUNT),
            "of the text": Number(each.text_share, PERCENT),
            "of the summary": Number.of(each.share, PERCENT),
            "minus the text": Number.of(each.versus_text, POINTS),
            "minus the baseline": Number.of(each.versus_baseline, POINTS),
            "left out": _left_out(name, each),
        }
        for name, profile in profiles(audit).items()
        for each in profile.shares
    )
    note = (
        "“Left out” is the share of documents whose summary draws nothing from it, and does not "
        "name it if it is a speaker."
    )
    return Table("shares", "The share of each speaker and section", rows, note)


def _left_out(name: str, share: Share) -> Number:
    link = address(name, f"{share.kind}:{share.label}")
    return Number.of(share.left_out_rate, PERCENT, link)
