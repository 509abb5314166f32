"""The page of a gate's outcome."""

from sumtrace.reporting.outline import Finding, Notice, Page
from sumtrace.reporting.tables import Mood
from sumtrace.verbs.check.result import Check

_MOODS: dict[str, Mood] = {"passed": "good", "failed": "bad", "inconclusive": "unsure"}
_ORDER = "failed", "inconclusive", "passed"


def check_page(check: Check) -> Page:
    findings = [
        Finding(each.system or "run", each.outcome.title(), _MOODS[each.outcome], each.reason)
        for each in sorted(check.gates, key=lambda gate: _ORDER.index(gate.outcome))
    ]
    return Page(
        "Check", check.conclusion, findings=findings, caveats=[Notice(note) for note in check.notes]
    )
