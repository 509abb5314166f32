"""An audit's tables."""

from collections.abc import Mapping

from sumtrace.reporting.tables import COUNT, P_VALUE, PERCENT, SIGNED, Number, Row, Rows, Table
from sumtrace.verbs.audit.result import Audit, Profile, SeveralSources

Profiles = Mapping[str, Profile]

_THIRDS = ("first third", "middle third", "last third")
_POINTS = "+z.1%"


def positions(audit: Audit, profiles: Profiles) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "documents": Number(each.documents, COUNT),
            "position": Number.of(each.position),
            "raw position": Number(each.raw_position.value),
            "median": Number(each.median),
            **{
                third: Number.of(share, PERCENT)
                for third, share in zip(_THIRDS, each.third_estimates, strict=True)
            },
        }
        for name, each in profiles.items()
    )
    note = "Brackets hold 95% intervals. Errors in tracing drag a position toward 0.5. "
    if any(each.corrected for each in profiles.values()):
        note += "Only the raw figures leave that in."
    else:
        note += f"This run, with the {audit.signature.method} method, is not corrected for that."
    return Table("positions", "Positions", rows, note)


def shifts(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "verdict": each.verdict,
            "documents": Number(each.paired, COUNT),
            "shift": Number.of(each.shift, SIGNED),
            "p": Number(each.shift.p, P_VALUE),
            "raw shift": Number(each.raw_shift.value, SIGNED),
            "at equal length": Number.of(each.length_matched_shift, SIGNED),
            "middle shift": Number.of(each.middle_shift, SIGNED),
            "middle p": Number(each.middle_shift.p, P_VALUE),
        }
        for name, each in audit.systems.items()
        if each.baseline != name
    )
    note = (
        "Each document's summaries are compared with each other. p is the chance of so large a "
        "shift if there were none, adjusted for the number of systems by Holm's method."
    )
    return Table("shifts", "Shifts", rows, note, brief=True)


def summaries(profiles: Profiles) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "words": Number(each.words, ".1f"),
            "sentences": Number(each.sentences, ".1f"),
            "unsupported": Number(each.unsupported, COUNT),
            "unsupported rate": Number.of(each.unsupported_rate, PERCENT),
            "set aside": Number(each.set_aside, COUNT),
        }
        for name, each in profiles.items()
    )
    note = (
        "Lengths are means. An unsupported sentence is one for which no source was found: it may "
        "be invented, or a loose paraphrase. Preambles, headings and think blocks are set aside."
    )
    return Table("summaries", "Length and support", rows, note)


def pooled(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "KS": Number(each.ks),
            "KS p": Number(each.ks_p, P_VALUE),
            "t": Number(each.t, ".2f"),
            "t p": Number(each.t_p, P_VALUE),
            "KL": Number(each.kl),
            "JS": Number(each.js),
            "Wasserstein": Number(each.wasserstein),
        }
        for name, system in audit.systems.items()
        if (each := system.pooled)
    )
    note = (
        "The tests and distances of Rahimi et al. They pool all sentences as if each were "
        "independent, so their p-values run small. No verdict rests on them."
    )
    return Table("pooled", "Pooled tests", rows, note, folded=True)


def _several(each: SeveralSources) -> Row:
    return {
        "documents": Number(each.documents, COUNT),
        "local position": Number.of(each.local_position),
        "entropy": Number.of(each.entropy, ".2f"),
        "Jaccard": Number.of(each.jaccard),
    }


def several_sources(profiles: Profiles) -> Table:
    rows: Rows = tuple(
        {"system": name, **_several(each.several_sources)}
        for name, each in profiles.items()
        if each.several_sources
    )
    note = (
        "Entropy, in bits, grows as a summary spreads over more sources. Jaccard is its overlap "
        "with the sources that the baseline draws on, from 0 to 1."
    )
    return Table("sources", "Use of the sources", rows, note)


def by_sources(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "sources": group.label,
            "system": name,
            "global position": Number.of(cell.position),
            **_several(cell.several_sources),
        }
        for groups in audit.breakdowns.values()
        for group in groups
        for name, cell in group.systems.items()
        if cell.several_sources
    )
    return Table("by-sources", "By the number of sources", rows, folded=True)


def must_cover(profiles: Profiles) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "passages": Number(each.passages, COUNT),
            "missed": Number.of(each.missed, PERCENT),
            **{
                f"in the {third}": Number.of(missed, PERCENT)
                for third, missed in zip(_THIRDS, each.missed_by_third, strict=True)
            },
        }
        for name, profile in profiles.items()
        if (each := profile.must_cover)
    )
    note = "How often a summary draws nothing from a passage that it has to cover."
    return Table("must-cover", "Required passages", rows, note)


def shares(profiles: Profiles) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "kind": each.kind,
            "label": each.label,
            "documents": Number(each.documents, COUNT),
            "of the text": Number(each.text_share, PERCENT),
            "of the summary": Number.of(each.share, PERCENT),
            "minus the text": Number.of(each.versus_text, _POINTS),
            "minus the baseline": Number.of(each.versus_baseline, _POINTS),
            "left out": Number(each.left_out, PERCENT),
        }
        for name, profile in profiles.items()
        for each in profile.shares
    )
    note = "“Left out” is the share of documents whose summary draws nothing from it."
    return Table("shares", "Speakers and sections", rows, note, folded=len(rows) > 20)


def breakdowns(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "by": by,
            "group": group.label,
            "system": name,
            "documents": Number(cell.documents, COUNT),
            "position": Number.of(cell.position),
            "shift": Number.of(cell.shift, SIGNED),
        }
        for by, groups in audit.breakdowns.items()
        for group in groups
        for name, cell in group.systems.items()
    )
    return Table("breakdowns", "Every group, in numbers", rows, folded=True)
