"""An audit's tables of statistics."""

from sumtrace.reporting.browsing import address
from sumtrace.reporting.tables import (
    COUNT,
    P_VALUE,
    PERCENT,
    POINTS,
    SIGNED_PERCENT,
    Number,
    Row,
    Rows,
    Table,
)
from sumtrace.types.points import THIRDS
from sumtrace.verbs.audit.page.examples import Examples
from sumtrace.verbs.audit.page.systems import profiles, ranked, verdict_address
from sumtrace.verbs.audit.result import Audit, SeveralSources


def _count(count: int | None, name: str, filter: str = "") -> Number:
    return Number(count, COUNT, link=address(name, filter))


def matches(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "first": each.first,
            "second": each.second,
            "documents": Number(each.documents, COUNT),
            "coverage": Number.of(each.coverage, POINTS),
            "errors": Number.of(each.errors, POINTS),
            "length": Number(each.length, ".2f"),
            "answer": each.reason,
        }
        for each in audit.matches
    )
    note = (
        "Two systems are compared on the documents that both have. Coverage and errors are the "
        "first's minus the second's, and length is the first's words for each of the second's."
    )
    return Table("matches", "Comparisons", rows, note)


def errors(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "summaries read": Number(each.summaries, COUNT),
            "flagged": Number(each.flagged, COUNT),
            "false alarms": Number(each.false_alarms, PERCENT),
            "error rate": Number.of(system.error_rate, PERCENT),
            "sentences read": Number(each.sentences, COUNT),
            "contradicted": _count(each.contradicted, name, "contradicted"),
            "not backed": _count(each.unbacked, name, "unbacked"),
            "sentence error rate": Number.of(each.sentence_rate, PERCENT),
        }
        for name, system in ranked(audit).items()
        if (each := system.errors)
    )
    note = (
        "A summary is flagged if a sentence of it is contradicted or not backed. False alarms are "
        "the share of true summaries, as long and as freely worded, that the model would flag. "
        "Both error rates allow for them."
    )
    return Table("errors", "What the model flagged", rows, note)


def positions(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "documents": _count(each.documents, name),
            "position": Number.of(each.position, PERCENT),
            "raw position": Number(each.raw_position.value, PERCENT),
            "median": Number(each.median, PERCENT),
            **{
                f"{third} third": Number.of(share, PERCENT, address(name, f"from-{third}"))
                for third, share in zip(THIRDS, each.third_estimates, strict=True)
            },
        }
        for name, each in profiles(audit).items()
    )
    note = "Position runs from 0%, the start of a source, to 100%, its end. Brackets hold 95% "
    note += "intervals. Errors in tracing drag a position toward the middle. "
    if any(each.corrected for each in profiles(audit).values()):
        note += "Of the corrected systems, only the raw figures leave that in."
    else:
        note += "Labels on a sample of the documents correct that."
    return Table("positions", "Positions", rows, note)


def shifts(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "verdict": each.verdict,
            "documents": Number(each.paired, COUNT),
            "shift": Number.of(each.shift, SIGNED_PERCENT, verdict_address(name, each)),
            "p": Number(each.shift.p, P_VALUE),
            "raw shift": Number(each.raw_shift.value, SIGNED_PERCENT),
            "at equal length": Number.of(each.length_matched_shift, SIGNED_PERCENT),
            "middle shift": Number.of(each.middle_shift, POINTS),
            "middle p": Number(each.middle_shift.p, P_VALUE),
        }
        for name, each in audit.systems.items()
        if each.baseline != name
    )
    note = (
        "Each document's summaries are compared with each other. p is the chance of so large a "
        "shift if there were none, adjusted for the number of systems by Holm's method."
    )
    return Table("shifts", "Shifts", rows, note)


def summaries(audit: Audit) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "words": Number(each.words, ".1f"),
            "sentences": Number(each.sentences, ".1f"),
            "all sentences": Number(each.all_sentences, COUNT),
            "unsupported": _count(each.unsupported, name, "unsupported"),
            "unsupported rate": Number.of(each.unsupported_rate, PERCENT),
            "set aside": _count(each.set_aside, name, "set-aside"),
            "weak": _count(each.weak, name, "weak"),
            "unmatched": _count(each.unmatched, name, "unmatched"),
            "unmatched rate": Number.of(each.unmatched_rate, PERCENT),
            "skipped rate": Number.of(each.skipped_rate, PERCENT, address(name, "skipped")),
        }
        for name, each in profiles(audit).items()
    )
    note = (
        "Lengths are means. Counts hold every summary, while rates count copies of a document "
        "once. An unsupported sentence is one for which no source was found: it may "
        "be invented, or a loose paraphrase. Preambles, headings and think blocks are set aside. "
        "A weak sentence keeps its sources, on thin evidence. An unmatched detail is a number, "
        "date or name that the source does not bear out, and its rate is of the sentences."
    )
    return Table("summaries", "Each system's sentences", rows, note)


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
        "local position": Number.of(each.local_position, PERCENT),
        "entropy": Number.of(each.entropy, ".2f"),
        "Jaccard": Number.of(each.jaccard),
    }


def several_sources(audit: Audit) -> Table:
    rows: Rows = tuple(
        {"system": name, **_several(each.several_sources)}
        for name, each in profiles(audit).items()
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
            "global position": Number.of(cell.position, PERCENT),
            **_several(cell.several_sources),
        }
        for groups in audit.breakdowns.values()
        for group in groups
        for name, cell in group.systems.items()
        if cell.several_sources
    )
    return Table("by-sources", "By the number of sources", rows, folded=True)


def breakdowns(audit: Audit, examples: Examples) -> Table:
    rows: Rows = tuple(
        {
            "by": by,
            "group": group.label,
            "system": name,
            "documents": Number(
                cell.documents, COUNT, link=examples.group_address(name, by, group.label)
            ),
            "position": Number.of(cell.position, PERCENT),
            "shift": Number.of(cell.shift, SIGNED_PERCENT),
        }
        for by, groups in audit.breakdowns.items()
        for group in groups
        for name, cell in group.systems.items()
    )
    return Table("breakdowns", "Every group, in numbers", rows, folded=True)
