"""A reproduction's page: the claims, and then the paper's tables and figures."""

from collections import Counter
from dataclasses import replace

from sumtrace.reporting.outline import Finding, Page, Section
from sumtrace.reporting.tables import Mood, Table
from sumtrace.verbs.reproduce.rahimi.page import rahimi_page
from sumtrace.verbs.reproduce.result import Claim, Outcome, Reproduction
from sumtrace.verbs.reproduce.timing import duration
from sumtrace.verbs.reproduce.xing.page import xing_page

_AUTHORS = {"rahimi": "Rahimi et al.", "xing": "Xing et al."}
_MOODS: dict[Outcome, Mood] = {"held": "good", "did not hold": "bad", "cannot be told": "unsure"}


def reproduction_page(result: Reproduction) -> Page:
    authors = _AUTHORS[result.paper]
    if result.rahimi:
        page = rahimi_page(result.rahimi)
    elif result.xing:
        page = xing_page(result.xing)
    else:
        return _dry_run_page(result)
    counts = Counter(claim.outcome for claim in result.claims if not claim.disputed)
    disputed = sum(claim.disputed for claim in result.claims)
    limited = (
        f" At most {result.limit:,} documents were drawn from each corpus." if result.limit else ""
    )
    return replace(
        page,
        headline=(
            f"Of {len(result.claims)} claims by {authors}, {counts['held']} held, "
            f"{counts['did not hold']} did not, and {counts['cannot be told']} cannot be told"
            + f". On {disputed} more, the two measures disagree"
            * bool(disputed)
        ),
        lede=page.lede + limited,
        findings=[_finding(claim) for claim in result.claims],
        warnings=result.warnings,
        details=[Section("claims", "The claims", [_claims(result)]), *page.details],
    )


def _dry_run_page(result: Reproduction) -> Page:
    rows = tuple({"step": step.what, "time": duration([step])} for step in result.steps)
    return Page(
        kind="Reproduction",
        headline=f"Reproducing {_AUTHORS[result.paper]} would take about {duration(result.steps)}",
        lede="That is scaled from a sample timed here, for an idle machine and an empty cache.",
        sections=[Section("steps", "Steps", [Table("steps", "Steps", rows, brief=True)])],
    )


def _finding(claim: Claim) -> Finding:
    name, corrected = f"{claim.name} ({claim.where})", claim.corrected
    if corrected and claim.disputed:
        words = (
            f"“{claim.statement}” By this run's method it {claim.outcome}: {claim.evidence} "
            f"By the corrected measure it {corrected.outcome}: {corrected.evidence}"
        )
        return Finding(name, "The measures disagree", "unsure", words)
    words = f"“{claim.statement}” {claim.evidence}"
    if corrected and claim.outcome != "cannot be told" and corrected.evidence != claim.evidence:
        words += " The corrected measure agrees."
    return Finding(name, claim.outcome.capitalize(), _MOODS[claim.outcome], words)


def _claims(result: Reproduction) -> Table:
    rows = tuple(
        {
            "claim": claim.statement,
            "where": claim.where,
            "outcome": claim.outcome,
            "evidence": claim.evidence,
            "corrected outcome": claim.corrected.outcome if claim.corrected else "",
            "corrected evidence": claim.corrected.evidence if claim.corrected else "",
        }
        for claim in result.claims
    )
    note = (
        "A claim held where the 95% intervals lie on its side, and did not where they lie on the "
        "other. The intervals are not adjusted for the number of claims."
    )
    return Table("claims", "Each claim and its evidence", rows, note, folded=True)
